// Marking what a look did to materials, and giving them back what their file has.

import { getOrCreate, groupBy, isSameJson } from '../../core/collections.js';
import { quote, type Reporter } from '../../core/diagnostics.js';
import { stemOf } from '../../core/files/paths.js';
import { isSameAfterBlender } from '../blender-names.js';
import { createTexture } from '../create.js';
import { isMissing } from '../materials/images.js';
import { hashOf, isUnedited } from '../materials/stored-names.js';
import { PORTING } from '../porting-codes.js';
import { allMaterials, allPrimitives, TEXTURE_SLOTS } from '../traverse.js';
import type { Material, Scene, SceneImage, Texture, TextureSlot } from '../types.js';
import { isMarked, materialLook, OWN_PROPERTIES, type OwnTexture, removeMark, setMark } from './extras.js';

/** The `format` in the `storedAs` of a colour texture that a look gave. */
const FROM_LOOK = 'look';

const PROPERTIES = Object.keys(OWN_PROPERTIES) as (keyof typeof OWN_PROPERTIES)[];

const isSlot = (place: string): place is TextureSlot => TEXTURE_SLOTS.includes(place as TextureSlot);
const textureAt = ({ textures, layers }: Material, place: string): Texture | undefined =>
  isSlot(place) ? textures[place] : layers[Number(place)];
const samplingOf = ({ uvSet, wrapU, wrapV, nearest, transform }: Texture): OwnTexture => ({
  uvSet,
  wrapU,
  wrapV,
  nearest,
  transform,
});

/** Undefined if the look left the texture as it was. */
function describeOwn(own: Texture | undefined, shown: Texture | undefined): OwnTexture | null | undefined {
  if (!own) return shown && null;
  // A glTF has no sampler for a missing image.
  const sampling = isMissing(own.image) ? {} : samplingOf(own);
  if (own.image === shown?.image) return isSameJson(samplingOf(own), samplingOf(shown)) ? undefined : sampling;
  return { ...sampling, image: { name: own.image.name, alpha: own.image.alpha }, storedAs: own.storedAs };
}

function markMaterial(shown: Material, own: Material, more: { group?: number; addedUvs?: true }): void {
  const changed = PROPERTIES.filter((key) => !isSameJson(own[key], shown[key]));
  const textures = [...TEXTURE_SLOTS, ...Object.keys(own.layers)]
    .map((place) => [place, describeOwn(textureAt(own, place), textureAt(shown, place))] as const)
    .filter(([, texture]) => texture !== undefined);
  if (changed.length === 0 && textures.length === 0 && more.group === undefined) return;
  // A glTF that is dressed again still stands for the same file.
  const earlier = materialLook(own);
  setMark(shown, {
    ...more,
    ...earlier,
    own: { ...Object.fromEntries(changed.map((key) => [key, own[key] ?? null])), ...earlier.own },
    textures: { ...Object.fromEntries(textures), ...earlier.textures },
    color: shown.baseColor,
  });
  const skin = shown.textures.baseColor;
  if (!skin || skin.image === own.textures.baseColor?.image) return;
  const storedAs = { format: FROM_LOOK, name: skin.image.name, hash: hashOf(skin.image) };
  shown.textures.baseColor = { ...skin, storedAs };
}

/** Marks each material of `scene` with how it differs from that of `plain`, which is the same scene without the look. */
export function markMaterials(scene: Scene, plain: Scene): void {
  const owns = allPrimitives(plain).map(({ material }) => material as Material);
  const uses = allPrimitives(scene).map((primitive, i) => ({ primitive, own: owns[i] }));
  for (const [group, [own, ofOwn]] of [...groupBy(uses, (use) => use.own)].entries()) {
    const byShown = groupBy(ofOwn, ({ primitive }) => primitive.material as Material);
    for (const [shown, ofShown] of byShown) {
      const lacksUvs = ofShown.some(({ primitive }) => primitive.uvs.length === 0);
      markMaterial(shown, own, { ...(byShown.size > 1 && { group }), ...(lacksUvs && { addedUvs: true }) });
    }
  }
}

/** Whether the colour texture is still the look's, perhaps painted on, and not one that the user has put in its place. */
function showsSkin({ textures: { baseColor } }: Material, report: Reporter): boolean {
  if (!baseColor || isUnedited(baseColor)) return true;
  const { storedAs, image } = baseColor;
  if (storedAs?.format !== FROM_LOOK) return false;
  const stem = stemOf(storedAs.name);
  if (![image.name, stemOf(image.name)].some((name) => isSameAfterBlender(name, stem))) return false;
  if (!isMissing(image))
    report.add(PORTING.SKIN_NOT_WRITTEN, `${quote(storedAs.name)} has been edited.`, { subjects: [storedAs.name] });
  return true;
}

function restoreMaterial(material: Material, placeholders: Map<string, SceneImage>, report: Reporter): void {
  const { own, textures, color } = materialLook(material, report);
  const hasNewSkin = 'baseColor' in textures && (textures.baseColor === null || textures.baseColor.image !== undefined);
  const keepsColorTexture = hasNewSkin && !showsSkin(material, report);
  // Blender makes a specular map out of the colour texture.
  if (hasNewSkin && !keepsColorTexture) delete material.textures.specular;
  for (const [place, texture] of Object.entries(textures)) {
    const shown = textureAt(material, place);
    if (place === 'baseColor' && keepsColorTexture) {
      if (shown) shown.storedAs = texture?.storedAs;
      continue;
    }
    const { image: named, storedAs, ...sampling } = texture ?? {};
    const image = named ? getOrCreate(placeholders, JSON.stringify(named), () => named) : texture && shown?.image;
    const restored = image && createTexture(image, { ...sampling, storedAs: named ? storedAs : shown?.storedAs });
    if (!isSlot(place)) Object.assign(shown ?? {}, restored);
    else if (restored) material.textures[place] = restored;
    else delete material.textures[place];
  }
  const isRecolored = color?.some((value, i) => Math.abs(value - material.baseColor[i]) > 1e-3);
  for (const key of PROPERTIES) {
    const isEdited = key === 'baseColor' ? isRecolored : key === 'alphaMode' && keepsColorTexture;
    if (own[key] !== undefined && !isEdited) Object.assign(material, { [key]: own[key] ?? undefined });
  }
}

/**
 * Takes the look off the materials. The file's own images that it replaced are not in the scene: the result lists the
 * missing images that stand for them.
 */
export function restoreMaterials(scene: Scene, report: Reporter): SceneImage[] {
  const placeholders = new Map<string, SceneImage>();
  const merged = new Map<string, Material>();
  const restored = new Map<Material | undefined, { material: Material; addedUvs?: boolean }>();
  for (const material of allMaterials(scene).filter(isMarked)) {
    const { group, addedUvs } = materialLook(material);
    restoreMaterial(material, placeholders, report);
    removeMark(material);
    const content = (): string =>
      JSON.stringify([group, material], (key, value) => (key === 'image' ? [value.name, hashOf(value)] : value));
    const first = group === undefined ? material : getOrCreate(merged, content(), () => material);
    restored.set(material, { material: first, addedUvs });
  }
  for (const primitive of allPrimitives(scene)) {
    const { material = primitive.material, addedUvs } = restored.get(primitive.material) ?? {};
    primitive.material = material;
    const color = material?.textures.baseColor;
    const isBlank = addedUvs && primitive.uvs.every((set) => set.every((value) => value === 0));
    if (isBlank && (!color || isMissing(color.image))) primitive.uvs = [];
  }
  return [...placeholders.values()];
}
