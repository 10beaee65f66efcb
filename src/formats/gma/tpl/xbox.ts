// The textures of Super Monkey Ball Deluxe: DXT, or intensity and alpha in Morton order; either may be compressed.
import { concatBytes } from '../../../core/bytes.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { type DxtFormat, decodeDxt, dxtSize, encodeDxt } from '../../../image/dxt.js';
import { COLOR_PACKINGS, packPixel } from '../../../image/gamecube-colors.js';
import { createImage, type RgbaImage } from '../../../image/rgba.js';
import { TPL } from '../codes.js';
import { paddingAfter } from '../sections.js';
import { LZ_BEST_RATIO } from '../sniff.js';
import type { TplEntry, XboxHeader } from './types.js';

const DXT1 = 0x0c;
const INTENSITY_ALPHA = 0x1a;
const DXT_FORMATS: ReadonlyMap<number, DxtFormat> = new Map([
  [DXT1, 'DXT1'],
  [0x0e, 'DXT3'],
]);

const undecodable = (message: string): RelicmeshError => new RelicmeshError(TPL.UNDECODABLE, message);

export function xboxFormatName({ format }: XboxHeader): string | undefined {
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
  const [columns, rows] = [new Uint32Array(width), new Uint32Array(height)];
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

export function decodeXbox(header: XboxHeader, stored: Uint8Array): RgbaImage {
  const { format, width, height } = header;
  const dxt = DXT_FORMATS.get(format);
  if (!xboxFormatName(header)) throw undecodable(`The Xbox format 0x${format.toString(16)} is unknown.`);
  const data = unpackXbox(header, stored);
  const size = dxt ? dxtSize(width, height, dxt) : width * height * 2;
  if (data.length < size) throw undecodable(`It has ${data.length} of its ${size} bytes.`);
  if (dxt) return decodeDxt(data, width, height, dxt);
  const image = createImage(width, height);
  const [pixels, texelOf] = [new Int32Array(image.data.buffer), mortonOrder(image)];
  for (let pixel = 0; pixel < pixels.length; pixel++) {
    const at = texelOf(pixel) * 2;
    pixels[pixel] = COLOR_PACKINGS.ia8.unpack(data[at] | (data[at + 1] << 8));
  }
  return image;
}

function encodeIntensityAlpha(image: RgbaImage): Uint8Array {
  const [texels, texelOf] = [new Uint16Array(image.width * image.height), mortonOrder(image)];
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
