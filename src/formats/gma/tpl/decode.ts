import type { Context } from '../../../core/context.js';
import { type DiagnosticKind, plural, RelicmeshError } from '../../../core/diagnostics.js';
import { decodeTexels, levelSize, type TexelFormat } from '../../../image/gamecube.js';
import { checkImageSize, type RgbaImage } from '../../../image/rgba.js';
import { TPL } from '../codes.js';
import type { TplDocument, TplEntry } from './types.js';
import { decodeXbox, xboxFormatName } from './xbox.js';

export const FORMAT_NUMBERS: Readonly<Record<TexelFormat, number>> = {
  i4: 0,
  i8: 1,
  ia4: 2,
  ia8: 3,
  rgb565: 4,
  rgb5a3: 5,
  rgba8: 6,
  cmpr: 14,
};

const FORMAT_BITS = 0x1f;
const PALETTE_FORMATS = [8, 9, 10];
/** Real textures lack up to half their texels. One that lacks far more would only be a way to fill memory. */
const LEAST_SHARE_STORED = 1 / 4;

export function isTexelFormat(name: unknown): name is TexelFormat {
  return typeof name === 'string' && Object.hasOwn(FORMAT_NUMBERS, name);
}

export function texelFormatOf({ format }: TplEntry): TexelFormat | undefined {
  return Object.keys(FORMAT_NUMBERS)
    .filter(isTexelFormat)
    .find((name) => FORMAT_NUMBERS[name] === (format & FORMAT_BITS));
}

export function isFilled(entry: TplEntry | undefined): entry is TplEntry & { data: Uint8Array } {
  return Boolean(entry?.data && (entry.xbox ?? entry).width > 0 && (entry.xbox ?? entry).height > 0);
}

export function slotName(slot: number): string {
  return String(slot).padStart(3, '0');
}

/** "64 × 64 cmpr, 7 levels" */
export function describeTexture(entry: TplEntry): string {
  const { width, height, levels, format } = entry.xbox ?? entry;
  const name = entry.xbox ? xboxFormatName(entry.xbox) : texelFormatOf(entry);
  return `${width} × ${height} ${name ?? `format ${format}`}, ${plural(levels, 'level')}`;
}

/** Decodes the textures of one TPL, within one allowance of memory. */
export class TplDecoder {
  constructor(
    private readonly document: TplDocument,
    private readonly context: Context,
  ) {}

  /** Counts an image against the allowance, before it is made. */
  reserve(width: number, height: number): void {
    checkImageSize(width, height, this.context.limits);
    this.context.budget.spend(width * height * 4, 'Decoding the textures');
  }

  /** Undefined for an empty slot. A texture that does not decode is reported as `kind`, or raised if that is an error. */
  decode(slot: number, kind: DiagnosticKind = TPL.TEXTURE_SKIPPED): RgbaImage | undefined {
    const entry = this.document.entries[slot];
    if (!isFilled(entry)) return undefined;
    try {
      if (!entry.xbox) return this.#decodeGameCube(entry, slot);
      this.reserve(entry.xbox.width, entry.xbox.height);
      return decodeXbox(entry.xbox, entry.data);
    } catch (error) {
      if (!(error instanceof RelicmeshError) || error.code !== TPL.UNDECODABLE.code) throw error;
      const [message, place] = [`Texture ${slot}: ${error.message}`, { field: `entries[${slot}]` }];
      if (kind.severity === 'error') throw new RelicmeshError(kind, message, place);
      this.context.report.add(kind, message, { place });
      return undefined;
    }
  }

  #decodeGameCube(entry: TplEntry & { data: Uint8Array }, slot: number): RgbaImage {
    const { width, height, data } = entry;
    const format = texelFormatOf(entry);
    if (!format) {
      const isPaletted = PALETTE_FORMATS.includes(entry.format & FORMAT_BITS);
      const fault = isPaletted ? 'needs a palette, for which this TPL has no place' : 'is unknown';
      throw new RelicmeshError(TPL.UNDECODABLE, `Format ${entry.format} ${fault}.`);
    }
    const size = levelSize(width, height, format);
    const shortage = `has ${data.length} of its ${plural(size, 'byte')}.`;
    if (data.length < size * LEAST_SHARE_STORED) throw new RelicmeshError(TPL.UNDECODABLE, `It ${shortage}`);
    if (data.length < size) this.context.report.add(TPL.TEXTURE_SHORT, `Texture ${slot} ${shortage}`);
    this.reserve(width, height);
    return decodeTexels(data, width, height, format);
  }
}
