import { ByteReader } from '../core/byte-reader.js';
import { ByteWriter } from '../core/byte-writer.js';
import { quote } from '../core/diagnostics.js';
import type { Limits } from '../core/limits.js';
import { decodeLatin1 } from '../core/text.js';
import { IMAGE } from './codes.js';
import { type DxtFormat, decodeDxt, dxtSize, encodeDxt } from './dxt.js';
import { type ChannelMasks, MASKS_BGR, MASKS_BGRA, maskedRowDecoder, paletteRowDecoder } from './masked-pixels.js';
import { mipmapsOf } from './resize.js';
import { checkImageSize, createImage, fillUnusedAlpha, type RgbaImage } from './rgba.js';

const HEADER_END = 128;
const DX10_HEADER_END = 148;
const PIXEL_FLAG = { alpha: 0x3, fourCC: 0x4, palette: 0x20, luminance: 0x20000 };
// Capabilities, height, width, pixel format, mipmap count and linear size are set.
const WRITTEN_FIELDS = 0xa1007;
// A texture with mipmaps.
const WRITTEN_CAPS = 0x401008;

type Layout = DxtFormat | { bits: number; masks: ChannelMasks | 'palette' };

// DXT2 and DXT4 are DXT3 and DXT5 with the colour already multiplied by alpha.
const FOUR_CC_LAYOUTS = new Map<string, Layout>([
  ['DXT1', 'DXT1'],
  ['DXT2', 'DXT3'],
  ['DXT3', 'DXT3'],
  ['DXT4', 'DXT5'],
  ['DXT5', 'DXT5'],
]);
const DXGI_LAYOUTS: [formats: number[], layout: Layout][] = [
  [[70, 71, 72], 'DXT1'],
  [[73, 74, 75], 'DXT3'],
  [[76, 77, 78], 'DXT5'],
  [[27, 28, 29], { bits: 32, masks: [0xff, 0xff00, 0xff0000, 0xff000000] }],
  [[87, 90, 91], { bits: 32, masks: MASKS_BGRA }],
  [[88, 92, 93], { bits: 32, masks: MASKS_BGR }],
];

/** Leaves the reader at the first pixel, or at the palette. */
function readLayout(reader: ByteReader): Layout {
  const flags = reader.seek(80).u32();
  const fourCC = decodeLatin1(reader.view(4));
  const bits = reader.u32();
  const [red, green, blue, alpha] = reader.u32s(4);
  reader.seek(HEADER_END);
  if (flags & PIXEL_FLAG.fourCC) {
    if (fourCC !== 'DX10') {
      return FOUR_CC_LAYOUTS.get(fourCC) ?? reader.fail(IMAGE.UNSUPPORTED, `The DDS is of kind ${quote(fourCC)}.`);
    }
    const format = reader.u32();
    reader.seek(DX10_HEADER_END);
    const layout = DXGI_LAYOUTS.find(([formats]) => formats.includes(format))?.[1];
    return layout ?? reader.fail(IMAGE.UNSUPPORTED, `The DDS has DXGI format ${format}.`);
  }
  if (![8, 16, 24, 32].includes(bits)) reader.fail(IMAGE.UNSUPPORTED, `The DDS has ${bits} bits a pixel.`);
  if (flags & PIXEL_FLAG.palette) return { bits: 8, masks: 'palette' };
  const alphaMask = flags & PIXEL_FLAG.alpha ? alpha : 0;
  return { bits, masks: flags & PIXEL_FLAG.luminance ? [red, red, red, alphaMask] : [red, green, blue, alphaMask] };
}

/** Decodes the largest level; of a cube map, the first face. */
export function decodeDds(bytes: Uint8Array, limits: Limits): RgbaImage {
  const reader = new ByteReader(bytes);
  const height = reader.seek(12).u32();
  const width = reader.u32();
  checkImageSize(width, height, limits);
  const layout = readLayout(reader);
  if (typeof layout === 'string') return decodeDxt(reader.view(dxtSize(width, height, layout)), width, height, layout);
  const { bits, masks } = layout;
  const decode = masks === 'palette' ? paletteRowDecoder(8, reader.view(1024)) : maskedRowDecoder(bits / 8, masks);
  const pixels = reader.view((width * height * bits) / 8);
  const image = createImage(width, height);
  decode(pixels, 0, width * height, image.data, 0);
  return fillUnusedAlpha(image);
}

/** DXT1 has only opaque pixels and clear black ones. */
function fitsDxt1({ data }: RgbaImage): boolean {
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] !== 255 && (data[at] | data[at + 1] | data[at + 2] | data[at + 3]) !== 0) return false;
  }
  return true;
}

/** DXT1 where alpha is all or nothing, else DXT5, with every mipmap. */
export function encodeDds(image: RgbaImage): Uint8Array {
  const format = fitsDxt1(image) ? 'DXT1' : 'DXT5';
  const levels = mipmapsOf(image).map((level) => encodeDxt(level, format));
  const writer = new ByteWriter().ascii('DDS ');
  writer.array(Uint32Array.of(124, WRITTEN_FIELDS, image.height, image.width, levels[0].length, 0, levels.length));
  writer.reserve(44);
  writer.u32(32).u32(PIXEL_FLAG.fourCC).ascii(format).reserve(20);
  writer.u32(WRITTEN_CAPS).reserve(16);
  for (const level of levels) writer.bytes(level);
  return writer.finish();
}
