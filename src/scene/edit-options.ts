// The options that say what a game's code does to a model, which its file does not.

import {
  anyText,
  listOf,
  type OptionSpecs,
  type OptionType,
  type OptionValues,
  oneOf,
  toggle,
} from '../core/options.js';
import { CLIP_RANGES } from './options/clips.js';
import { SURFACE_IMAGES, TEXTURE_CHOICE } from './options/images.js';
import { ANGLES, TRANSFORM_STEPS } from './options/transforms.js';

export type { ClipChoice, ClipCut, ClipRange, ClipTime } from './options/clips.js';
export {
  EVERY_MATERIAL,
  type ImageEffect,
  type ImageStack,
  type SurfaceImage,
  type TextureChoice,
  texturesByTarget,
} from './options/images.js';
export type { TransformStep } from './options/transforms.js';

const HEX_COLOR = /^#?[0-9a-fA-F]{6}$/;

const COLOR: OptionType<string> = {
  ...anyText,
  wanted: 'a colour of six hexadecimal digits, such as "ff00ff"',
  accepts: (value): value is string => typeof value === 'string' && HEX_COLOR.test(value),
  schema: { type: 'string', pattern: HEX_COLOR.source },
};

const OPTION_NAMES = listOf(anyText);

const ALL_OR_NAMED: OptionType<boolean | string[]> = {
  wanted: 'true, false, or a list of the names of options',
  accepts: (value) => toggle.accepts(value) || OPTION_NAMES.accepts(value),
  schema: { anyOf: [toggle.schema, OPTION_NAMES.schema] },
};

const EDIT = { on: 'load', needsScene: true } as const;
const NO_FLAG = { ...EDIT, flag: false } as const;
const MAP = { ...EDIT, type: TEXTURE_CHOICE, argument: '[material=]file' } as const;

export const EDIT_OPTIONS = {
  /** Cuts the timeline into named clips that start at 0. */
  clips: {
    ...EDIT,
    type: CLIP_RANGES,
    flag: 'clip',
    argument: 'name=range',
    help: 'cut a clip from the timeline, as walk=120-160 in frames or walk=1.5s-2s',
  },
  /** As `clips`, but the file's own clips stay. */
  addClips: { ...NO_FLAG, type: CLIP_RANGES, help: "cut clips from the timeline, and keep the file's own" },
  /** The colour texture of every material, or of some; or an image in place of another. */
  texture: {
    ...EDIT,
    type: TEXTURE_CHOICE,
    argument: '[material=]file',
    help: 'use this image for every material, or for the material or image of that name',
  },
  /** The colour texture of each surface, in the file's order. The last item serves the rest. It wins over `texture`. */
  surfaces: { ...NO_FLAG, type: SURFACE_IMAGES, help: "an image for each surface, in the file's order" },
  normalMap: { ...MAP, help: 'use this normal map, as --texture' },
  /** Where the green of `normalMap` points in the image. glTF's points up; `auto` measures each image. */
  normalGreen: {
    ...NO_FLAG,
    type: oneOf(['up', 'down', 'auto']),
    usual: 'up',
    needs: 'normalMap',
    help: "where the normal map's green points",
  },
  /** The colour of highlights. Its alpha is not used, so it may be the `emissiveMap` too. */
  specularMap: { ...MAP, help: 'use this specular map, as --texture' },
  emissiveMap: { ...MAP, help: 'use this glow map, as --texture' },
  /** The channels of `emissiveMap` that hold the glow. With `alpha` the glow is white. */
  emissiveChannel: {
    ...NO_FLAG,
    type: oneOf(['rgb', 'alpha']),
    usual: 'rgb',
    needs: 'emissiveMap',
    help: 'the channels that hold the glow',
  },
  /** Multiplies `emissiveMap` by the colour texture. */
  emissiveTimesColor: {
    ...NO_FLAG,
    type: toggle,
    needs: 'emissiveMap',
    help: 'multiply the glow by the colour texture',
  },
  /**
   * What the alpha of colour textures does: nothing, cut out, or blend. An image with no alpha stays opaque, and one
   * with no partial alpha is cut out. `brightness` blends too, and gives an image with no alpha its brightness as alpha.
   */
  alphaMode: {
    ...NO_FLAG,
    type: oneOf(['opaque', 'mask', 'blend', 'brightness']),
    help: "what the textures' alpha does",
  },
  /** The directions in which textures do not repeat. */
  clamp: { ...NO_FLAG, type: oneOf(['u', 'v', 'uv']), help: 'do not repeat textures in these directions' },
  /** Samples textures without smoothing. */
  nearest: { ...EDIT, type: toggle, help: 'draw texels as sharp squares' },
  /** The colour that is clear in colour textures, as RRGGBB. "000000" cuts out black. */
  colorKey: { ...EDIT, type: COLOR, argument: 'rrggbb', help: 'make this colour of the textures clear' },
  /** False makes the colour under a texture white, as many engines draw it. */
  tint: { ...EDIT, type: toggle, usual: true, help: 'make the colour under a texture white' },
  /** Changes to the whole model in their order, on new root nodes. They come before `rotate`, `scale` and `up`. */
  transform: { ...NO_FLAG, type: TRANSFORM_STEPS, help: 'scale each axis, turn, move or fit the model, step by step' },
  /** Degrees about glTF's X, then Y, then Z, on a new root node. */
  rotate: { ...EDIT, type: ANGLES, argument: 'x,y,z', help: 'turn the model by these degrees about X, then Y, then Z' },
  /** Bakes the rest pose, and leaves out skins, morph targets and clips. */
  static: { ...EDIT, type: toggle, help: 'bake the rest pose, with no skins or clips' },
  /**
   * The options beside it, or those that it names, say what the game does when it loads the model. Their changes are
   * marked, and are taken off again on the way to a game's format.
   */
  fromGame: { on: 'load', flag: false, type: ALL_OR_NAMED, help: "these options come from the game's data" },
} as const satisfies OptionSpecs;

export type EditOptions = OptionValues<typeof EDIT_OPTIONS>;

/** The options that change materials. */
export const MATERIAL_OPTIONS = [
  'texture',
  'surfaces',
  'normalMap',
  'specularMap',
  'emissiveMap',
  'alphaMode',
  'colorKey',
  'tint',
  'clamp',
  'nearest',
] as const;

/** Whether the game's data gave the option of this name. */
export function isFromGame({ fromGame }: { fromGame?: boolean | string[] | null }, name: string): boolean {
  return MARKED_OPTIONS.includes(name) && (Array.isArray(fromGame) ? fromGame.includes(name) : fromGame === true);
}

export function withoutGameOptions<Options extends EditOptions>(options: Options): Options {
  const own = Object.entries(options).filter(([name]) => name !== 'fromGame' && !isFromGame(options, name));
  return Object.fromEntries(own) as Options;
}

/**
 * Merges sets of options, of which later ones win. `fromGame` holds only for the set in which it stands, so the result
 * names the options whose values came from such a set.
 */
export function mergeOptions<Options extends { fromGame?: boolean | string[] | null }>(sets: Options[]): Options {
  const merged: Options = Object.assign({}, ...sets);
  const names = Object.keys(merged).filter((name) => isFromGame(sets.findLast((set) => name in set) as Options, name));
  const { fromGame: _fromGame, ...rest } = merged;
  return (names.length > 0 ? { ...rest, fromGame: names.sort() } : rest) as Options;
}

/** The options whose changes can be marked as the game's. */
export const MARKED_OPTIONS = [...Object.keys(EDIT_OPTIONS), 'animations', 'scale'].filter(
  (name) => name !== 'fromGame' && name !== 'static',
);
