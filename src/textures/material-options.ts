// The options that change materials, in their order, with the images that they name.

import { getOrCreate } from '../core/collections.js';
import { joinPath, stemOf } from '../core/files/paths.js';
import type { EditOptions } from '../scene/edit-options.js';
import { glowImage, stackedImage, withGreenUp } from '../scene/materials/derived-images.js';
import {
  addDefaultMaterials,
  applyAlphaMode,
  applyColorKey,
  assignTextures,
  chooseImages,
  clampTextures,
  removeTints,
  sampleNearest,
} from '../scene/materials/edits.js';
import { isMissing } from '../scene/materials/images.js';
import { type MapSlot, setMap } from '../scene/materials/maps.js';
import { assignSurfaceImages } from '../scene/materials/surface-images.js';
import { type ImageStack, isBareName, type TextureChoice, texturesByTarget } from '../scene/options/images.js';
import { allImages } from '../scene/traverse.js';
import type { Material, Scene, SceneImage } from '../scene/types.js';
import { findImageAt } from './finder.js';

type Job = Parameters<typeof findImageAt>[0];

/** Finds and draws the images that options name. */
class NamedImages {
  /** Every file that was asked for, found or not. */
  readonly files = new Set<SceneImage>();
  readonly #stacks = new Map<string, Promise<SceneImage>>();

  constructor(private readonly job: Job) {}

  of(stack: ImageStack): Promise<SceneImage> {
    return getOrCreate(this.#stacks, JSON.stringify(stack), async () => {
      if (typeof stack === 'string') return this.#find(stack);
      return stackedImage(stack, (part) => this.of(part), this.job);
    });
  }

  async byTarget(choice: TextureChoice | undefined): Promise<Map<string, SceneImage>> {
    const images = new Map<string, SceneImage>();
    for (const [target, stack] of Object.entries(texturesByTarget(choice))) images.set(target, await this.of(stack));
    return images;
  }

  async #find(path: string): Promise<SceneImage> {
    const named = joinPath(path.replaceAll('{name}', () => stemOf(this.job.path)));
    const image = await findImageAt(this.job, named, isBareName(path));
    this.files.add(image);
    return image;
  }
}

async function replaceColors(scene: Scene, options: EditOptions, images: NamedImages, job: Job): Promise<void> {
  const { texture, surfaces = [], fromGame } = options;
  const choices: (SceneImage | false | null)[] = [];
  for (const item of surfaces) choices.push(item === false || item === null ? item : await images.of(item));
  const byTarget = await images.byTarget(texture);
  // What the user says wins over what the game says.
  const textureWins = Array.isArray(fromGame) && fromGame.includes('surfaces') && !fromGame.includes('texture');
  if (texture && !textureWins) assignTextures(scene, byTarget, job.report);
  if (choices.length > 0) assignSurfaceImages(scene, choices);
  if (texture && textureWins) assignTextures(scene, byTarget, job.report);
}

async function addMaps(scene: Scene, options: EditOptions, images: NamedImages, job: Job): Promise<void> {
  const { normalGreen = 'up', emissiveChannel = 'rgb', emissiveTimesColor } = options;
  const add = async (
    slot: MapSlot,
    prepare: (map: SceneImage, color?: SceneImage) => SceneImage | Promise<SceneImage>,
    colorOf?: (material: Material) => SceneImage | undefined,
  ): Promise<void> => {
    const choice = options[`${slot}Map`];
    if (!choice) return;
    const prepared = new Map<SceneImage, Map<SceneImage | undefined, SceneImage>>();
    for (const [material, map] of chooseImages(scene, await images.byTarget(choice), job.report)) {
      if (isMissing(map)) continue;
      const color = colorOf?.(material);
      const byColor = getOrCreate(prepared, map, () => new Map());
      if (!byColor.has(color)) byColor.set(color, await prepare(map, color));
      setMap(material, slot, byColor.get(color) as SceneImage);
    }
  };
  await add('normal', (map) => withGreenUp(map, normalGreen, job));
  await add('specular', (map) => map);
  await add(
    'emissive',
    (map, color) => glowImage(map, emissiveChannel, color, job),
    ({ textures }) => (emissiveTimesColor ? textures.baseColor?.image : undefined),
  );
}

/** The scene must be repaired, so that its materials are numbered as `inspect` lists them. */
export async function applyMaterialOptions(scene: Scene, options: EditOptions, job: Job): Promise<void> {
  const { alphaMode, colorKey, tint, clamp, nearest } = options;
  const images = new NamedImages(job);
  addDefaultMaterials(scene);
  await replaceColors(scene, options, images, job);
  await addMaps(scene, options, images, job);
  job.textures.releaseReports(new Set([...allImages(scene), ...images.files]), job.report);
  if (alphaMode) await applyAlphaMode(scene, alphaMode, job);
  if (colorKey) await applyColorKey(scene, colorKey, job);
  if (tint === false) removeTints(scene);
  if (clamp) clampTextures(scene, clamp);
  if (nearest) sampleNearest(scene);
}
