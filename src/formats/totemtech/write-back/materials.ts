// A scene's materials as those of the model that it replaces. A MATERIAL changes only in the fields that were edited.

import { groupBy } from '../../../core/collections.js';
import { withoutExtension } from '../../../core/files/paths.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { isSameAfterBlender } from '../../../scene/blender-names.js';
import { imageFromPixels } from '../../../scene/create.js';
import { equalPixels, isMissing, pixelsOf } from '../../../scene/materials/images.js';
import { overBlack } from '../../../scene/materials/made-alpha.js';
import type { Material, Primitive, SceneImage, Texture } from '../../../scene/types.js';
import { MATERIAL, RENDER_FLAGS, type Material as StoredMaterial } from '../document/records/material.js';
import { BILINEAR_FILTER, type Bitmap } from '../document/records/media.js';
import type { TypedResource } from '../document/types.js';
import { materialExtras } from '../extras.js';
import { imageToBitmap } from '../from-scene/bitmaps.js';
import {
  alphaLevelOf,
  MaterialRecords,
  type MaterialResources,
  reflectionOf,
  settingsOf,
} from '../from-scene/materials.js';
import type { MaterialConverter } from '../to-scene/materials.js';
import { type ModelChanges, refuseEdit } from './changes.js';

type MaterialResource = TypedResource<'MATERIAL'>;
type Slot = 'texture' | 'reflection';

const TOLERANCE = 1e-4;

/** A material of the scene, the MATERIAL that it came from, and what that was exported as. */
interface Pair {
  given: Material;
  resource: MaterialResource;
  exported: Material;
  fields: Partial<StoredMaterial>;
}

/** What a material wants of the BITMAP that one of its slots has. Without `bitmap`, it wants it as it is. */
interface BitmapUse {
  pair: Pair;
  slot: Slot;
  resource: TypedResource<'BITMAP'>;
  bitmap?: Bitmap;
}

export interface PlacedMaterials {
  resources: MaterialResources;
  /** The id of the MATERIAL that each came from. */
  sources: Map<Material | undefined, number>;
  /** The fields that have changed in a MATERIAL of the model, and the id that it has after that. */
  edits: Map<MaterialResource, { id: number; fields: Partial<StoredMaterial> }>;
}

const differ = (a: number | number[], b: number | number[]): boolean =>
  [a].flat().some((value, at) => Math.abs(value - [b].flat()[at]) > TOLERANCE);

/** By default Blender drops the extras, and with them additive blending and the reflection map. */
const hasExtras = (material: Material): boolean => materialExtras(material).name !== undefined;

function editedFields({ given, exported, resource: { data } }: Pair): Partial<StoredMaterial> {
  // An additive material is exported with two images, where the archive has one.
  const textures = exported.textures.emissive ? { baseColor: given.textures.baseColor } : given.textures;
  const [before, after] = [settingsOf(exported), settingsOf({ ...given, textures })];
  const fields: Partial<StoredMaterial> = {};
  if (differ(before.color, after.color))
    fields.color = data.color.map((kept, at) =>
      differ(before.color[at], after.color[at]) ? after.color[at] : kept,
    ) as typeof data.color;
  if (differ(before.emission, after.emission)) fields.emission = after.emission;
  if (given.textures.baseColor && differ(before.uvMatrix, after.uvMatrix)) {
    const { uvMatrix, uvRotation, uvOffset, uvScale } = after;
    Object.assign(fields, { uvMatrix, uvRotation, uvOffset, uvScale });
  }
  const { hidden, clampU, clampV } = RENDER_FLAGS;
  const flipped = (before.renderFlags ^ after.renderFlags) & (hasExtras(given) ? -1 : hidden | clampU | clampV);
  if (flipped) fields.renderFlags = ((data.renderFlags & ~flipped) | (after.renderFlags & flipped)) >>> 0;
  if ((hasExtras(given) || reflectionOf(given)) && differ(before.reflectionStrength, after.reflectionStrength))
    fields.reflectionStrength = after.reflectionStrength;
  return fields;
}

export class MaterialPlacer {
  readonly #records: MaterialRecords;

  constructor(
    private readonly changes: ModelChanges,
    private readonly converter: MaterialConverter,
  ) {
    this.#records = new MaterialRecords(changes.archive.made, changes.archive.job);
  }

  /** Each MATERIAL goes to one material: that of its very name, or else one that Blender has renamed. */
  #pair(materials: Material[]): Pair[] {
    const { library, model } = this.changes;
    const free = new Set([...model.ids].map((id) => library.find(id)).filter((each) => each?.type === 'MATERIAL'));
    const pairs = new Map<Material, Pair>();
    const stemOf = ({ id }: MaterialResource): string => library.names.stemOf(id);
    const tests = [
      (given: Material, each: MaterialResource) =>
        given.name === stemOf(each) && materialExtras(given).name === library.names.nameOf(each.id),
      (given: Material, each: MaterialResource) => given.name === stemOf(each),
      (given: Material, each: MaterialResource) => isSameAfterBlender(given.name, stemOf(each)),
    ];
    for (const test of tests) {
      for (const given of materials) {
        const resource = pairs.has(given) ? undefined : [...free].find((each) => test(given, each));
        if (!resource) continue;
        free.delete(resource);
        pairs.set(given, {
          given,
          resource,
          exported: this.converter.material(resource.id, model.top.id) as Material,
          fields: {},
        });
      }
    }
    return [...pairs.values()];
  }

  /** The pixels of a picture that was repainted. That of an additive material is exported with its brightness as alpha. */
  async #repainted(given: SceneImage, { pixels: stored }: SceneImage, isGlow: boolean): Promise<RgbaImage | undefined> {
    const pixels = await pixelsOf(given, this.changes.archive.job.limits);
    if (!pixels || !stored) return pixels;
    if (!isGlow) return equalPixels(pixels, stored) ? undefined : pixels;
    const [light, before] = [pixels, stored].map(overBlack);
    const isSameSize = light.width === before.width && light.height === before.height;
    return isSameSize && light.data.every((value, at) => Math.abs(value - before.data[at]) <= 1) ? undefined : light;
  }

  async #editedBitmap(
    texture: Texture,
    before: Texture,
    { pair, slot, resource }: BitmapUse,
  ): Promise<Bitmap | undefined> {
    const { job } = this.changes.archive;
    const { given, exported } = pair;
    let bitmap = resource.data;
    const pixels = await this.#repainted(texture.image, before.image, slot === 'texture' && exported.additive === true);
    if (pixels) bitmap = imageToBitmap(pixels, texture.image.name, job, bitmap);
    if (slot === 'texture' && (pixels || given.alphaMode !== exported.alphaMode) && given.baseColor[3] > 0)
      bitmap = { ...bitmap, alphaLevel: alphaLevelOf(given, pixels ? imageFromPixels('', pixels) : before.image) };
    if (slot === 'texture' && texture.nearest !== before.nearest)
      bitmap = { ...bitmap, filterFlags: bitmap.filterFlags ^ BILINEAR_FILTER };
    return bitmap === resource.data ? undefined : bitmap;
  }

  /** Undefined if the slot has no BITMAP of the model any more, or never had one. */
  async #useOf(pair: Pair, slot: Slot): Promise<BitmapUse | undefined> {
    const { given, exported, fields } = pair;
    const [texture, before] = [given, exported].map((each) =>
      slot === 'texture' ? each.textures.baseColor : reflectionOf(each),
    );
    const resource = this.changes.library.find(pair.resource.data[slot]);
    const use = resource?.type === 'BITMAP' ? { pair, slot, resource } : undefined;
    if (!texture) {
      // Only the extras tell of a reflection map, or of a picture that was missing.
      if (!before || (!hasExtras(given) && (slot === 'reflection' || isMissing(before.image)))) return use;
      fields[slot] = 0;
    } else if (use && before) return { ...use, bitmap: await this.#editedBitmap(texture, before, use) };
    else if (
      !before ||
      withoutExtension(before.image.name) !== withoutExtension(texture.image.name.replace(/\.png$/i, ''))
    )
      fields[slot] = await this.#records.bitmapOf(texture, alphaLevelOf(given, texture.image));
    return undefined;
  }

  /** A BITMAP changes in place only if all its uses want the same of it. */
  async #storeBitmaps(uses: BitmapUse[]): Promise<void> {
    const { archive } = this.changes;
    for (const [resource, ofBitmap] of groupBy(uses, (use) => use.resource)) {
      const distinct: Bitmap[] = [];
      const byContent = groupBy(ofBitmap, ({ bitmap: data = resource.data }) => {
        const same = distinct.find((other) => archive.areSame({ ...resource, data }, { ...resource, data: other }));
        return same ?? distinct[distinct.push(data) - 1];
      });
      for (const [bitmap, alike] of byContent) {
        const id = await this.changes.store(resource, bitmap, byContent.size > 1);
        for (const { pair, slot } of alike) if (id !== resource.id) pair.fields[slot] = id;
      }
    }
  }

  async place(primitives: Primitive[]): Promise<PlacedMaterials> {
    const pairs = this.#pair([...new Set(primitives.flatMap(({ material }) => material ?? []))]);
    const uses: BitmapUse[] = [];
    for (const pair of pairs) {
      pair.fields = editedFields(pair);
      for (const slot of ['texture', 'reflection'] as const) {
        const use = await this.#useOf(pair, slot);
        if (use) uses.push(use);
      }
    }
    await this.#storeBitmaps(uses);
    const placed: PlacedMaterials = { resources: new Map(), sources: new Map(), edits: new Map() };
    for (const { given, resource, fields } of pairs) {
      const data = { ...resource.data, ...fields };
      const id = await this.changes.store(resource, data);
      placed.resources.set(given, { ...resource, id, data });
      placed.sources.set(given, resource.id);
      placed.edits.set(resource, { id, fields });
    }
    return placed;
  }

  /** Gives a MATERIAL to each primitive of a part that has none yet. `unseen` are those of the part that the scene lacks. */
  async addMissing(primitives: Primitive[], { resources }: PlacedMaterials, unseen: number[]): Promise<void> {
    const { library } = this.changes;
    for (const material of new Set(primitives.map((primitive) => primitive.material))) {
      const kept = unseen.filter(
        (id) => !material || (!library.find(id) && isSameAfterBlender(material.name, library.names.stemOf(id))),
      );
      if (kept.length > 1)
        refuseEdit(`The scene lacks the material ${library.label(kept[0])}.`, 'Export the model again, with --with.');
      const found = library.find(kept[0]);
      const placeholder = { type: 'MATERIAL', id: kept[0], shortId: 0, data: MATERIAL.blank() } as const;
      if (kept.length > 0) resources.set(material, found?.type === 'MATERIAL' ? found : placeholder);
      else if (!resources.has(material)) resources.set(material, await this.#records.make(material));
    }
  }
}
