import { getOrCreate } from '../../../core/collections.js';
import { linearToSrgb } from '../../../core/color.js';
import type { Context } from '../../../core/context.js';
import type { Vec4 } from '../../../core/vector.js';
import { createImage } from '../../../image/rgba.js';
import { imageFromPixels } from '../../../scene/create.js';
import { pixelsOf } from '../../../scene/images.js';
import type { SceneImage } from '../../../scene/types.js';
import { textureStemOf } from '../game/texture-names.js';

const SOLID_SIZE = 8;

/** Images that stand in for what the game's materials cannot say. Each is made once. */
export class MadeImages {
  readonly #solids = new Map<string, SceneImage>();
  readonly #greys = new Map<SceneImage, Promise<SceneImage>>();

  constructor(private readonly context: Context) {}

  solid(linear: Vec4): SceneImage {
    const rgba = linear.map((value, channel) => Math.round(255 * (channel < 3 ? linearToSrgb(value) : value)));
    const name = `color_${rgba.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
    return getOrCreate(this.#solids, name, () => {
      const pixels = createImage(SOLID_SIZE, SOLID_SIZE);
      return imageFromPixels(name, { ...pixels, data: pixels.data.map((_, at) => rgba[at % 4]) });
    });
  }

  /** In grey. glTF packs occlusion into the red of an image whose green and blue are roughness and metalness. */
  redChannel(image: SceneImage): Promise<SceneImage> {
    return getOrCreate(this.#greys, image, async () => {
      const pixels = await pixelsOf(image, this.context.limits);
      if (!pixels) return image;
      const data = pixels.data.map((_, at) => (at % 4 === 3 ? 255 : pixels.data[at - (at % 4)]));
      return imageFromPixels(`${textureStemOf(image.name)}_light`, { ...pixels, data });
    });
  }
}
