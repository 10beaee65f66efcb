// The flags that are the command's own, and no options of the library.

import { Option } from 'commander';
import type { Flags } from './flags.js';

export interface CommandFlags extends Flags {
  recipe?: string;
  verbose?: boolean;
}

export const recipeFlag = (): Option => new Option('--recipe <file>', 'a JSON file that gives options model by model');

export const verboseFlag = (): Option =>
  new Option('-v, --verbose', "print notes too, and each file's warnings in a batch");
