// The options that say what a game's code does to a model, which its file does not.

import { isRecord } from '../core/collections.js';
import { fileNameOf, joinPath } from '../core/files/paths.js';
import { anyText, type OptionSpecs, type OptionType, toggle } from '../core/options.js';

/** A frame or tick of the file, or seconds such as "1.5s". */
export type ClipTime = number | `${number}s`;

/** `source` names the clip to cut from, in a model that has several. By default it is the longest. */
export type ClipRange = [start: ClipTime, end: ClipTime, source?: string];

/** An image for every material; or images by a material's name, its number such as "#0", an image's name, or "*". */
export type TextureChoice = string | Record<string, string>;

export const EVERY_MATERIAL = '*';

const NUMBER = '(?:\\d+\\.?\\d*|\\.\\d+)';
const SECONDS = `^${NUMBER}s$`;
const CLIP_FLAG = new RegExp(`^([^=]+)=\\s*(${NUMBER}s?)\\s*[-,]\\s*(${NUMBER}s?)\\s*(?:@(.+))?$`);
const LATEST = 2 ** 32;

const amountOf = (time: ClipTime): number => Number.parseFloat(String(time));

function isClipTime(time: unknown): time is ClipTime {
  const isWellFormed = typeof time === 'number' || (typeof time === 'string' && new RegExp(SECONDS).test(time));
  return isWellFormed && amountOf(time as ClipTime) >= 0 && amountOf(time as ClipTime) <= LATEST;
}

function isClipRange(range: unknown): boolean {
  if (!Array.isArray(range) || range.length > 3) return false;
  const [start, end, source = ''] = range;
  if (!isClipTime(start) || !isClipTime(end) || typeof source !== 'string') return false;
  return typeof start === typeof end && amountOf(start) <= amountOf(end);
}

const TIME_SCHEMA = {
  anyOf: [
    { type: 'number', minimum: 0 },
    { type: 'string', pattern: SECONDS },
  ],
};

const CLIP_RANGES: OptionType<Record<string, ClipRange>> = {
  wanted: 'a range that runs forwards under each name, as in {"walk": [120, 160]} or {"walk": ["1.5s", "2s"]}',
  wantedAsText: 'a name and a range that runs forwards, such as walk=120-160 or walk=1.5s-2s',
  accepts: (value): value is Record<string, ClipRange> =>
    isRecord(value) && Object.entries(value).every(([name, range]) => name !== '' && isClipRange(range)),
  parse(text): unknown {
    const [, name = '', start = '', end = '', source] = CLIP_FLAG.exec(text) ?? [];
    // In "1.5-2s" the unit is meant for both.
    const times = [start, end].map((time) => (`${start}${end}`.includes('s') ? `${Number.parseFloat(time)}s` : +time));
    return { [name.trim()]: source ? [...times, source] : times };
  },
  collect: (earlier, item) => ({ ...earlier, ...(item as Record<string, ClipRange>) }),
  schema: {
    type: 'object',
    additionalProperties: {
      type: 'array',
      items: [TIME_SCHEMA, TIME_SCHEMA, { type: 'string' }],
      minItems: 2,
      maxItems: 3,
    },
  },
};

export function texturesByTarget(choice: TextureChoice = {}): Record<string, string> {
  return typeof choice === 'string' ? { [EVERY_MATERIAL]: choice } : choice;
}

/**
 * Whether the user gave an image's name with no folder. Once such a name is placed in the working folder or a recipe's,
 * it is spelt "folder/./name": a path to the same file, which still tells that.
 */
export const isBareName = (path: string): boolean => !/[\\/]/.test(path) || /\/\.\/[^\\/]+$/.test(path);

/** Changes a path, and keeps whether it is a bare name. */
function mapImagePath(path: string, change: (path: string) => string): string {
  const changed = change(isBareName(path) ? joinPath(path) : path);
  if (isBareName(changed) === isBareName(path)) return changed;
  const name = fileNameOf(changed);
  return isBareName(path)
    ? `${changed.slice(0, -name.length)}./${name}`
    : name === changed
      ? `./${name}`
      : joinPath(changed);
}

const isPath = (value: unknown): boolean => typeof value === 'string' && value !== '';

const TEXTURE_CHOICE: OptionType<TextureChoice> = {
  wanted: 'the path of an image, alone or under the name of a material',
  wantedAsText: 'FILE or MATERIAL=FILE',
  accepts: (value): value is TextureChoice => (isRecord(value) ? Object.values(value).every(isPath) : isPath(value)),
  parse(text): unknown {
    const [target, path] = text.split(/=(.*)/s);
    return path === undefined ? text : { [target]: path };
  },
  collect: (earlier, item) => ({ ...texturesByTarget(earlier), ...texturesByTarget(item as TextureChoice) }),
  mapPaths: (choice, change) =>
    typeof choice === 'string'
      ? mapImagePath(choice, change)
      : Object.fromEntries(Object.entries(choice).map(([target, path]) => [target, mapImagePath(path, change)])),
  schema: { anyOf: [{ type: 'string' }, { type: 'object', additionalProperties: { type: 'string' } }] },
};

const HEX_COLOR = /^#?[0-9a-fA-F]{6}$/;

const COLOR: OptionType<string> = {
  ...anyText,
  wanted: 'a colour of six hexadecimal digits, such as "ff00ff"',
  accepts: (value): value is string => typeof value === 'string' && HEX_COLOR.test(value),
  schema: { type: 'string', pattern: HEX_COLOR.source },
};

const EDIT = { on: 'load', needsScene: true } as const;

export const EDIT_OPTIONS = {
  /** Cuts the timeline into named clips that start at 0. */
  clips: {
    ...EDIT,
    type: CLIP_RANGES,
    flag: 'clip',
    argument: 'name=range',
    help: 'cut a clip from the timeline, as walk=120-160 in frames or walk=1.5s-2s',
  },
  /** The colour texture of every material, or of some; or an image in place of another. */
  texture: {
    ...EDIT,
    type: TEXTURE_CHOICE,
    argument: '[material=]file',
    help: 'use this image for every material, or for the material or image of that name',
  },
  /** Samples textures without smoothing. */
  nearest: { ...EDIT, type: toggle, help: 'draw texels as sharp squares' },
  /** The colour that is clear in colour textures, as RRGGBB. */
  colorKey: { ...EDIT, type: COLOR, argument: 'rrggbb', help: 'make this colour of the textures clear' },
  /** False makes the colour under a texture white, as many engines draw it. */
  tint: { ...EDIT, type: toggle, usual: true, help: 'make the colour under a texture white' },
  /** Bakes the rest pose, and leaves out skins, morph targets and clips. */
  static: { ...EDIT, type: toggle, help: 'bake the rest pose, with no skins or clips' },
} as const satisfies OptionSpecs;
