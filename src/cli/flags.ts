// The flags of the commands. Those that are options of the library follow from their declarations.

import { InvalidArgumentError, Option } from 'commander';
import { quote } from '../core/diagnostics.js';
import type { Limits } from '../core/limits.js';
import type { OptionType } from '../core/options.js';
import { flagOf, integerIn } from '../core/options.js';
import { toSourcePath } from '../node/disk.js';
import { statOf } from '../node/stat.js';
import type { DeclaredOption } from '../pipeline/options.js';
import { declaredOptions, mapOptionPaths } from '../pipeline/options.js';
import type { Options } from '../pipeline/table.js';
import { UsageError } from './status.js';

/** What commander gives a command. An option of the library stands under its flag's name, in camel case. */
export interface Flags extends Partial<Limits>, Pick<Options, 'to'> {
  output?: string;
  force?: boolean;
  strict?: boolean;
  jobs?: number;
  json?: boolean;
  quiet?: boolean;
  raw?: boolean;
}

function typed<Value>(flags: string, description: string, type: OptionType<Value>): Option {
  const { parse, collect, choices } = type;
  const option = new Option(
    flags,
    description + (choices ? `: ${choices.join(', ')}` : collect ? ' (repeatable)' : ''),
  );
  if (!parse) return option;
  return option.argParser((text, earlier: Value | undefined) => {
    const value = collect ? collect(earlier, parse(text)) : parse(text);
    if (!type.accepts(value)) throw new InvalidArgumentError(`It must be ${type.wantedAsText ?? type.wanted}.`);
    return value;
  });
}

export function countFlag(flags: string, description: string, least = 1, most?: number): Option {
  return typed(flags, description, integerIn(least, most));
}

function toFlag(option: DeclaredOption): Option {
  const { name, type, argument = 'value', help, formats, on } = option;
  const flags = flagOf(name, option) + (type.parse ? ` <${argument}>` : '');
  const heading = on === 'save' ? 'Writing:' : 'Reading:';
  return typed(flags, formats.length > 0 ? `[${formats.join(', ')}] ${help}` : help, type).helpGroup(heading);
}

function declaredFlags(isWanted: (option: DeclaredOption) => boolean): Option[] {
  return [...declaredOptions().values()].filter((option) => option.flag !== false && isWanted(option)).map(toFlag);
}

export const FLAGS = {
  force: () => new Option('-f, --force', 'replace existing files that would change'),
  strict: () => new Option('--strict', 'exit with 1 on warnings too'),
  jobs: () => countFlag('-j, --jobs <n>', 'threads to use (default: one for each core, if the work is large)'),
  printing: () => [
    new Option('--json', 'print the result as JSON'),
    new Option('-q, --quiet', 'print only errors and what was asked for'),
  ],
  limits: () =>
    [
      countFlag('--max-bytes <n>', 'bytes of input or of unpacked data (default: 1 GiB)'),
      countFlag('--max-depth <n>', 'levels of nesting (default: 512)'),
      countFlag('--max-image-size <n>', 'pixels along a side of an image (default: 16384)'),
    ].map((option) => option.helpGroup('Limits:')),
  reading: () => declaredFlags(({ on }) => on !== 'save'),
  writing: () => declaredFlags(({ on }) => on === 'save'),
  of: (command: 'extract' | 'pack') => declaredFlags(({ alsoIn }) => [alsoIn].flat().includes(command)),
};

/** The library's options for these flags, with absolute paths. */
export function optionsOf(flags: Flags): Options {
  const { to, maxBytes, maxDepth, maxImageSize } = flags;
  const declared = declaredOptions();
  const given: Record<string, unknown> = {};
  for (const option of declared.values()) {
    if (option.flag === false) continue;
    const value = flags[toFlag(option).attributeName() as keyof Flags];
    // Commander fills in true for a --no- flag that was not given, which must not overrule a recipe.
    if (value !== undefined && !(value === true && option.usual === true)) given[option.name] = value;
  }
  // A recipe may give the needed option, so with one this is told model by model.
  for (const option of 'recipe' in flags ? [] : declared.values()) {
    const needed = declared.get(option.needs ?? '');
    if (!needed || !(option.name in given) || needed.name in given) continue;
    throw new UsageError(`${flagOf(option.name, option)} needs ${flagOf(needed.name, needed)}.`);
  }
  const { root, texturePaths = [] } = given as Options;
  const absent = [root ?? [], texturePaths].flat().find((path) => !statOf(path));
  if (absent !== undefined) throw new UsageError(`There is no folder or archive ${quote(absent)} to find textures in.`);
  return mapOptionPaths({ ...given, to, limits: { maxBytes, maxDepth, maxImageSize } }, toSourcePath);
}
