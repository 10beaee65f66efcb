import type { Diagnostic } from '../../core/diagnostics.js';
import type { FileSource, OutputFile } from '../../core/files/file-source.js';
import type { LoadOptions } from '../../pipeline/table.js';
import type { Recipe } from '../recipe.js';

/** A folder or an archive that may hold a game. */
export interface GameSite {
  /** Of the folder, or of the archive's own file. */
  path: string;
  files: FileSource;
  /** Where `paths` start in `files`. */
  folder: string;
  paths: readonly string[];
}

/** What a game's own files say of its models. */
export interface LearntGame {
  engines: string[];
  recipe: Recipe;
  diagnostics: Diagnostic[];
  /** What concerns only one model or script, by its path from the recipe's folder. */
  diagnosticsOfFiles: [path: string, diagnostics: Diagnostic[]][];
  /** The file that spares the next run the reading, if that is new. */
  record?: OutputFile;
}

export interface LearningSettings extends Pick<LoadOptions, 'limits' | 'signal'> {
  /** The folder among whose records the looks are kept. */
  store?: { files: FileSource; folder: string };
}
