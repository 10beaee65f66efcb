// The GameCube's ways of packing one colour into a number. An unpacked colour is 0xAABBGGRR, as RGBA bytes read.
import { pack565 } from './color-block.js';

export type ColorFormat = 'i4' | 'i8' | 'ia4' | 'ia8' | 'rgb565' | 'rgb5a3' | 'rgba8';

export interface ColorPacking {
  unpack(texel: number): number;
  pack(red: number, green: number, blue: number, alpha: number): number;
}

const rgba = (red: number, green: number, blue: number, alpha: number): number =>
  red | (green << 8) | (blue << 16) | (alpha << 24);
const grey = (level: number, alpha: number): number => rgba(level, level, level, alpha);
const luma = (red: number, green: number, blue: number): number => (77 * red + 150 * green + 29 * blue + 128) >> 8;

const widen3 = (bits: number): number => ((bits & 7) * 0b1001001) >> 1;
const widen4 = (bits: number): number => (bits & 15) * 17;
const widen5 = (bits: number): number => ((bits & 31) * 0b100001) >> 2;
const widen6 = (bits: number): number => ((bits & 63) * 0b1000001) >> 4;
const narrow = (value: number, top: number): number => Math.round((value * top) / 255);

const OPAQUE_BIT = 0x8000;

function unpackRgb5a3(texel: number): number {
  if (texel & OPAQUE_BIT) return rgba(widen5(texel >> 10), widen5(texel >> 5), widen5(texel), 255);
  return rgba(widen4(texel >> 8), widen4(texel >> 4), widen4(texel), widen3(texel >> 12));
}

function packRgb5a3(red: number, green: number, blue: number, alpha: number): number {
  const opacity = narrow(alpha, 7);
  // The translucent form can be opaque too, and holds some colours that five bits miss.
  if (opacity < 7 || (red % 17 === 0 && green % 17 === 0 && blue % 17 === 0)) {
    return (opacity << 12) | (narrow(red, 15) << 8) | (narrow(green, 15) << 4) | narrow(blue, 15);
  }
  return OPAQUE_BIT | (narrow(red, 31) << 10) | (narrow(green, 31) << 5) | narrow(blue, 31);
}

export const COLOR_PACKINGS: Record<ColorFormat, ColorPacking> = {
  i4: {
    unpack: (texel) => grey(widen4(texel), widen4(texel)),
    pack: (red, green, blue) => narrow(luma(red, green, blue), 15),
  },
  i8: { unpack: (texel) => grey(texel, texel), pack: luma },
  ia4: {
    unpack: (texel) => grey(widen4(texel), widen4(texel >> 4)),
    pack: (red, green, blue, alpha) => (narrow(alpha, 15) << 4) | narrow(luma(red, green, blue), 15),
  },
  ia8: {
    unpack: (texel) => grey(texel & 255, texel >> 8),
    pack: (red, green, blue, alpha) => (alpha << 8) | luma(red, green, blue),
  },
  rgb565: { unpack: (texel) => rgba(widen5(texel >> 11), widen6(texel >> 5), widen5(texel), 255), pack: pack565 },
  rgb5a3: { unpack: unpackRgb5a3, pack: packRgb5a3 },
  rgba8: {
    unpack: (texel) => rgba((texel >> 16) & 255, (texel >> 8) & 255, texel & 255, texel >>> 24),
    pack: (red, green, blue, alpha) => (alpha << 24) | (red << 16) | (green << 8) | blue,
  },
};

/** Packs the RGBA pixel whose bytes start at `at`. */
export function packPixel({ pack }: ColorPacking, data: Uint8Array, at: number): number {
  return pack(data[at], data[at + 1], data[at + 2], data[at + 3]);
}
