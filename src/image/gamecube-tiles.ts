// The GameCube stores texels in tiles. Tiles run left to right and top to bottom, as do the texels in each.
import { alignUp } from '../core/binary/bytes.js';

export type TexelBits = 4 | 8 | 16 | 32;

interface Size {
  width: number;
  height: number;
}

const TILES: Record<TexelBits, Size> = {
  4: { width: 8, height: 8 },
  8: { width: 8, height: 4 },
  16: { width: 4, height: 4 },
  32: { width: 4, height: 4 },
};

// A tile of 32-bit texels holds all their high halves, then all their low halves.
const HALF_TILE = 32;
const highHalfOf = (texel: number): number => (texel >> 4) * 2 * HALF_TILE + (texel & 15) * 2;

const READERS: Record<TexelBits, (data: Uint8Array, texel: number) => number> = {
  4: (data, texel) => (texel & 1 ? data[texel >> 1] & 15 : data[texel >> 1] >> 4),
  8: (data, texel) => data[texel],
  16: (data, texel) => (data[texel * 2] << 8) | data[texel * 2 + 1],
  32: (data, texel) => {
    const at = highHalfOf(texel);
    return (data[at] << 24) | (data[at + 1] << 16) | (data[at + HALF_TILE] << 8) | data[at + HALF_TILE + 1];
  },
};

function writeHalf(data: Uint8Array, at: number, value: number): void {
  data[at] = value >> 8;
  data[at + 1] = value;
}

const WRITERS: Record<TexelBits, (data: Uint8Array, texel: number, value: number) => void> = {
  4: (data, texel, value) => {
    data[texel >> 1] |= texel & 1 ? value : value << 4;
  },
  8: (data, texel, value) => {
    data[texel] = value;
  },
  16: (data, texel, value) => writeHalf(data, texel * 2, value),
  32: (data, texel, value) => {
    writeHalf(data, highHalfOf(texel), value >> 16);
    writeHalf(data, highHalfOf(texel) + HALF_TILE, value);
  },
};

export function tiledSize({ width, height }: Size, bits: TexelBits): number {
  return (alignUp(width, TILES[bits].width) * alignUp(height, TILES[bits].height) * bits) / 8;
}

/** `data` itself if it has `size` bytes; else a copy that ends in zeros. */
export function zeroPadded(data: Uint8Array, size: number): Uint8Array {
  if (data.length >= size) return data;
  const whole = new Uint8Array(size);
  whole.set(data);
  return whole;
}

/** Calls `visit` with each pixel's number in rows and its number in tiles. */
function forEachTexel({ width, height }: Size, bits: TexelBits, visit: (pixel: number, texel: number) => void): void {
  const tile = TILES[bits];
  const tileRow = alignUp(width, tile.width) * tile.height;
  const inTile = tile.width - 1;
  for (let y = 0; y < height; y++) {
    const rowStart = Math.floor(y / tile.height) * tileRow + (y % tile.height) * tile.width;
    for (let x = 0; x < width; x++) visit(y * width + x, rowStart + (x & ~inTile) * tile.height + (x & inTile));
  }
}

/** The texels as RGBA rows, each through `colorOf`. Bytes that `data` lacks count as zeros. */
export function untile(data: Uint8Array, size: Size, bits: TexelBits, colorOf: (value: number) => number): Uint8Array {
  const whole = zeroPadded(data, tiledSize(size, bits));
  const pixels = new Int32Array(size.width * size.height);
  const read = READERS[bits];
  forEachTexel(size, bits, (pixel, texel) => {
    pixels[pixel] = colorOf(read(whole, texel));
  });
  return new Uint8Array(pixels.buffer);
}

/** Whole tiles, holding the value that `valueAt` gives for each pixel. */
export function tile(size: Size, bits: TexelBits, valueAt: (pixel: number) => number): Uint8Array {
  const data = new Uint8Array(tiledSize(size, bits));
  const write = WRITERS[bits];
  forEachTexel(size, bits, (pixel, texel) => write(data, texel, valueAt(pixel)));
  return data;
}
