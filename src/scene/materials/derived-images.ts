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
import type { SceneImage } from '../types.js';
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

/** Each image drawn over those before it. Missing ones are passed over. */
export async function stackedImage(layers: SceneImage[], context: DerivingContext): Promise<SceneImage> {
  const found = layers.filter((image) => !isMissing(image));
  let stack = found[0] ?? layers[0];
  for (const layer of found.slice(1)) {
    const stem = `${stemOf(stack.name)}+${stemOf(layer.name)}`.slice(0, LONGEST_STEM);
    stack = await derive(['over', stem], [stack, layer], ([under, over]) => drawOver(under, over), context);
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
