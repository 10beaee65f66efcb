// The texels of a TPL. Those of Deluxe are DXT, or intensity and alpha in Morton order; either may be compressed.
import { concatBytes } from '../../../core/binary/bytes.js';
import type { Context } from '../../../core/context.js';
import { type DiagnosticKind, plural, RelicmeshError } from '../../../core/diagnostics.js';
import { type DxtFormat, decodeDxt, dxtSize, encodeDxt } from '../../../image/dxt.js';
import { decodeTexels, levelSize, type TexelFormat } from '../../../image/gamecube.js';
import { COLOR_PACKINGS, packPixel } from '../../../image/gamecube-colors.js';
import { checkImageSize, createImage, type RgbaImage } from '../../../image/rgba.js';
import { TPL } from '../codes.js';
import { paddingAfter } from './sections.js';
import { LZ_BEST_RATIO } from './sniff.js';
import type { TplDocument, TplEntry, XboxHeader } from './tpl.js';

const DXT1 = 0x0c;
const INTENSITY_ALPHA = 0x1a;
const DXT_FORMATS: ReadonlyMap<number, DxtFormat> = new Map([
  [DXT1, 'DXT1'],
  [0x0e, 'DXT3'],
]);

const undecodable = (message: string): RelicmeshError => new RelicmeshError(TPL.UNDECODABLE, message);

function xboxFormatName({ format }: XboxHeader): string | undefined {
  return format === INTENSITY_ALPHA ? 'ia8' : DXT_FORMATS.get(format)?.toLowerCase();
}

/** All the levels of a texture, uncompressed. Flags are used from the top bit down. */
export function unpackXbox({ packed, unpackedSize }: XboxHeader, data: Uint8Array): Uint8Array {
  if (!packed) return data.subarray(0, unpackedSize);
  if (unpackedSize > data.length * LZ_BEST_RATIO)
    throw undecodable(`${data.length} bytes cannot unpack to ${unpackedSize}.`);
  const output = new Uint8Array(unpackedSize);
  for (let at = 1, out = 0, flags = data[0], bit = 7; out < unpackedSize; bit = (bit + 7) & 7) {
    const isMatch = (flags >> bit) & 1;
    // The next flags come before the data of this byte's last item.
    if (bit === 0) flags = data[at++];
    if (at + isMatch >= data.length) throw undecodable('The compressed texels end too soon.');
    if (!isMatch) {
      output[out++] = data[at++];
      continue;
    }
    const distance = (data[at] >> 4) + (data[at + 1] << 4) + 1;
    if (distance > out) throw undecodable('The compressed texels refer to a place before their start.');
    for (const end = Math.min(unpackedSize, out + (data[at] & 15) + 3); out < end; out++)
      output[out] = output[out - distance];
    at += 2;
  }
  return output;
}

/** A texel's number interleaves the bits of x and y, for as long as both have bits left. */
function mortonOrder({ width, height }: RgbaImage): (pixel: number) => number {
  const columns = new Uint32Array(width);
  const rows = new Uint32Array(height);
  let place = 1;
  for (let bit = 1; bit < Math.max(width, height); bit *= 2) {
    for (const side of [columns, rows]) {
      if (bit >= side.length) continue;
      for (let i = 0; i < side.length; i++) if (i & bit) side[i] |= place;
      place *= 2;
    }
  }
  return (pixel) => columns[pixel % width] | rows[Math.floor(pixel / width)];
}

function decodeXbox(header: XboxHeader, stored: Uint8Array): RgbaImage {
  const { format, width, height } = header;
  const dxt = DXT_FORMATS.get(format);
  if (!xboxFormatName(header)) throw undecodable(`The Xbox format 0x${format.toString(16)} is unknown.`);
  const data = unpackXbox(header, stored);
  const size = dxt ? dxtSize(width, height, dxt) : width * height * 2;
  if (data.length < size) throw undecodable(`It has ${data.length} of its ${size} bytes.`);
  if (dxt) return decodeDxt(data, width, height, dxt);
  const image = createImage(width, height);
  const pixels = new Int32Array(image.data.buffer);
  const texelOf = mortonOrder(image);
  for (let pixel = 0; pixel < pixels.length; pixel++) {
    const at = texelOf(pixel) * 2;
    pixels[pixel] = COLOR_PACKINGS.ia8.unpack(data[at] | (data[at + 1] << 8));
  }
  return image;
}

function encodeIntensityAlpha(image: RgbaImage): Uint8Array {
  const texels = new Uint16Array(image.width * image.height);
  const texelOf = mortonOrder(image);
  for (let pixel = 0; pixel < texels.length; pixel++)
    texels[texelOf(pixel)] = packPixel(COLOR_PACKINGS.ia8, image.data, pixel * 4);
  return new Uint8Array(texels.buffer);
}

/** Uncompressed, as some of the game's own are. The sides must be powers of two. */
export function encodeXbox(mipmaps: RgbaImage[], isGrey: boolean): Pick<TplEntry, 'data' | 'xbox'> {
  // The game's own chains stop at eight texels.
  const levels = mipmaps.filter(({ width, height }, level) => level === 0 || Math.min(width, height) >= 8);
  const texels = concatBytes(levels.map((level) => (isGrey ? encodeIntensityAlpha(level) : encodeDxt(level, 'DXT1'))));
  const { width, height } = levels[0];
  const sizes = { packed: 0, unpackedSize: texels.length, packedSize: 0 };
  return {
    data: concatBytes([texels, new Uint8Array(paddingAfter(texels.length))]),
    xbox: { format: isGrey ? INTENSITY_ALPHA : DXT1, width, height, levels: levels.length, ...sizes, unknown1c: 0 },
  };
}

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

const TEXEL_FORMATS = Object.keys(FORMAT_NUMBERS).filter(isTexelFormat);

export function texelFormatOf({ format }: TplEntry): TexelFormat | undefined {
  return TEXEL_FORMATS.find((name) => FORMAT_NUMBERS[name] === (format & FORMAT_BITS));
}

type FilledEntry = TplEntry & { data: Uint8Array };

export function isFilled(entry: TplEntry | undefined): entry is FilledEntry {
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
  decode(slot: number, kind?: DiagnosticKind): RgbaImage | undefined {
    return this.decodeWith(slot, (make) => make(), kind);
  }

  /** As `decode`. The texture is checked and counted, and `take` is given the function that makes its pixels. */
  decodeWith<Result>(
    slot: number,
    take: (make: () => RgbaImage, entry: FilledEntry) => Result,
    kind: DiagnosticKind = TPL.TEXTURE_SKIPPED,
  ): Result | undefined {
    const entry = this.document.entries[slot];
    if (!isFilled(entry)) return undefined;
    try {
      const { xbox, data } = entry;
      if (xbox) this.reserve(xbox.width, xbox.height);
      return take(xbox ? () => decodeXbox(xbox, data) : this.#checkGameCube(entry, slot), entry);
    } catch (error) {
      if (!(error instanceof RelicmeshError) || error.code !== TPL.UNDECODABLE.code) throw error;
      const message = `Texture ${slot}: ${error.message}`;
      const place = { field: `entries[${slot}]` };
      if (kind.severity === 'error') throw new RelicmeshError(kind, message, place);
      this.context.report.add(kind, message, { place });
      return undefined;
    }
  }

  #checkGameCube(entry: FilledEntry, slot: number): () => RgbaImage {
    const { width, height, data } = entry;
    const format = texelFormatOf(entry);
    if (!format) {
      const isPaletted = PALETTE_FORMATS.includes(entry.format & FORMAT_BITS);
      const fault = isPaletted ? 'needs a palette, for which this TPL has no place' : 'is unknown';
      throw undecodable(`Format ${entry.format} ${fault}.`);
    }
    const size = levelSize(width, height, format);
    if (data.length < size) {
      const shortage = `has ${data.length} of its ${plural(size, 'byte')}.`;
      if (data.length < size * LEAST_SHARE_STORED) throw undecodable(`It ${shortage}`);
      this.context.report.add(TPL.TEXTURE_SHORT, `Texture ${slot} ${shortage}`);
    }
    this.reserve(width, height);
    return () => decodeTexels(data, width, height, format);
  }
}
