import type { Limits } from '../core/limits.js';
import type { TextEncoding } from '../core/text.js';
import type { WritableImageFormat } from '../image/formats.js';

export const X_ENCODINGS = ['text', 'binary', 'tzip', 'bzip'] as const;
export const GAMES = ['smb1', 'smb2', 'fzero'] as const;
export const GMA_MODEL_KINDS = ['basic', 'stitching', 'skin', 'effective'] as const;
export const TEXEL_FORMATS = ['i4', 'i8', 'ia4', 'ia8', 'rgb565', 'rgb5a3', 'rgba8', 'cmpr'] as const;

/** Options for reading and writing alike. */
export interface CommonOptions {
  limits?: Partial<Limits>;
  /** .x: the encoding of names. Guessed when reading; UTF-8, or as the source was, when writing. */
  textEncoding?: TextEncoding;
  /** .x: ticks in a second. Overrides the file's rate when reading, and sets it when writing. */
  ticksPerSecond?: number;
  /** Multiplies every length. */
  scale?: number;
  /** The up axis of the game's file. With `z` it is turned to glTF's Y on the way in, and back on the way out. */
  up?: 'y' | 'z';
  /** False leaves out zones, portals and volumes. */
  helpers?: boolean;
  /** GMA: the TPL to read; when writing, the one to merge with. */
  tpl?: string;
}

/** Paths are those of the FileSource. */
export interface LoadOptions extends CommonOptions {
  /** Further folders in which to look for textures. */
  texturePaths?: string[];
  /** Files whose clips are added, by node name. */
  animations?: string[];
  /** One model of a file that holds several. */
  select?: string;
  /** .x: read as Blitz3D's LoadMesh or LoadAnimMesh does. */
  blitz3d?: 'mesh' | 'anim';
  /** Blitz3D: the nine numbers of LoaderMatrix. */
  loaderMatrix?: number[];
  /** Blitz3D: EntityFX flags for every entity. */
  entityFx?: number;
  /** Blitz3D: the second place to look for textures. */
  programFolder?: string;
  /** Blitz3D: drop both normals and UVs when the count of either is wrong. */
  strictCounts?: boolean;
  /** TotemTech: further archives for references. */
  with?: string[];
  /** TotemTech: steps along each side of a patch. */
  surfaceSteps?: number;
  /** TotemTech: include the sky box. */
  sky?: boolean;
}

export interface SaveOptions extends CommonOptions {
  /** The id of the format to write. By default the path's extension decides. */
  to?: string;
  /** The format of textures written beside a model. */
  imageFormat?: WritableImageFormat;
  /** .x: text by default, or as the source was. */
  encoding?: (typeof X_ENCODINGS)[number];
  /** .x: the width of floats. */
  float?: 32 | 64;
  /** .x: write only what Blitz3D reads rightly. */
  blitz3dSafe?: boolean;
  /** .lz: whose header to write. */
  game?: (typeof GAMES)[number];
  /** GMA: the kind of model to write. */
  gmaModel?: (typeof GMA_MODEL_KINDS)[number];
  /** GameCube textures: the texel format. By default each image's pixels decide. */
  textureFormat?: (typeof TEXEL_FORMATS)[number];
}

export type Options = LoadOptions & SaveOptions;
