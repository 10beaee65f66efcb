// What a game gives the pipeline. docs/internals/architecture.md says how to add one.

import type { OptionSpecs } from '../core/options.js';
import type { Format, ModelCodec } from '../formats/format.js';
import type { Presentation } from '../scene/presentation.js';
import type { Scene } from '../scene/types.js';
import type { GameEditor } from './editor.js';
import type { GameData } from './game-data.js';

/** It stays light, because every command loads it; its readers are loaded on use. */
export interface Game {
  /** The rows of the formats that mean nothing without the game's folders. They are how its files are detected. */
  formats?: readonly Format[];
  /** Formats that other games have too, and that this one reads or writes in a way of its own. */
  adapts?: readonly Adaptation[];
  /** The options that apply unless the user gives others. Their paths start at the working folder. */
  defaults?(options: object): object;
  /** The game's files that relicmesh does not read, so that an error can name them. */
  unread?: readonly ForeignKind[];
  /** The models that the game assembles from the file at `path`, beyond those that `select` takes. */
  assetsIn?(format: Format, path: string): GameAsset[];
  /** The reader of the scripts that give its models their looks. */
  data?: GameData;
  /** The top of the game's folder has one of these names, in lower case; `*` is any text. An editor finds its root so. */
  folderHas?: readonly string[];
  /** The game's folder, for a file that names others by their places in that. Undefined for any other file. */
  folderAround?(path: string): Promise<string | undefined>;
  /** The objects that a 3D editor offers to add, and the values that it offers to change. */
  editor?(): Promise<GameEditor>;
  /** How the game shows a scene, by its extras. Undefined for a scene that is not the game's. */
  present?(scene: Scene): Promise<Presentation | undefined>;
}

export interface Adaptation {
  /** The ids of the rows. */
  formats: readonly string[];
  /** The options that those rows gain. */
  options?: OptionSpecs;
  /** The codec with the game's rules. It must leave alone the files that are not the game's. */
  adapt?(codec: ModelCodec, formatId: string): ModelCodec | Promise<ModelCodec>;
}

export interface GameAsset {
  name: string;
  /** The switch that gives it, such as "character". */
  option: string;
}

/** A kind with a `start` is told by content; one with `extensions`, by name where nothing else fits. */
export interface ForeignKind {
  title: string;
  advice: string;
  start?: RegExp;
  extensions?: string[];
}
