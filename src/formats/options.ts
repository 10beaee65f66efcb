// The options of every format, and those that several families take. A family declares its own in its formats.ts.

import type { DocumentOptions } from '../core/context.js';
import {
  anyText,
  type Direction,
  filePath,
  listOf,
  numberIn,
  type OptionSpecs,
  type OptionType,
  type OptionValues,
  oneOf,
  oneOrMore,
  toggle,
} from '../core/options.js';
import { encodingOf, TEXT_ENCODINGS, type TextEncoding } from '../core/text/text.js';
import { WRITABLE_IMAGE_FORMATS } from '../image/formats.js';
import { EDIT_OPTIONS } from '../scene/edit-options.js';

/** Its choices are only the usual ones. */
const ENCODING_LABEL: OptionType<TextEncoding> = {
  wanted: `a label that TextDecoder knows, such as ${TEXT_ENCODINGS.join(', ')}`,
  accepts: (value): value is TextEncoding => typeof value === 'string' && encodingOf(value) !== undefined,
  parse: (text) => encodingOf(text) ?? text,
  choices: TEXT_ENCODINGS,
  schema: { type: 'string', examples: TEXT_ENCODINGS },
};

/** These work on the Scene or on the search for files, and so for every format. */
export const COMMON_OPTIONS = {
  /** The game's folder or archive, in the whole of which textures are looked for. */
  root: {
    type: filePath,
    on: 'load',
    argument: 'folder',
    help: "the game's folder or archive: find textures anywhere in it",
  },
  /** False makes a run pass over the scripts of a game, and give each model as its file has it. */
  gameData: { type: toggle, on: 'load', usual: true, help: "take no skins, maps or clips from the game's scripts" },
  /** Further folders or archives, in the whole of which textures are looked for. */
  texturePaths: {
    type: listOf(filePath),
    on: 'load',
    flag: 'texture-path',
    argument: 'folder',
    help: 'also find textures anywhere in this folder or archive',
  },
  /** Files whose clips are added, by node name. */
  animations: {
    type: listOf(filePath),
    on: 'load',
    flag: 'animation',
    argument: 'file',
    needsScene: true,
    help: "add this file's clips, by node name",
  },
  ...EDIT_OPTIONS,
  /** Multiplies every length. */
  scale: {
    type: numberIn(1e-12, 1e12, 'a positive number'),
    on: 'both',
    argument: 'factor',
    usual: 1,
    needsScene: true,
    help: 'multiply every length',
  },
  /**
   * The up axis of the game's file. With `z`, loading turns it to glTF's Y, and saving turns Y to it.
   * `convert` turns the output when a glTF goes to a game's format, and otherwise the input.
   */
  up: {
    type: oneOf(['y', 'z']),
    on: 'both',
    argument: 'axis',
    usual: 'y',
    needsScene: true,
    help: "the up axis of the game's file",
  },
  /** False leaves out zones, portals and volumes. */
  helpers: { type: toggle, on: 'both', usual: true, needsScene: true, help: 'leave out zones, portals and volumes' },
  /** `bake` makes lightmapped materials unlit, with their light in the vertex colours of divided faces. */
  lightmaps: {
    type: oneOf(['keep', 'bake']),
    on: 'both',
    argument: 'mode',
    usual: 'keep',
    needsScene: true,
    help: 'bake puts lightmaps into vertex colours, for any viewer',
  },
} as const satisfies OptionSpecs;

/** A row that takes one of these lists it among its own. */
export const SHARED_OPTIONS = {
  /** One model of a file that holds several, or a list of them. */
  select: {
    type: oneOrMore(anyText),
    on: 'load',
    argument: 'name',
    needsScene: true,
    help: 'a model of a file that holds several',
  },
  /** Keep what the file that is being replaced has and the scene never had, such as its other models. */
  merge: { type: toggle, on: 'save', needsScene: true, help: 'add or replace models in the existing output' },
  /** The encoding of names. Guessed when reading; UTF-8, or as the source was, when writing. */
  textEncoding: {
    type: ENCODING_LABEL,
    on: 'both',
    argument: 'name',
    help: 'the code page of names, such as',
    alsoIn: 'extract',
  },
  /** Ticks in a second. Overrides the file's rate when reading, and sets it when writing. With `clips`, for every format. */
  ticksPerSecond: {
    type: numberIn(1e-3, 2 ** 31, 'a positive number'),
    on: 'both',
    argument: 'n',
    help: 'the rate of key times, read and written; for any format, that of --clip',
  },
  /** The format of textures written beside a model. */
  imageFormat: {
    type: oneOf(WRITABLE_IMAGE_FORMATS),
    on: 'save',
    argument: 'format',
    needsScene: true,
    help: 'the format of textures written beside the model',
  },
  /** The texel format of GameCube textures. By default each image's pixels decide. */
  textureFormat: {
    type: oneOf(['i4', 'i8', 'ia4', 'ia8', 'rgb565', 'rgb5a3', 'rgba8', 'cmpr']),
    on: 'save',
    argument: 'format',
    alsoIn: 'pack',
    help: 'the texel format',
  },
} as const satisfies OptionSpecs;

/** What any codec may read. Paths are those of the FileSource. */
export type BaseOptions<On extends Direction = Direction> = Pick<DocumentOptions, 'limits' | 'signal'> &
  OptionValues<typeof COMMON_OPTIONS & typeof SHARED_OPTIONS, On> &
  ('save' extends On ? TargetOption : unknown);

interface TargetOption {
  /** The id of the format to write. By default the path's extension decides. */
  to?: string;
  /** Write the output even where it loses content that the scene did not come from. */
  force?: boolean;
}
