// Images, sounds and texts.

import type { ValueOf } from '../../../../core/binary/layout.js';
import { repeated, struct, varying } from '../../../../core/binary/layout.js';
import { byteList, bytes, i16, u8, u32 } from '../../../../core/binary/layout-values.js';
import { sumOf } from '../../../../core/collections.js';
import { decodeLatin1 } from '../../../../core/text/text.js';

export const BITMAP_FORMATS = {
  c4: 1,
  c8: 2,
  oldRgb5a3: 7,
  rgb565: 8,
  rgb5a3: 10,
  rgba8: 12,
  rgb24: 13,
  cmpr: 14,
} as const;
export const PALETTE_FORMATS = { rgb5a3: 1, rgb565: 2, rgba8: 3 } as const;
export const ALPHA_LEVELS = { opaque: 0, cutout: 1, blended: 2 } as const;
export const BILINEAR_FILTER = 4;

const BITS_BY_FORMAT: Record<number, number | undefined> = {
  1: 4,
  2: 8,
  7: 16,
  8: 16,
  10: 16,
  11: 16,
  12: 32,
  13: 24,
  14: 4,
};
const PALETTE_ENTRIES_BY_FORMAT: Record<number, number | undefined> = { 1: 16, 2: 256 };
// Entries of 16 bits fill the first half, and the second is junk.
const PALETTE_ENTRY_SIZE = 4;
const TRAILER_SIZE = 2892;

interface BitmapShape {
  width: number;
  height: number;
  packedSize: number;
  format: number;
  mipCount: number;
}

/** Not rounded up to whole tiles. */
function computedPixelSize({ width, height, format }: BitmapShape): number {
  return Math.floor((width * height * (BITS_BY_FORMAT[format] ?? 0)) / 8);
}

function mipLevelsSize(bitmap: BitmapShape): number {
  const sizeOf = (index: number): number => Math.max(1, Math.floor(computedPixelSize(bitmap) / 4 ** (index + 1)));
  return sumOf(new Array(bitmap.mipCount).keys(), sizeOf);
}

export type Bitmap = ValueOf<typeof BITMAP>;
export const BITMAP = struct({
  width: u32,
  height: u32,
  /** The size of the pixels; 0 when it follows from the format. */
  packedSize: u32,
  /** 1 and 2 indexed, 8 RGB565, 7 and 10 RGB5A3, 12 RGBA8, 13 24-bit rows, 14 CMPR. */
  format: u8,
  flags: u8,
  /** 1 RGB5A3, 2 RGB565, 3 RGBA bytes. */
  paletteFormat: u8,
  /** 0 opaque, 1 cut out, 2 blended. */
  alphaLevel: u8,
  mipCount: u8,
  filterFlags: u8,
  pixels: varying((bitmap: BitmapShape) => bytes(bitmap.packedSize || computedPixelSize(bitmap))),
  palette: varying(({ format }: BitmapShape) => bytes((PALETTE_ENTRIES_BY_FORMAT[format] ?? 0) * PALETTE_ENTRY_SIZE)),
  mipLevels: varying((bitmap: BitmapShape) => bytes(mipLevelsSize(bitmap))),
  hasTrailer: u32,
  trailer: varying(({ hasTrailer }: { hasTrailer: number }) => bytes(hasTrailer ? TRAILER_SIZE : 0)),
});

/** Mono GameCube DSP ADPCM. */
export type Sound = ValueOf<typeof SOUND>;
export const SOUND = struct({
  /** 2 probably means that it loops. */
  flags: u8,
  flagsJunk: bytes(3),
  sampleRate: u32,
  rateJunk: u32,
  dataSize: u32,
  unknown: u32,
  loopNibble: u32,
  /** The length, with the two nibbles that head each frame. */
  nibbles: u32,
  firstNibble: u32,
  /** The sample rate over 48,000, in 65,536ths. */
  rateRatio: u32,
  zeros: bytes(10),
  /** Eight pairs. */
  coefficients: repeated(i16, 16),
  /** The gain, the first frame's header, the history and the state at the loop. */
  state: repeated(i16, 7),
  frames: varying(({ dataSize }: { dataSize: number }) => bytes(dataSize)),
});

/** Text, or Python bytecode. */
export type Text = ValueOf<typeof TEXT>;
export const TEXT = struct({ content: byteList(1) });

export function textOf({ content }: Text): string {
  return decodeLatin1(content);
}
