// Images that options make from others. Many models share them, so each is made once in a run.

import type { Context } from '../../core/context.js';
import { quote } from '../../core/diagnostics.js';
import type { BoundedKind, RunCache } from '../../core/files/cache.js';
import { stemOf } from '../../core/files/paths.js';
import { linearToSrgb, srgbToLinear } from '../../core/math/color.js';
import { recover } from '../../core/recover.js';
import { drawOver, glowOf, hasGreenDown, withInvertedGreen } from '../../image/blend.js';
import type { RgbaImage } from '../../image/rgba.js';
import { SCENE } from '../codes.js';
import { imageFromPixels } from '../create.js';
import { type ImageEffect, type ImageStack, isEffect } from '../options/images.js';
import type { SceneImage } from '../types.js';
import { withEffect, withMask } from './image-effects.js';
import { isMissing, pixelsOf } from './images.js';
import { hashOf } from './stored-names.js';

export type DerivingContext = Context & { cache: RunCache };

const DERIVED: BoundedKind<SceneImage | undefined> = {
  mostBytes: 48 * 2 ** 20,
  sizeOf: (image) => image?.pixels?.data.length ?? 100,
};

const LONGEST_STEM = 48;

/** The first source stands in for the result if `make` gives none, or if a source does not decode. */
async function derive(
  [method, stem]: [method: string, stem: string],
  sources: SceneImage[],
  make: (pixels: RgbaImage[]) => RgbaImage | undefined,
  { cache, limits, budget, report }: DerivingContext,
): Promise<SceneImage> {
  const name = `${stem}.png`;
  const work = async (): Promise<SceneImage | undefined> => {
    const pixels: RgbaImage[] = [];
    for (const source of sources) pixels.push((await pixelsOf(source, limits)) as RgbaImage);
    const made = make(pixels);
    return made && imageFromPixels(name, made);
  };
  const key = [method, name, ...sources.flatMap((source) => [hashOf(source), source.pixels?.width])];
  const image = await recover(
    () => cache.bounded(DERIVED, key, work),
    ({ message }) => {
      const subjects = sources.map((source) => source.name);
      report.add(SCENE.TEXTURE_UNREADABLE, `${subjects.map(quote).join(' or ')}: ${message}`, { subjects });
      return undefined;
    },
  );
  budget.spend(image?.pixels?.data.length ?? 0, `The image ${quote(name)}`);
  return image ?? sources[0];
}

/** Each image drawn over those before it, and each effect applied to them. Missing images are passed over. */
export async function stackedImage(
  [first, ...parts]: (ImageStack | ImageEffect)[],
  imageOf: (stack: ImageStack) => Promise<SceneImage>,
  context: DerivingContext,
): Promise<SceneImage> {
  let stack = await imageOf(first as ImageStack);
  const stemWith = (ending: string): string => `${stemOf(stack.name)}${ending}`.slice(0, LONGEST_STEM);
  for (const part of parts) {
    if (isEffect(part) && !('mask' in part)) {
      const names: [string, string] = [JSON.stringify(part), stemWith(`_${Object.keys(part)[0]}`)];
      if (!isMissing(stack)) stack = await derive(names, [stack], ([pixels]) => withEffect(pixels, part), context);
      continue;
    }
    const other = await imageOf(isEffect(part) ? part.mask : part);
    if (isMissing(other)) continue;
    const [method, combine] = isEffect(part) ? ['mask', withMask] : ['over', drawOver];
    if (isMissing(stack)) stack = isEffect(part) ? stack : other;
    else
      stack = await derive(
        [method, stemWith(`+${stemOf(other.name)}`)],
        [stack, other],
        ([a, b]) => combine(a, b),
        context,
      );
  }
  return stack;
}

/** A normal map with its green up, as glTF has it. */
export async function withGreenUp(
  map: SceneImage,
  green: 'up' | 'down' | 'auto',
  context: DerivingContext,
): Promise<SceneImage> {
  if (green === 'up') return map;
  const invert = ([pixels]: RgbaImage[]): RgbaImage | undefined =>
    green === 'down' || hasGreenDown(pixels) ? withInvertedGreen(pixels) : undefined;
  return derive([green, `${stemOf(map.name)}_up`], [map], invert, context);
}

/** The light that a glow map adds, times `color` if that is given. */
export async function glowImage(
  map: SceneImage,
  channel: 'rgb' | 'alpha',
  color: SceneImage | undefined,
  context: DerivingContext,
): Promise<SceneImage> {
  const sources = color && !isMissing(color) ? [map, color] : [map];
  if (channel === 'rgb' && sources.length === 1) return map;
  const make = ([glow, factor]: RgbaImage[]): RgbaImage => glowOf(glow, channel, factor);
  return derive([channel, `${stemOf(map.name)}_glow`], sources, make, context);
}

/** The image with its linear colours times `gain`, as far as white. `isOpaque` also takes its alpha away. */
export async function brightenedImage(
  image: SceneImage,
  gain: number,
  isOpaque: boolean,
  context: DerivingContext,
): Promise<SceneImage> {
  if (isMissing(image) || (gain === 1 && !isOpaque)) return image;
  const levels = Uint8Array.from({ length: 256 }, (_, level) =>
    Math.round(255 * linearToSrgb(srgbToLinear(level / 255) * gain)),
  );
  const make = ([pixels]: RgbaImage[]): RgbaImage => ({
    ...pixels,
    data: pixels.data.map((level, at) => (at % 4 < 3 ? levels[level] : isOpaque ? 255 : level)),
  });
  return derive([`times ${gain} ${isOpaque}`, `${stemOf(image.name)}_baked`], [image], make, context);
}
