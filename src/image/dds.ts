import { ByteReader } from '../core/binary/byte-reader.js';
import { ByteWriter } from '../core/binary/byte-writer.js';
import { quote } from '../core/diagnostics.js';
import type { Limits } from '../core/limits.js';
import { decodeLatin1 } from '../core/text/text.js';
import { IMAGE } from './codes.js';
import { type DxtFormat, decodeDxt, dxtSize, encodeDxt } from './dxt.js';
import { type ChannelMasks, MASKS_BGR, MASKS_BGRA, maskedRowDecoder, paletteRowDecoder } from './masked-pixels.js';
import { mipmapsOf } from './resize.js';
import { checkImageSize, createImage, fillUnusedAlpha, type RgbaImage } from './rgba.js';

const HEADER_END = 128;
const DX10_HEADER_END = 148;
const PIXEL_FLAG = { alpha: 0x3, fourCC: 0x4, palette: 0x20, yuv: 0x200, luminance: 0x20000, signed: 0xc0000 };
// Capabilities, height, width, pixel format, mipmap count and linear size are set.
const WRITTEN_FIELDS = 0xa1007;
// A texture with mipmaps.
const WRITTEN_CAPS = 0x401008;

type Layout = DxtFormat | { bits: number; masks: ChannelMasks | 'palette' };

const GREY: Layout = { bits: 8, masks: [0xff, 0xff, 0xff, 0] };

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
  [[23, 24], { bits: 32, masks: [0x3ff, 0xffc00, 0x3ff00000, 0xc0000000] }],
  [[60, 61], GREY],
  [[85], { bits: 16, masks: [0xf800, 0x7e0, 0x1f, 0] }],
  [[86], { bits: 16, masks: [0x7c00, 0x3e0, 0x1f, 0x8000] }],
  [[115], { bits: 16, masks: [0xf00, 0xf0, 0xf, 0xf000] }],
];
/** Each by its DXGI formats and its four-character codes, some of which are Direct3D 9's numbers. */
const UNDECODED: [name: string, ids: (number | string)[]][] = [
  ['BC4', [79, 80, 81, 'ATI1', 'BC4U', 'BC4S']],
  ['BC5', [82, 83, 84, 'ATI2', 'BC5U', 'BC5S']],
  ['BC6H', [94, 95, 96]],
  ['BC7', [97, 98, 99]],
  ['floating-point', [2, 6, 10, 16, 26, 34, 41, 54, ...[...'opqrst'].map((number) => `${number}\0\0\0`)]],
  ['64-bit', [11, '$\0\0\0']],
];

function refuse(reader: ByteReader, id: number | string): never {
  const unnamed = typeof id === 'number' ? `DXGI format ${id}` : quote(id);
  const name = UNDECODED.find(([, ids]) => ids.includes(id))?.[0] ?? unnamed;
  return reader.fail(IMAGE.UNSUPPORTED, `It is a DDS of the kind ${name}, which relicmesh does not decode.`);
}

/** Some writers leave the masks out, or give ones that lie outside the pixel. */
function luminanceMasks(bits: number, grey: number, alpha: number): ChannelMasks {
  const isSound = grey > 0 && grey < 2 ** bits && alpha < 2 ** bits;
  if (isSound) return [grey, grey, grey, alpha];
  return [0xff, 0xff, 0xff, bits === 16 ? 0xff00 : 0];
}

/** Leaves the reader at the first pixel, or at the palette. */
function readLayout(reader: ByteReader, pixelCount: number): Layout {
  const flags = reader.seek(80).u32();
  const fourCC = decodeLatin1(reader.view(4));
  const bits = reader.u32();
  const [red, green, blue, alpha] = reader.u32s(4);
  reader.seek(HEADER_END);
  if (flags & PIXEL_FLAG.fourCC) {
    if (fourCC !== 'DX10') return FOUR_CC_LAYOUTS.get(fourCC) ?? refuse(reader, fourCC);
    const format = reader.u32();
    reader.seek(DX10_HEADER_END);
    const layout = DXGI_LAYOUTS.find(([formats]) => formats.includes(format))?.[1];
    return layout ?? refuse(reader, format);
  }
  if (![8, 16, 24, 32].includes(bits)) reader.fail(IMAGE.UNSUPPORTED, `The DDS has ${bits} bits a pixel.`);
  if (flags & (PIXEL_FLAG.yuv | PIXEL_FLAG.signed)) {
    reader.fail(IMAGE.UNSUPPORTED, 'It is a DDS of YUV or signed bump values, which relicmesh does not decode.');
  }
  if (flags & PIXEL_FLAG.palette) return { bits: 8, masks: 'palette' };
  const alphaMask = flags & PIXEL_FLAG.alpha ? alpha : 0;
  // Pillow 9.4 writes grey pixels under the header of colour ones.
  const isMislabelled = flags & PIXEL_FLAG.luminance && bits > 16 && reader.remaining === pixelCount * (bits / 8 - 2);
  if (isMislabelled) return bits === 24 ? GREY : { bits: 16, masks: luminanceMasks(16, 0, 0) };
  const isGrey = flags & PIXEL_FLAG.luminance || (red !== 0 && green === 0 && blue === 0);
  if (isGrey) return { bits, masks: luminanceMasks(bits, red, alphaMask) };
  const masks: ChannelMasks = [red, green, blue, alphaMask < 2 ** bits ? alphaMask : 0];
  if (masks.every((mask) => mask === 0) || masks.some((mask) => mask >= 2 ** bits)) {
    reader.fail(IMAGE.DAMAGED, `The DDS's channel masks do not fit its ${bits} bits a pixel.`);
  }
  return { bits, masks };
}

/** Decodes the largest level; of a cube map, the first face. */
export function decodeDds(bytes: Uint8Array, limits: Limits): RgbaImage {
  const reader = new ByteReader(bytes);
  const height = reader.seek(12).u32();
  const width = reader.u32();
  checkImageSize(width, height, limits);
  const layout = readLayout(reader, width * height);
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
