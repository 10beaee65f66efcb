import { struct } from '../../../core/layout.js';
import { u16, u32 } from '../../../core/layout-values.js';

/** Amusement Vision's TPL, which is not Nintendo's. */
export interface TplDocument {
  /** `xbox` is Super Monkey Ball Deluxe's XTPL. */
  platform: 'gamecube' | 'xbox';
  /** Layers address textures by their place in this list. */
  entries: TplEntry[];
  /** The numbers of the entries in the order of their data, where that is not their own. */
  order?: number[];
  /** What follows the entry table, where that is not the usual padding. */
  gap?: Uint8Array;
}

export interface TplEntry {
  /** The GameCube's number for the texel format, in the low five bits. */
  format: number;
  width: number;
  height: number;
  /** The image and its mipmaps. */
  levels: number;
  /** The bytes 12 34, as a number in the file's byte order. */
  mark: number;
  /** All the levels as they are stored, up to the next texture. Null in an empty slot. */
  data: Uint8Array | null;
  /** In an XTPL this describes the data, and the fields above are left over from the GameCube. */
  xbox?: XboxHeader;
}

export interface XboxHeader {
  /** 0x0C is DXT1, 0x0E DXT3, and 0x1A intensity and alpha. */
  format: number;
  width: number;
  height: number;
  levels: number;
  /** 1 when the data is compressed. */
  packed: number;
  unpackedSize: number;
  /** 16 more than the compressed size; 0 when not compressed. */
  packedSize: number;
  unknown1c: number;
}

export const TPL_ENTRY = struct({
  format: u32,
  offset: u32,
  width: u16,
  height: u16,
  levels: u16,
  mark: u16,
});

export const XBOX_HEADER = struct<XboxHeader>({
  format: u32,
  width: u32,
  height: u32,
  levels: u32,
  packed: u32,
  unpackedSize: u32,
  packedSize: u32,
  unknown1c: u32,
});
