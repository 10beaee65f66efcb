import { crc32 } from '../../../core/bytes.js';
import { getOrCreate, maxOf } from '../../../core/collections.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { describePath } from '../../../core/file-source.js';
import { fileNameOf, folderOf, stemOf } from '../../../core/paths.js';
import { resizeImage } from '../../../image/resize.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { imageFromPixels, missingImage } from '../../../scene/create.js';
import type { SceneImage } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import { LAYER_FLAG, NO_TEXTURE } from '../document/layout.js';
import type { TplDocument } from '../document/tpl.js';
import { isFilled, slotName, TplDecoder, texelFormatOf } from '../document/tpl-decode.js';
import { isPowerOfTwo, withAlpha } from '../document/tpl-encode.js';
import type { GmaLayer } from '../document/types.js';
import type { KeptLayer, SceneExtras } from '../extras.js';
import { maskChannelOf } from '../game/material-rules.js';
import { findTpl, parseTpl, type TplFile } from '../game/tpl-search.js';
import type { GmaJob } from '../options.js';

export interface BakedImage {
  image: SceneImage;
  checksum: number;
}

function atSize(image: RgbaImage, width: number, height: number): RgbaImage {
  return image.width === width && image.height === height ? image : resizeImage(image, width, height);
}

/** The images of a model's TPL, each decoded once and only when a layer asks for it. */
export class TextureBank {
  readonly #tpl: TplDocument;
  readonly #decoder: TplDecoder;
  readonly #stem: string;
  readonly #images = new Map<number, SceneImage>();
  readonly #baked = new Map<string, BakedImage>();

  private constructor(
    private readonly file: TplFile | undefined,
    private readonly job: GmaJob,
  ) {
    this.#tpl = file ? parseTpl(file, job) : { platform: 'gamecube', entries: [] };
    this.#decoder = new TplDecoder(this.#tpl, job);
    this.#stem = file?.stem ?? stemOf(job.path);
  }

  static async open(job: GmaJob, find = findTpl): Promise<TextureBank> {
    const file = await find(job);
    if (
      file &&
      find === findTpl &&
      job.options.tpl === undefined &&
      file.stem.toLowerCase() !== stemOf(job.path).toLowerCase()
    ) {
      job.report.add(GMA.TPL_SHARED, `The textures come from ${quote(fileNameOf(file.path))}.`);
    }
    return new TextureBank(file, job);
  }

  imageOf(layer: GmaLayer): SceneImage {
    return getOrCreate(this.#images, layer.texture, () => {
      if (!isFilled(this.#tpl.entries[layer.texture])) this.#reportAbsent(layer);
      const pixels = this.#decoder.decode(layer.texture);
      return pixels ? imageFromPixels(this.#nameOf(layer), pixels) : missingImage(this.#nameOf(layer));
    });
  }

  keep(layer: GmaLayer): KeptLayer {
    const entry = this.#tpl.entries[layer.texture];
    const kept = { layer, image: this.#nameOf(layer) };
    if (!isFilled(entry)) return kept;
    return {
      ...kept,
      format: texelFormatOf(entry),
      mipmaps: entry.levels > 1,
      oddSize: !isPowerOfTwo(entry) || undefined,
    };
  }

  /** The base layer's colour with the alpha that the game works out. All these layers must have pixels. */
  bake(base: GmaLayer, keepsAlpha: boolean, masks: GmaLayer[]): BakedImage {
    const maskNames = masks.map((mask) => `_${slotName(mask.texture)}${'rgba'[maskChannelOf(mask)]}`).join('');
    const name = `${this.#stem}_${slotName(base.texture)}${keepsAlpha ? '' : '_solid'}${maskNames}.png`;
    return getOrCreate(this.#baked, name, () => {
      const sources = [base, ...masks].map((layer) => this.imageOf(layer).pixels as RgbaImage);
      const [width, height] = [maxOf(sources, (image) => image.width), maxOf(sources, (image) => image.height)];
      this.#decoder.reserve(width, height);
      const pixels = atSize(
        withAlpha(sources[0], (alpha) => (keepsAlpha ? alpha : 255)),
        width,
        height,
      );
      masks.forEach((mask, i) => {
        const { data } = atSize(sources[i + 1], width, height);
        const channel = maskChannelOf(mask);
        for (let at = 0; at < data.length; at += 4)
          pixels.data[at + 3] = (pixels.data[at + 3] * data[at + channel] + 127) / 255;
      });
      return { image: imageFromPixels(name, pixels), checksum: crc32(pixels.data) };
    });
  }

  /** What the scene has to remember of the TPL, once every layer has been seen. */
  finish(): SceneExtras {
    if (!this.file) return {};
    const { entries } = this.#tpl;
    const unused = [...entries.keys()].filter((slot) => isFilled(entries[slot]) && !this.#images.get(slot)?.pixels);
    const count = this.job.options.select === undefined ? unused.length : 0;
    this.job.report.add(GMA.TEXTURES_UNUSED, `The model leaves ${plural(count, 'texture')} unused.`, { count });
    return {
      tpl: this.file.stem,
      textureSlots: entries.length,
      unusedTextures: unused.length > 0 ? unused : undefined,
    };
  }

  #nameOf({ texture }: GmaLayer): string {
    return `${this.#stem}_${slotName(texture)}.png`;
  }

  #reportAbsent({ flags, texture }: GmaLayer): void {
    const { files, path, report } = this.job;
    if (flags & LAYER_FLAG.OPTIONAL || texture === NO_TEXTURE) {
      report.add(GMA.TEXTURE_FROM_GAME, `There is no texture ${texture}.`);
    } else if (this.file) {
      report.add(GMA.TEXTURE_ABSENT, `${quote(fileNameOf(this.file.path))} has no texture ${texture}.`);
    } else {
      const folder = quote(describePath(files, folderOf(path)));
      report.add(GMA.TPL_MISSING, `${quote(`${this.#stem}.tpl`)} is not in ${folder}, packed or not.`);
    }
  }
}
