// Some engines give alpha to an image that has none, when a texture's flags ask for it.
import type { Context } from '../../core/context.js';
import { quote } from '../../core/diagnostics.js';
import type { RgbaImage } from '../../image/rgba.js';
import { imageFromPixels } from '../create.js';
import type { SceneImage } from '../types.js';
import { readablePixelsOf } from './unreadable-images.js';

export type AlphaRule = 'black is clear' | 'brightness';

export function madeAlpha(data: Uint8Array, at: number, rule: AlphaRule): number {
  const sum = data[at] + data[at + 1] + data[at + 2];
  return rule === 'brightness' ? Math.floor(sum / 3) : Math.min(sum, 1) * 255;
}

/** An image's own alpha stays under either rule, since other engines cut by that. */
export async function withMadeAlpha(image: SceneImage, rule: AlphaRule, context: Context): Promise<SceneImage> {
  const pixels = image.alpha === 'opaque' ? await readablePixelsOf(image, context) : undefined;
  if (!pixels) return image;
  context.budget.spend(pixels.data.length, `The alpha of ${quote(image.name)}`);
  const data = new Uint8Array(pixels.data);
  for (let at = 0; at < data.length; at += 4) data[at + 3] = madeAlpha(data, at, rule);
  const made = imageFromPixels(image.name, { width: pixels.width, height: pixels.height, data });
  return made.alpha === 'opaque' ? image : { ...made, path: image.path };
}

/** What the image adds to black. For one that was opaque, this is exactly the original. */
export function overBlack({ width, height, data }: RgbaImage): RgbaImage {
  return { width, height, data: data.map((value, at) => (at % 4 === 3 ? 255 : (value * data[at | 3]) / 255 + 0.5)) };
}
