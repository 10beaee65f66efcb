// What the viewer's page is told. The build writes a Listing of the examples, and the server one of its folder.
import type { LoadOptions } from '../pipeline/table.js';
import type { Recipe } from './recipe.js';

/** The content of `listing.json`. */
export interface Listing {
  name: string;
  /** The folder that paths are shown from. */
  root: string;
  paths: string[];
  /** A file's URL is this, then its path. */
  urlPrefix: string;
  /** Answers `?path=…&select=…` with Needs; with `&afresh`, from a new look at the disk. Only the server has it. */
  needsUrl?: string;
  /** The one file that was asked for. Its companions are not listed, but are among its Needs. */
  only?: string;
  /** Files that are not listed may suit a model better than those that are, so its Needs are asked for first. */
  looksFurther?: boolean;
  options?: LoadOptions;
  /** The looks that the game of `--root` gives the listed models, where its scripts are not among the files. */
  learnt?: Recipe;
  /** The file of `--recipe`, as it is on the disk. It has no text if it cannot be read. */
  recipe?: { path: string; text?: string };
}

/** What a model needs beyond the listed files. */
export interface Needs {
  /** These can be fetched from now on. */
  paths: string[];
  /** It comes from a level file, which is not served when it lies outside the folder. */
  lightmapScale?: number;
}
