// The values of the options that name images.

import { isRecord } from '../../core/collections.js';
import { fileNameOf, joinPath } from '../../core/files/paths.js';
import type { OptionType } from '../../core/options.js';

/** The path of an image, or a list of images, each drawn over those before it. A list within a list is drawn first. */
export type ImageStack = string | (ImageStack | ImageEffect)[];

/** In a list of images, a change to all that is drawn before it. */
export type ImageEffect =
  /** Red, green, blue and alpha as they are stored, from 0 to 1: each times its factor, plus its term. */
  | { multiply: number[]; add?: number[] }
  /** Left, top, width and height, as shares of the image. */
  | { crop: number[] }
  | { flip: 'x' | 'y' }
  /** Degrees counter-clockwise. */
  | { rotate: 90 | 180 | 270 }
  /** Keeps the bits that this image has too. */
  | { mask: ImageStack };

export const isEffect = (part: ImageStack | ImageEffect): part is ImageEffect => isRecord(part);

/** An image for every material; or images by a material's name, its number such as "#0", an image's name, or "*". */
export type TextureChoice = ImageStack | Record<string, ImageStack>;

/** The image of one surface. False hides the surface, and null leaves it as it is. */
export type SurfaceImage = ImageStack | false | null;

export const EVERY_MATERIAL = '*';

const DEEPEST_STACK = 16;

export function texturesByTarget(choice: TextureChoice = {}): Record<string, ImageStack> {
  return typeof choice === 'string' || Array.isArray(choice) ? { [EVERY_MATERIAL]: choice } : choice;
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

function mapStackPaths(stack: ImageStack, change: (path: string) => string): ImageStack {
  if (typeof stack === 'string') return mapImagePath(stack, change);
  return stack.map((part) => {
    if (!isEffect(part)) return mapStackPaths(part, change);
    return 'mask' in part ? { mask: mapStackPaths(part.mask, change) } : part;
  });
}

const isFourNumbers = (value: unknown, least: number, most: number): boolean =>
  Array.isArray(value) &&
  value.length === 4 &&
  value.every((item) => typeof item === 'number' && item >= least && item <= most);

function isValidEffect({ add, ...rest }: Record<string, unknown>, depth: number): boolean {
  const [[kind, value] = [], ...others] = Object.entries(rest);
  if (others.length > 0 || (add !== undefined && kind !== 'multiply')) return false;
  if (kind === 'multiply') return [value, add ?? value].every((numbers) => isFourNumbers(numbers, -255, 255));
  if (kind === 'crop') return isFourNumbers(value, 0, 1);
  if (kind === 'mask') return isStack(value, depth);
  return kind === 'flip'
    ? value === 'x' || value === 'y'
    : kind === 'rotate' && [90, 180, 270].includes(value as number);
}

function isStack(value: unknown, depth = 0): value is ImageStack {
  if (!Array.isArray(value)) return typeof value === 'string' && value !== '';
  const isPart = (part: unknown, at: number): boolean =>
    at > 0 && isRecord(part) ? isValidEffect(part, depth + 1) : isStack(part, depth + 1);
  return value.length > 0 && depth < DEEPEST_STACK && value.every(isPart);
}

const STACK_SCHEMA = { type: ['string', 'array'], items: { type: ['string', 'array', 'object'] }, minItems: 1 };

export const TEXTURE_CHOICE: OptionType<TextureChoice> = {
  wanted: 'the path of an image, alone or under the name of a material',
  wantedAsText: 'FILE or MATERIAL=FILE',
  accepts: (value): value is TextureChoice =>
    isRecord(value) ? Object.values(value).every((stack) => isStack(stack)) : isStack(value),
  parse(text): unknown {
    const [target, path] = text.split(/=(.*)/s);
    return path === undefined ? text : { [target]: path };
  },
  collect: (earlier, item) => ({ ...texturesByTarget(earlier), ...texturesByTarget(item as TextureChoice) }),
  mapPaths: (choice, change) =>
    typeof choice === 'string' || Array.isArray(choice)
      ? mapStackPaths(choice, change)
      : Object.fromEntries(Object.entries(choice).map(([target, stack]) => [target, mapStackPaths(stack, change)])),
  schema: { anyOf: [STACK_SCHEMA, { type: 'object', additionalProperties: STACK_SCHEMA }] },
};

export const SURFACE_IMAGES: OptionType<SurfaceImage[]> = {
  wanted: 'a list with an item for each surface: the path of an image, false to hide it, or null to leave it',
  accepts: (value): value is SurfaceImage[] =>
    Array.isArray(value) && value.every((item) => item === false || item === null || isStack(item)),
  mapPaths: (items, change) => items.map((item) => item && mapStackPaths(item, change)),
  schema: { type: 'array', items: { anyOf: [STACK_SCHEMA, { enum: [false, null] }] } },
};
