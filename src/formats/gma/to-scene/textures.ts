import { hashOfFile } from '../../../core/binary/bytes.js';
import { getOrCreate, maxOf, sumOf } from '../../../core/collections.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { describePath } from '../../../core/files/file-source.js';
import { fileNameOf, folderOf, stemOf } from '../../../core/files/paths.js';
import { Memo } from '../../../core/memo.js';
import { resizeImage } from '../../../image/resize.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { missingImage } from '../../../scene/create.js';
import { checksumOf, keyOfPixels, sharedImage } from '../../../scene/materials/images.js';
import type { SceneImage } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import { isCommon, NO_TEXTURE } from '../document/layout.js';
import type { TplDocument, TplEntry } from '../document/tpl.js';
import { isFilled, slotName, TplDecoder, texelFormatOf } from '../document/tpl-decode.js';
import { isPowerOfTwo, solid } from '../document/tpl-encode.js';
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

function multiplyChannel(data: Uint8Array, channel: number, factors: Uint8Array, from: number): void {
  for (let at = 0; at < data.length; at += 4)
    data[at + channel] = (data[at + channel] * factors[at + from] + 127) / 255;
}

const sizeOfTpl = ({ entries }: TplDocument): number => sumOf(entries, ({ data }) => 100 + (data?.length ?? 0));

/** The document is shared, and so must not be changed. */
function parseOnce(file: TplFile, job: GmaJob): TplDocument {
  const documents = job.cache.store(parseOnce, () => new Memo(4 * 2 ** 20, sizeOfTpl));
  const key = `${hashOfFile(file.bytes)} ${job.limits.maxBytes}`;
  return documents.find(key) ?? documents.keep(key, parseTpl(file, job));
}

/** The images of one TPL, each decoded once and only when a layer asks for it. */
class TplImages {
  readonly images = new Map<number, SceneImage>();
  readonly decoder: TplDecoder;

  /** `found` is undefined for a file that is missing, and null for one that is damaged. */
  private constructor(
    readonly stem: string,
    readonly found: { file: TplFile; document: TplDocument } | null | undefined,
    private readonly job: GmaJob,
  ) {
    this.decoder = new TplDecoder(found?.document ?? { platform: 'gamecube', entries: [] }, job);
  }

  static async open(stem: string, find: TplSearch['find'] | undefined, job: GmaJob): Promise<TplImages> {
    const found = await unlessDamaged(job, async () => {
      const file = await find?.(job);
      return file && { file, document: parseOnce(file, job) };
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
      const name = `${this.nameOf(slot)}.png`;
      const image = this.decoder.decodeWith(slot, (make, { format, width, height, xbox, data }) =>
        sharedImage(name, () => ['tpl', format, width, height, xbox, hashOfFile(data)], make, this.job),
      );
      return image ?? missingImage(name);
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
    const name = `${tpl.nameOf(slot)}.png`;
    if (!entry) return { layer, image: name };
    if (tpl === this.common) {
      const image = this.imageOf(layer);
      return {
        layer,
        image: name,
        checksum: getOrCreate(this.#checksums, image, () => image.pixels && checksumOf(image.pixels, this.job)),
      };
    }
    return {
      layer,
      image: name,
      format: texelFormatOf(entry),
      mipmaps: entry.levels > 1,
      oddSize: !isPowerOfTwo(entry) || undefined,
    };
  }

  /** The base layer's colour with the alpha that the game works out. All these layers must have pixels. */
  bake(base: GmaLayer, keepsAlpha: boolean, masks: GmaLayer[]): BakedImage {
    const [tpl, slot] = this.#placeOf(base);
    const stem = `${tpl.nameOf(slot)}${keepsAlpha ? '' : '_solid'}`;
    return this.#masked(stem, this.imageOf(base).pixels as RgbaImage, keepsAlpha, masks, [3]);
  }

  /** White, shaped by masks alone. Where it is added to what lies behind, darkness does what clearness would. */
  bakeWhite(masks: GmaLayer[], isAdded: boolean): BakedImage {
    const white = { width: 1, height: 1, data: new Uint8Array(4).fill(255) };
    const stem = `${this.own.stem}_${isAdded ? 'light' : 'white'}`;
    return this.#masked(stem, white, true, masks, isAdded ? [0, 1, 2] : [3]);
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

  /** A copy of `base` whose `channels` are multiplied by each mask. */
  #masked(stem: string, base: RgbaImage, keepsAlpha: boolean, masks: GmaLayer[], channels: number[]): BakedImage {
    const maskName = (mask: GmaLayer): string =>
      `_${isCommon(mask) ? 'c' : ''}${slotName(mask.texture)}${'rgba'[maskChannelOf(mask)]}`;
    const name = `${stem}${masks.map(maskName).join('')}.png`;
    return getOrCreate(this.#baked, name, () => {
      const sources = [base, ...masks.map((mask) => this.imageOf(mask).pixels as RgbaImage)];
      const width = maxOf(sources, (image) => image.width);
      const height = maxOf(sources, (image) => image.height);
      this.own.decoder.reserve(width, height);
      const froms = masks.map(maskChannelOf);
      const make = (): RgbaImage => {
        const pixels = atSize(keepsAlpha ? { ...base, data: base.data.slice() } : solid(base), width, height);
        froms.forEach((from, i) => {
          const { data } = atSize(sources[i + 1], width, height);
          for (const channel of channels) multiplyChannel(pixels.data, channel, data, from);
        });
        return pixels;
      };
      const key = (): unknown[] => [keepsAlpha, channels, froms, sources.map((each) => keyOfPixels(each, this.job))];
      const image = sharedImage(name, key, make, this.job);
      return { image, checksum: checksumOf(image.pixels as RgbaImage, this.job) };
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
