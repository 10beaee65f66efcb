// Changes to materials that a game makes in its code: another texture, a colour key, alpha, no tint, other sampling.

import { getOrCreate } from '../../core/collections.js';
import type { Context } from '../../core/context.js';
import { quote, type Reporter } from '../../core/diagnostics.js';
import { fileNameOf, stemOf } from '../../core/files/paths.js';
import type { RgbaImage } from '../../image/rgba.js';
import { alphaModeFor, createMaterial, createTexture, imageFromPixels } from '../create.js';
import { EVERY_MATERIAL } from '../edit-options.js';
import { helperNodes } from '../geometry/helper-geometry.js';
import { PORTING } from '../porting-codes.js';
import { allMaterials, allNodes, allPrimitives, texturesOf } from '../traverse.js';
import type { Material, Scene, SceneImage } from '../types.js';
import { isMissing } from './images.js';
import { withMadeAlpha } from './made-alpha.js';
import { readablePixelsOf } from './unreadable-images.js';

const DEFAULT_MATERIAL = 'default';

/** glTF draws a mesh with no material as bare metal. */
export function addDefaultMaterials(scene: Scene): void {
  const white = createMaterial(DEFAULT_MATERIAL);
  for (const primitive of allPrimitives(scene)) primitive.material ??= white;
}

/** For a game's format, in which a mesh that came with no material is to have none again. */
export function removeDefaultMaterials(scene: Scene): void {
  const plain = createMaterial(DEFAULT_MATERIAL);
  const isDefault = (material: Material): boolean =>
    material.name === DEFAULT_MATERIAL &&
    texturesOf(material).length === 0 &&
    JSON.stringify({ ...plain, ...material }) === JSON.stringify(plain);
  const defaults = new Set(allMaterials(scene).filter(isDefault));
  for (const part of allPrimitives(scene)) if (part.material && defaults.has(part.material)) part.material = undefined;
}

function whiten(material: Material): void {
  material.baseColor = [1, 1, 1, material.baseColor[3]];
}

/** Gives every texture that shows `old` the new image. An alpha mode that followed from the image follows again. */
function swapImage(material: Material, old: SceneImage | undefined, image: SceneImage): void {
  const alpha = material.baseColor[3];
  const isColor = material.textures.baseColor?.image === old;
  if (isColor && material.alphaMode === alphaModeFor(alpha, old)) material.alphaMode = alphaModeFor(alpha, image);
  for (const [slot, texture] of Object.entries(material.textures)) {
    if (texture && texture.image === old) Object.assign(material.textures, { [slot]: { ...texture, image } });
  }
  material.layers = material.layers.map((layer) => (layer.image === old ? { ...layer, image } : layer));
}

export function setColorImage(material: Material, image: SceneImage): void {
  const { textures, baseColor, emissive } = material;
  swapImage(material, textures.baseColor?.image, image);
  if (textures.baseColor) return;
  textures.baseColor = createTexture(image);
  // An even glow would wash the texture out, and black would hide it.
  if (emissive.some((value) => value > 0)) textures.emissive ??= textures.baseColor;
  else if (baseColor.slice(0, 3).every((value) => value === 0)) whiten(material);
}

function drawnMaterials(scene: Scene): Set<Material | undefined> {
  const helpers = helperNodes(scene);
  const drawn = allNodes(scene).filter((node) => !helpers.has(node));
  return new Set(drawn.flatMap((node) => node.mesh?.primitives ?? []).map((part) => part.material));
}

/**
 * For each material, the one of `images` that their keys give it. A material's own name or number wins over the name of
 * its colour image, and that over "*". `onOther` hears of each other image of a material that a key names.
 */
export function chooseImages(
  scene: Scene,
  images: Map<string, SceneImage>,
  report: Reporter,
  onOther?: (material: Material, old: SceneImage, image: SceneImage) => void,
): Map<Material, SceneImage> {
  const unused = new Set(images.keys());
  const byLowerCase = new Map([...images.keys()].map((key) => [key.toLowerCase(), key]));
  const chosenFor = (...names: string[]): SceneImage | undefined => {
    const keys = names.flatMap((name) => (images.has(name) ? name : (byLowerCase.get(name.toLowerCase()) ?? [])));
    for (const key of keys) unused.delete(key);
    return images.get(keys[0]);
  };
  // "wall.tga" means the "wall.dds" that was found for it too.
  const byStem = new Map([...images.keys()].map((key) => [stemOf(key).toLowerCase(), key]));
  const drawn = drawnMaterials(scene);
  const choices = new Map<Material, SceneImage>();
  for (const [number, material] of allMaterials(scene).entries()) {
    const color = material.textures.baseColor?.image;
    let chosen = chosenFor(`#${number}`, material.name);
    for (const old of new Set(texturesOf(material).map(({ image }) => image))) {
      if (old !== color && !onOther) continue;
      const stem = stemOf(old.name);
      const image = chosenFor(old.name, fileNameOf(old.name), stem, byStem.get(stem.toLowerCase()) ?? stem);
      if (old === color) chosen ??= image;
      else if (image) onOther?.(material, old, image);
    }
    if (drawn.has(material)) chosen ??= chosenFor(EVERY_MATERIAL);
    if (chosen) choices.set(material, chosen);
  }
  unused.delete(EVERY_MATERIAL);
  for (const key of unused) report.add(PORTING.TEXTURE_TARGET_MISSING, `No material or image is named ${quote(key)}.`);
  return choices;
}

/** An image that is missing does not replace one that was found. */
export function mayReplace(old: SceneImage | undefined, image: SceneImage): boolean {
  return !old || isMissing(old) || !isMissing(image);
}

/** Applies the `texture` option, whose images are given by its keys. */
export function assignTextures(scene: Scene, images: Map<string, SceneImage>, report: Reporter): void {
  const choices = chooseImages(scene, images, report, (material, old, image) => {
    if (mayReplace(old, image)) swapImage(material, old, image);
  });
  for (const [material, image] of choices)
    if (mayReplace(material.textures.baseColor?.image, image)) setColorImage(material, image);
}

/** A material that is see-through or additive whatever its texture stays so. */
export async function applyAlphaMode(
  scene: Scene,
  mode: Material['alphaMode'] | 'brightness',
  context: Context,
): Promise<void> {
  const bright = new Map<SceneImage, Promise<SceneImage>>();
  for (const material of allMaterials(scene)) {
    const old = material.textures.baseColor?.image;
    if (!old || material.additive) continue;
    const image = mode === 'brightness' ? await getOrCreate(bright, old, () => withMadeAlpha(old, mode, context)) : old;
    if (image !== old) swapImage(material, old, image);
    if (material.baseColor[3] < 1) continue;
    const natural = alphaModeFor(1, image);
    material.alphaMode = mode === 'opaque' || (mode === 'mask' && natural === 'blend') ? mode : natural;
  }
}

/** The colour texture, and the maps that are sampled as it is. */
export function clampTextures(scene: Scene, directions: 'u' | 'v' | 'uv'): void {
  for (const { textures } of allMaterials(scene)) {
    for (const texture of [textures.baseColor, textures.normal, textures.specular, textures.emissive]) {
      if (texture && directions.includes('u')) texture.wrapU = 'clamp';
      if (texture && directions.includes('v')) texture.wrapV = 'clamp';
    }
  }
}

export function removeTints(scene: Scene): void {
  for (const material of allMaterials(scene)) if (material.textures.baseColor) whiten(material);
}

/** Lightmaps stay smooth, as they are in games with sharp texels. */
export function sampleNearest(scene: Scene): void {
  for (const material of allMaterials(scene)) {
    const lightmap = material.lightmapScale !== undefined && material.textures.occlusion;
    for (const texture of texturesOf(material)) if (texture !== lightmap) texture.nearest = true;
  }
}

/** Undefined if no pixel has the colour. A clear pixel takes a neighbour's colour, or smoothing would show the key. */
function keyedPixels({ width, height, data }: RgbaImage, key: number, isOpaque: boolean): RgbaImage | undefined {
  const isKey = (at: number): boolean => ((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === key;
  const steps = [-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1].map((step) => step * 4);
  const keyed = new Uint8Array(data);
  let hasKey = false;
  for (let at = 0; at < data.length; at += 4) {
    if (isOpaque) keyed[at + 3] = 255;
    if (!isKey(at)) continue;
    hasKey = true;
    const step = steps.find((to) => at + to >= 0 && at + to < data.length && !isKey(at + to));
    for (let i = 0; i < 3; i++) keyed[at + i] = step === undefined ? 0 : data[at + step + i];
    keyed[at + 3] = 0;
  }
  return hasKey ? { width, height, data: keyed } : undefined;
}

/** `color` is RRGGBB. Only that exact colour becomes clear. */
export async function applyColorKey(scene: Scene, color: string, context: Context): Promise<void> {
  const key = Number.parseInt(color.slice(-6), 16);
  const keyImage = async (image: SceneImage, isOpaque: boolean): Promise<SceneImage | undefined> => {
    const pixels = await readablePixelsOf(image, context);
    const keyed = pixels && keyedPixels(pixels, key, isOpaque);
    if (keyed) context.budget.spend(keyed.data.length, `The image ${quote(image.name)}`);
    return keyed && imageFromPixels(image.name, keyed);
  };
  const withAlpha = new Map<SceneImage, Promise<SceneImage | undefined>>();
  const withoutAlpha: typeof withAlpha = new Map();
  for (const material of allMaterials(scene)) {
    const old = material.textures.baseColor?.image;
    if (!old) continue;
    // An opaque material ignores its image's alpha, which must not start to cut holes.
    const ignoresAlpha = material.alphaMode === 'opaque' && old.alpha !== 'opaque';
    const image = await getOrCreate(ignoresAlpha ? withoutAlpha : withAlpha, old, () => keyImage(old, ignoresAlpha));
    if (!image) continue;
    const { alphaMode } = material;
    swapImage(material, old, image);
    material.alphaMode = alphaMode === 'opaque' ? 'mask' : alphaMode;
  }
}
