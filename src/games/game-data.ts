// What a game's scripts and tables say of its models. docs/guides/game-data.md describes it for users.

import type { Reporter } from '../core/diagnostics.js';
import type { Limits } from '../core/limits.js';
import type { BaseOptions } from '../formats/options.js';
import type { Scene } from '../scene/types.js';

/** How an engine's files are recognised and read. Every command loads it, so its reader is imported in `load`. */
export interface GameData {
  /** As a summary names it, such as "Blitz3D". */
  engine: string;
  /** Whether a file of this name, in lower case and without its folder, makes the reader worth loading. */
  isScript(fileName: string): boolean;
  load(): Promise<LookReader>;
}

/** Gives the looks in an order that depends only on the files. With none, the folder is not taken for the engine's. */
export type LookReader = (game: GameFiles) => Promise<Look[]>;

/**
 * A game's folder or archive, and nothing outside it. Every path starts at its top and uses "/". The top is what the
 * user named: it may hold several games, or lie some folders above one.
 */
export interface GameFiles {
  /** Every file, sorted. */
  paths: readonly string[];
  /** The path of the file that these parts name once joined, in any letter case and with either slash. */
  find(...parts: string[]): string | undefined;
  /** Undefined for a path that `find` does not find; and, with a warning, for a file that is too large or unreadable. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** As `read`, for a script: decoded from UTF-8, UTF-16 or a code page, with no BOM and with "\n" between lines. */
  readText(path: string): Promise<string | undefined>;
  /** As `read`, for a model: as its file has it, without its images. Undefined if it does not load. */
  readScene(path: string): Promise<Scene | undefined>;
  /**
   * The milliseconds of processor time that the reader has left. At 0 it returns the looks that it has, and the run warns.
   * This is only for work that cannot be counted. Bound the rest by steps, which give the same result on every machine.
   */
  timeLeft(): number;
  /** For `forFile(path)`, with the kinds of `GAME_DATA` or the game's own. */
  report: Reporter;
  /** As `report`, for a fault of only the model or the script at `path`. A run that does not take that file leaves it out. */
  reportAbout(path: string): Reporter;
  limits: Limits;
}

/** A recipe's options, with those of games. Their paths are those of `GameFiles`. */
export type LookOptions = BaseOptions<'load'> & Record<string, unknown>;

/** One way in which a game shows a model. The run merges equal looks, and makes the names safe and unique. */
export interface Look {
  /** The path of the model's file. */
  model: string;
  /** The whole look: it inherits nothing from the model's other looks. The run adds the mark of game data. */
  options: LookOptions;
  /** What tells it from the model's other looks, such as an entity's name. By default its texture's name does. */
  name?: string;
  /** A model's first usual look takes the model's own output. With none, that output is the file as it is. */
  isUsual?: boolean;
  /** What states it. Lines count from 1. */
  source: { file: string; line?: number };
}
