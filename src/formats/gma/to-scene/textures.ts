import { crc32 } from '../../../core/binary/bytes.js';
import { getOrCreate, maxOf } from '../../../core/collections.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { describePath } from '../../../core/files/file-source.js';
import { fileNameOf, folderOf, stemOf } from '../../../core/files/paths.js';
import { resizeImage } from '../../../image/resize.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { imageFromPixels, missingImage } from '../../../scene/create.js';
import type { SceneImage } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import { isCommon, NO_TEXTURE } from '../document/layout.js';
import type { TplDocument, TplEntry } from '../document/tpl.js';
import { isFilled, slotName, TplDecoder, texelFormatOf } from '../document/tpl-decode.js';
import { isPowerOfTwo, withAlpha } from '../document/tpl-encode.js';
import type { GmaLayer } from '../document/types.js';
import type { KeptLayer, SceneExtras } from '../extras.js';
import type { GmaJob, TplFile } from '../options.js';
import { maskChannelOf } from '../rules/material-rules.js';
import { GMA_TPL, parseTpl, type TplSearch, unlessDamaged } from '../rules/tpl-search.js';

export interface BakedImage {
  image: SceneImage;
  checksum: number;
}

function atSize(image: RgbaImage, width: number, height: number): RgbaImage {
  return image.width === width && image.height === height ? image : resizeImage(image, width, height);
}

/** The images of one TPL, each decoded once and only when a layer asks for it. */
class TplImages {
  readonly images = new Map<number, SceneImage>();
  readonly decoder: TplDecoder;

  /** `found` is undefined for a file that is missing, and null for one that is damaged. */
  private constructor(
    readonly stem: string,
    readonly found: { file: TplFile; document: TplDocument } | null | undefined,
    job: GmaJob,
  ) {
    this.decoder = new TplDecoder(found?.document ?? { platform: 'gamecube', entries: [] }, job);
  }

  static async open(stem: string, find: TplSearch['find'] | undefined, job: GmaJob): Promise<TplImages> {
    const found = await unlessDamaged(job, async () => {
      const file = await find?.(job);
      return file && { file, document: parseTpl(file, job) };
    });
    return new TplImages(found?.file.stem ?? stem, found, job);
  }

  entryOf(slot: number): TplEntry | undefined {
    const entry = this.found?.document.entries[slot];
    return isFilled(entry) ? entry : undefined;
  }

  nameOf(slot: number): string {
    return `${this.stem}_${slotName(slot)}`;
  }

  imageOf(slot: number, reportAbsent: () => void): SceneImage {
    return getOrCreate(this.images, slot, () => {
      if (!this.entryOf(slot)) reportAbsent();
      const pixels = this.decoder.decode(slot);
      const name = `${this.nameOf(slot)}.png`;
      return pixels ? imageFromPixels(name, pixels) : missingImage(name);
    });
  }
}

/** The images that layers name: in the model's own TPL, or in the one that a game's models share. */
export class TextureBank {
  readonly #baked = new Map<string, BakedImage>();
  readonly #checksums = new Map<SceneImage, number | undefined>();
  readonly #missed = new Set<TplImages>();

  private constructor(
    private readonly own: TplImages,
    private readonly common: TplImages,
    private readonly fileName: string,
    private readonly job: GmaJob,
  ) {}

  /** `layers` are all that will be asked about. */
  static async open(layers: GmaLayer[], job: GmaJob, search = GMA_TPL): Promise<TextureBank> {
    const name = search.nameFor(job);
    const own = await TplImages.open(stemOf(name), search.find, job);
    if (own.found && job.options.tpl === undefined && own.stem.toLowerCase() !== stemOf(name).toLowerCase()) {
      job.report.add(GMA.TPL_SHARED, `The textures come from ${quote(fileNameOf(own.found.file.path))}.`);
    }
    const rules = job.tplRules?.common;
    const needsCommon = layers.some((layer) => isCommon(layer) && rules?.slotOf(layer) !== undefined);
    const common = await TplImages.open(rules?.stem ?? 'common', needsCommon ? rules?.find : undefined, job);
    return new TextureBank(own, common, name, job);
  }

  imageOf(layer: GmaLayer): SceneImage {
    const [tpl, slot] = this.#placeOf(layer);
    return tpl.imageOf(slot, () => this.#reportAbsent(tpl, slot, layer));
  }

  keep(layer: GmaLayer): KeptLayer {
    const [tpl, slot] = this.#placeOf(layer);
    const entry = tpl.entryOf(slot);
    const kept = { layer, image: `${tpl.nameOf(slot)}.png` };
    if (!entry) return kept;
    if (tpl === this.common) {
      const image = this.imageOf(layer);
      return { ...kept, checksum: getOrCreate(this.#checksums, image, () => image.pixels && crc32(image.pixels.data)) };
    }
    return {
      ...kept,
      format: texelFormatOf(entry),
      mipmaps: entry.levels > 1,
      oddSize: !isPowerOfTwo(entry) || undefined,
    };
  }

  /** The base layer's colour with the alpha that the game works out. All these layers must have pixels. */
  bake(base: GmaLayer, keepsAlpha: boolean, masks: GmaLayer[]): BakedImage {
    const [tpl, slot] = this.#placeOf(base);
    return this.#masked(`${tpl.nameOf(slot)}${keepsAlpha ? '' : '_solid'}`, masks, [3], () =>
      withAlpha(this.imageOf(base).pixels as RgbaImage, (alpha) => (keepsAlpha ? alpha : 255)),
    );
  }

  /** White, shaped by masks alone. Where it is added to what lies behind, darkness does what clearness would. */
  bakeWhite(masks: GmaLayer[], isAdded: boolean): BakedImage {
    const white = { width: 1, height: 1, data: new Uint8Array(4).fill(255) };
    return this.#masked(
      `${this.own.stem}_${isAdded ? 'light' : 'white'}`,
      masks,
      isAdded ? [0, 1, 2] : [3],
      () => white,
    );
  }

  /** What the scene has to remember of the TPL, once every layer has been seen. */
  finish(isPart: boolean): SceneExtras {
    const { found, images, stem } = this.own;
    if (!found) return {};
    const { entries } = found.document;
    const unused = [...entries.keys()].filter((slot) => isFilled(entries[slot]) && !images.get(slot)?.pixels);
    const count = isPart ? 0 : unused.length;
    this.job.report.add(GMA.TEXTURES_UNUSED, `The model leaves ${plural(count, 'texture')} unused.`, { count });
    return { tpl: stem, textureSlots: entries.length, unusedTextures: unused.length > 0 ? unused : undefined };
  }

  /** `base` gives an image that may be changed: its `channels` are multiplied by each mask. */
  #masked(stem: string, masks: GmaLayer[], channels: number[], base: () => RgbaImage): BakedImage {
    const maskName = (mask: GmaLayer): string =>
      `_${isCommon(mask) ? 'c' : ''}${slotName(mask.texture)}${'rgba'[maskChannelOf(mask)]}`;
    const name = `${stem}${masks.map(maskName).join('')}.png`;
    return getOrCreate(this.#baked, name, () => {
      const sources = [base(), ...masks.map((mask) => this.imageOf(mask).pixels as RgbaImage)];
      const width = maxOf(sources, (image) => image.width);
      const height = maxOf(sources, (image) => image.height);
      this.own.decoder.reserve(width, height);
      const pixels = atSize(sources[0], width, height);
      masks.forEach((mask, i) => {
        const { data } = atSize(sources[i + 1], width, height);
        const from = maskChannelOf(mask);
        for (const channel of channels) {
          for (let at = 0; at < data.length; at += 4)
            pixels.data[at + channel] = (pixels.data[at + channel] * data[at + from] + 127) / 255;
        }
      });
      return { image: imageFromPixels(name, pixels), checksum: crc32(pixels.data) };
    });
  }

  #placeOf(layer: GmaLayer): [TplImages, slot: number] {
    return isCommon(layer)
      ? [this.common, this.job.tplRules?.common.slotOf(layer) ?? NO_TEXTURE]
      : [this.own, layer.texture];
  }

  #reportAbsent(tpl: TplImages, slot: number, { texture }: GmaLayer): void {
    const { files, path, report } = this.job;
    if (slot === NO_TEXTURE) report.add(GMA.TEXTURE_FROM_GAME, `There is no texture ${texture}.`);
    else if (tpl.found)
      report.add(GMA.TEXTURE_ABSENT, `${quote(fileNameOf(tpl.found.file.path))} has no texture ${slot}.`);
    else if (tpl.found === undefined && !this.#missed.has(tpl)) {
      this.#missed.add(tpl);
      const folder = quote(describePath(files, folderOf(path)));
      if (tpl === this.own)
        report.add(GMA.TPL_MISSING, `${quote(this.fileName)} is not in ${folder}, packed or not.`, {
          subjects: [this.fileName],
        });
      else
        report.add(GMA.COMMON_TPL_MISSING, `"${tpl.stem}.tpl" is not in ${folder} or a folder above.`, {
          subjects: [`${tpl.stem}.tpl`],
        });
    }
  }
}
