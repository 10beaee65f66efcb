// Gives every layer its slot in the TPL, and fills those slots.

import { crc32 } from '../../../core/binary/bytes.js';
import { areEqual, groupBy } from '../../../core/collections.js';
import { quote, Reporter } from '../../../core/diagnostics.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { imageFromPixels } from '../../../scene/create.js';
import { equalPixels, isMissing, pixelsOf } from '../../../scene/materials/images.js';
import type { SceneImage } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import { isCommon, LAYER_FLAG, NO_TEXTURE } from '../document/layout.js';
import type { TplDocument, TplEntry } from '../document/tpl.js';
import { isFilled, TplDecoder, texelFormatOf } from '../document/tpl-decode.js';
import { encodeTexture, formatFor, isPowerOfTwo, withAlpha, withEntries } from '../document/tpl-encode.js';
import { isNameKept, type SceneExtras } from '../extras.js';
import type { GmaJob } from '../options.js';
import { withBits } from '../rules/material-rules.js';
import type { LayerPlan } from './materials.js';
import { slotsOfOtherFiles } from './shared-tpl.js';

/** An image, and the layers that show it. */
interface Use {
  image: SceneImage;
  plans: LayerPlan[];
}

/** In a merge: the slots that the models which stay use, and those that the replaced ones did. */
export interface SlotsInUse {
  byOthers: Set<number>;
  byReplaced: Set<number>;
}

/** The alpha below which a base layer shows nothing. Undefined where alpha is used as it is. */
function cutoffOf({ baseOf }: LayerPlan): number | undefined {
  if (!baseOf || baseOf.alphaMode === 'blend') return undefined;
  return baseOf.alphaMode === 'mask' ? baseOf.alphaCutoff / (baseOf.baseColor[3] || 1) : 0;
}

/** The games heed a texture's alpha whatever the material, so it is reduced to what the materials make of it. */
function withAlphaAsUsed(pixels: RgbaImage, { image, plans }: Use, report: Reporter): RgbaImage {
  if (plans.some((plan) => cutoffOf(plan) === undefined)) return pixels;
  const cutoff = plans.map(cutoffOf).find(Boolean) ?? 0;
  for (const plan of plans) plan.isCut = cutoffOf(plan) === cutoff;
  const cut = withAlpha(pixels, (alpha) => (alpha >= cutoff * 255 ? 255 : 0));
  if (!areEqual(cut.data, pixels.data)) report.add(GMA.ALPHA_CUT, `${quote(image.name)} is stored as it is shown.`);
  return cut;
}

const signatureOf = ({ format, width, height, data }: TplEntry): string =>
  [format, width, height, data && crc32(data)].join();

/**
 * Gives each image a slot of the TPL, which other models may share by number.
 *
 * Say that a layer came from slot 7. If its image still has the pixels of slot 7, the texels stay as they are. If it was
 * painted on, slot 7 is encoded anew. An image that never had a slot gets one that no layer relies on.
 */
class TplBuilder {
  readonly entries: (TplEntry | undefined)[];
  readonly #decoder: TplDecoder;
  /** Slots whose content is settled, or that some layer expects to stay as they are. */
  readonly #taken = new Set<number>([NO_TEXTURE]);
  readonly #slotsByContent: Map<string, number>;
  #ofOtherFiles?: Promise<Set<number>>;

  constructor(
    private readonly existing: TplDocument,
    slotCount: number,
    private readonly job: GmaJob,
    private readonly inUse?: SlotsInUse,
  ) {
    this.entries = Array.from(
      { length: Math.max(slotCount, existing.entries.length) },
      (_, slot) => existing.entries[slot],
    );
    this.#decoder = new TplDecoder(existing, { ...job, report: new Reporter() });
    this.#slotsByContent = new Map(existing.entries.map((entry, slot) => [signatureOf(entry), slot]));
  }

  async place(all: LayerPlan[]): Promise<void> {
    const common = await this.#stillCommon(all);
    const plans = all.filter((plan) => !common.has(plan));
    const byImage = groupBy(plans, ({ texture }) => (texture && !isMissing(texture.image) ? texture.image : undefined));
    const absent = byImage.get(undefined) ?? [];
    const uses = [...byImage].flatMap(([image, own]) => (image ? { image, plans: own } : []));

    // First come images that are still where they were, then those that replace one, and then new ones.
    const moved = await this.#claim(uses, true);
    const foreign: Use[] = [];
    for (const plan of absent) {
      if (this.#isForeign(plan)) foreign.push(...(await this.#recovered(plan)));
      else await this.#leaveAsItIs(plan);
    }
    const added = [...(await this.#claim(moved, false)), ...foreign];
    for (const { layer } of common) this.#taken.add(layer.texture);
    for (const slot of this.inUse?.byOthers ?? []) this.#taken.add(slot);
    for (const use of added) await this.#append(use);
  }

  /** The layers that show a texture of F-Zero's shared TPL, or none. The game supplies those itself. */
  async #stillCommon(plans: LayerPlan[]): Promise<Set<LayerPlan>> {
    const common = new Set<LayerPlan>();
    const candidates = plans.filter(({ layer, kept }) => isCommon(layer) && kept?.format === undefined);
    for (const [image, own] of groupBy(candidates, ({ texture }) => texture?.image)) {
      const pixels = image && (await pixelsOf(image, this.job.limits));
      const checksum = pixels && crc32(pixels.data);
      for (const plan of own) if (!pixels || plan.kept?.checksum === checksum) common.add(plan);
    }
    return common;
  }

  /** In a merge, a picture may be painted over only if none but the replaced models showed it. */
  #isGuarded(slot: number): boolean {
    const { inUse, existing } = this;
    return (
      inUse !== undefined &&
      isFilled(existing.entries[slot]) &&
      (inUse.byOthers.has(slot) || !inUse.byReplaced.has(slot))
    );
  }

  async #wouldRepaintOtherFile(slot: number, pixels: RgbaImage): Promise<boolean> {
    const before = isFilled(this.existing.entries[slot]) && this.#decoder.decode(slot);
    if (!before || equalPixels(before, pixels)) return false;
    this.#ofOtherFiles ??= slotsOfOtherFiles(this.job);
    return (await this.#ofOtherFiles).has(slot);
  }

  /** In a merge, a layer of a model from another file names a slot that has some other picture here. */
  #isForeign({ layer, texture }: LayerPlan): boolean {
    return texture !== undefined && this.#isGuarded(layer.texture) && !this.inUse?.byReplaced.has(layer.texture);
  }

  async #recovered(plan: LayerPlan): Promise<Use[]> {
    const { layer, texture, recover } = plan;
    const name = texture?.image.name ?? '';
    if (recover) {
      this.job.report.add(GMA.TEXTURE_RECOVERED, `${quote(name)} was worked out from a baked image.`);
      return [{ image: imageFromPixels(name, await recover()), plans: [plan] }];
    }
    this.job.report.add(GMA.TEXTURE_FOREIGN, `The scene lacks ${quote(name)}; slot ${layer.texture} stands in.`);
    return [];
  }

  /** The slot of a layer whose image the scene lacks keeps what it has. If that is nothing, a baked image may fill it. */
  async #leaveAsItIs(plan: LayerPlan): Promise<void> {
    const { layer, texture, recover } = plan;
    if (texture && recover && !isFilled(this.entries[layer.texture]) && this.#isClaimable(plan)) {
      this.entries[layer.texture] = this.#encode({ image: texture.image, plans: [plan] }, await recover(), plan, true);
      this.job.report.add(GMA.TEXTURE_RECOVERED, `Slot ${layer.texture} was worked out from a baked image.`);
    }
    this.#taken.add(layer.texture);
  }

  /** Puts each image into the slot of its first layer that has a right to a free one. Returns the other images. */
  async #claim(uses: Use[], isOriginal: boolean): Promise<Use[]> {
    const left: Use[] = [];
    for (const use of uses) {
      const hasRight = ({ kept }: LayerPlan): boolean =>
        isOriginal ? isNameKept(use.image.name, kept?.image) : kept !== undefined;
      const claimant = use.plans.find((plan) => hasRight(plan) && this.#isClaimable(plan));
      if (!claimant) {
        left.push(use);
        continue;
      }
      const slot = claimant.layer.texture;
      const pixels = await this.#pixelsOf(use, isOriginal);
      const isThere = this.#holds(slot, pixels);
      if (!isThere && (this.#isGuarded(slot) || (await this.#wouldRepaintOtherFile(slot, pixels)))) {
        if (!isOriginal)
          this.job.report.add(GMA.TEXTURE_COPIED, `${quote(use.image.name)} leaves slot ${slot} as it is.`);
        left.push(use);
        continue;
      }
      if (!isThere) this.entries[slot] = this.#encode(use, pixels, claimant, isOriginal);
      this.#settle(use, slot);
    }
    return left;
  }

  /** A slot past the end that the game fills itself is not ours to take. */
  #isClaimable({ layer, kept }: LayerPlan): boolean {
    return !this.#taken.has(layer.texture) && (kept?.format !== undefined || !(layer.flags & LAYER_FLAG.OPTIONAL));
  }

  /** A texture that the TPL has already, from an earlier run, is not added again. */
  async #append(use: Use): Promise<void> {
    const entry = this.#encode(use, await this.#pixelsOf(use, false), undefined, false);
    let slot = this.#slotsByContent.get(signatureOf(entry)) ?? -1;
    const known = this.entries[slot]?.data;
    if (!known || !entry.data || !areEqual(known, entry.data)) {
      for (slot = this.entries.length; this.#taken.has(slot); ) slot++;
      this.entries[slot] = entry;
      this.#slotsByContent.set(signatureOf(entry), slot);
    }
    this.#settle(use, slot);
  }

  async #pixelsOf(use: Use, isOriginal: boolean): Promise<RgbaImage> {
    const pixels = (await pixelsOf(use.image, this.job.limits)) as RgbaImage;
    return isOriginal ? pixels : withAlphaAsUsed(pixels, use, this.job.report);
  }

  #holds(slot: number, pixels: RgbaImage): boolean {
    const entry = this.existing.entries[slot];
    const { textureFormat } = this.job.options;
    const before =
      entry && (textureFormat === undefined || textureFormat === texelFormatOf(entry)) && this.#decoder.decode(slot);
    return before ? equalPixels(before, pixels) : false;
  }

  #encode({ image, plans }: Use, pixels: RgbaImage, claimant: LayerPlan | undefined, isOriginal: boolean): TplEntry {
    const { options, report } = this.job;
    const isClamped = plans.every(({ texture }) => texture?.wrapU === 'clamp' && texture.wrapV === 'clamp');
    const keepsSize = isOriginal && claimant?.kept?.oddSize === true;
    const request = {
      name: image.name,
      image: pixels,
      format:
        options.textureFormat ??
        plans.find(({ format }) => format)?.format ??
        formatFor(pixels, claimant?.kept?.format),
      hasMipmaps: keepsSize || isPowerOfTwo(pixels) ? claimant?.kept?.mipmaps : undefined,
      needsPowerOfTwo: !keepsSize && !isClamped,
    };
    return encodeTexture(request, this.existing.platform, report);
  }

  /** A layer asks for mipmaps as it did before, unless the texture has since gained or lost them. */
  #settle({ plans }: Use, slot: number): void {
    const hasMipmaps = (this.entries[slot]?.levels ?? 0) > 1;
    this.#taken.add(slot);
    for (const plan of plans) {
      // With its flag, a layer would look for the new number in F-Zero's shared TPL.
      const flags = plan.kept?.format ? plan.layer.flags : withBits(plan.layer.flags, LAYER_FLAG.OPTIONAL, 0);
      const mipBits = plan.kept?.mipmaps === hasMipmaps ? flags : hasMipmaps ? LAYER_FLAG.MIPMAPS : 0;
      plan.layer = { ...plan.layer, texture: slot, flags: withBits(flags, LAYER_FLAG.MIPMAPS, mipBits) };
    }
  }
}

/** The slots that had a texture, or that a layer needs one in. */
function slotsWanted(plans: LayerPlan[], { unusedTextures = [] }: SceneExtras): Set<number> {
  const isNeeded = ({ layer, kept }: LayerPlan): boolean =>
    kept?.format !== undefined || !(layer.flags & LAYER_FLAG.OPTIONAL || layer.texture === NO_TEXTURE);
  return new Set([...plans.filter(isNeeded).map(({ layer }) => layer.texture), ...unusedTextures]);
}

/** Merges the layers' images into a TPL by slot, and sets each plan's layer to its slot. */
export async function placeTextures(
  plans: LayerPlan[],
  existing: TplDocument,
  kept: SceneExtras,
  job: GmaJob,
  inUse?: SlotsInUse,
): Promise<TplDocument> {
  const builder = new TplBuilder(existing, kept.textureSlots ?? 0, job, inUse);
  await builder.place(plans);
  for (const slot of slotsWanted(plans, kept)) {
    if (!isFilled(builder.entries[slot])) job.report.add(GMA.TEXTURE_SLOT_EMPTY, `Slot ${slot} has no texture.`);
  }
  return withEntries(existing, builder.entries);
}
