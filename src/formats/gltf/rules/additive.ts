// glTF cannot add a surface to what lies behind it, so a glow would be a black square. Blending it by its brightness
// looks nearly the same. Reading undoes that, so that the game gets its own texture back.

import { getOrCreate, isRecord } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { withoutExtension } from '../../../core/files/paths.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { isOpaque } from '../../../image/rgba.js';
import { imageFromPixels } from '../../../scene/create.js';
import { equalPixels, isMissing, keyOfPixels, pixelsOf, sharedImage } from '../../../scene/materials/images.js';
import { overBlack } from '../../../scene/materials/made-alpha.js';
import { withSamePicture } from '../../../scene/materials/stored-names.js';
import { dropUnreadableImages } from '../../../scene/materials/unreadable-images.js';
import { allMaterials } from '../../../scene/traverse.js';
import type { Material, Scene, SceneImage, Texture } from '../../../scene/types.js';
import { unlessEmpty } from '../extras.js';

/** In a material's extras: the name of the image that its base texture was made from. */
const MADE_FROM = 'brightnessOf';

/** The brightest channel goes into alpha, and the colour grows by as much. */
function withBrightnessAsAlpha({ width, height, data: source }: RgbaImage): RgbaImage {
  const data = new Uint8Array(source.length);
  for (let at = 0; at < data.length; at += 4) {
    const brightness = Math.max(source[at], source[at + 1], source[at + 2]);
    for (let channel = at; brightness > 0 && channel < at + 3; channel++)
      data[channel] = (source[channel] * 255) / brightness + 0.5;
    data[at + 3] = (source[at + 3] * brightness) / 255 + 0.5;
  }
  return { width, height, data };
}

async function additiveMaterials(scene: Scene, context: Context): Promise<[Material, Texture][]> {
  const textures = allMaterials(scene).flatMap(({ additive, textures }) => (additive && textures.baseColor) || []);
  await dropUnreadableImages([...new Set(textures.map(({ image }) => image))], context);
  return allMaterials(scene).flatMap((material): [Material, Texture][] => {
    const texture = material.textures.baseColor;
    return material.additive && texture && !isMissing(texture.image) ? [[material, texture]] : [];
  });
}

/** An original with an alpha of its own cannot be worked out again, so it goes along as the last layer. */
export async function approximateAdditive(scene: Scene, context: Context): Promise<void> {
  const { limits } = context;
  const made = new Map<SceneImage, Promise<{ image: SceneImage; isExact: boolean }>>();
  for (const [material, texture] of await additiveMaterials(scene, context)) {
    const { image, isExact } = await getOrCreate(made, texture.image, async () => {
      const pixels = (await pixelsOf(texture.image, limits)) as RgbaImage;
      const name = `${withoutExtension(texture.image.name)}_glow.png`;
      const key = (): unknown[] => ['glow', keyOfPixels(pixels, context)];
      return { image: sharedImage(name, key, () => withBrightnessAsAlpha(pixels), context), isExact: isOpaque(pixels) };
    });
    material.textures.baseColor = withSamePicture(texture, image);
    if (!isExact) material.layers = [...material.layers, { ...texture, role: 'other' }];
    material.extras = {
      ...material.extras,
      [MADE_FROM]: { image: texture.image.name, isLayer: !isExact || undefined },
    };
    material.alphaMode = 'blend';
  }
}

export async function restoreAdditive(scene: Scene, context: Context): Promise<void> {
  const { limits } = context;
  const restored = new Map<SceneImage, Promise<SceneImage>>();
  for (const [material, texture] of await additiveMaterials(scene, context)) {
    const { [MADE_FROM]: source, ...extras } = material.extras ?? {};
    if (!isRecord(source) || typeof source.image !== 'string') continue;
    const { image: name } = source;
    const original = source.isLayer === true ? material.layers.pop()?.image : undefined;
    const image = await getOrCreate(restored, texture.image, async () => {
      const shown = (await pixelsOf(texture.image, limits)) as RgbaImage;
      const pixels = original && (await pixelsOf(original, limits));
      // Blender drops the original, and a user may have painted on the copy.
      return pixels && equalPixels(withBrightnessAsAlpha(pixels), shown)
        ? original
        : imageFromPixels(name, overBlack(shown));
    });
    material.textures.baseColor = withSamePicture(texture, image);
    material.extras = unlessEmpty(extras);
  }
}
