// GameCube textures whose texels index a palette. A palette is held as RGBA bytes, four to an entry.
import { viewOf } from '../core/binary/bytes.js';
import { type IndexFormat, TEXEL_BITS } from './gamecube.js';
import { COLOR_PACKINGS, packPixel } from './gamecube-colors.js';
import { tile, untile, zeroPadded } from './gamecube-tiles.js';
import type { RgbaImage } from './rgba.js';

export type PaletteFormat = 'ia8' | 'rgb565' | 'rgb5a3';

const PALETTE_ENTRIES: Readonly<Record<IndexFormat, number>> = { c4: 16, c8: 256, c14x2: 16_384 };

/** Unpacks big-endian 16-bit entries. */
export function decodePalette(data: Uint8Array, format: PaletteFormat): Uint8Array {
  const view = viewOf(data);
  const { unpack } = COLOR_PACKINGS[format];
  return new Uint8Array(Int32Array.from({ length: data.length >> 1 }, (_, i) => unpack(view.getUint16(i * 2))).buffer);
}

export function encodePalette(palette: Uint8Array, format: PaletteFormat): Uint8Array {
  const data = new Uint8Array(palette.length / 2);
  const view = viewOf(data);
  for (let at = 0; at < palette.length; at += 4) view.setUint16(at / 2, packPixel(COLOR_PACKINGS[format], palette, at));
  return data;
}

/** Bytes that `data` or `palette` lack count as zeros. */
export function decodeIndexed(
  data: Uint8Array,
  width: number,
  height: number,
  format: IndexFormat,
  palette: Uint8Array,
): RgbaImage {
  const entries = PALETTE_ENTRIES[format];
  const colors = viewOf(zeroPadded(palette, entries * 4));
  const colorOf = (index: number): number => colors.getInt32((index % entries) * 4, true);
  return { width, height, data: untile(data, { width, height }, TEXEL_BITS[format], colorOf) };
}

/**
 * The texels, and a palette with all the format's entries. Undefined when the image has more colours than that
 * once they are rounded to `paletteFormat`: it is then better kept in a format without a palette.
 */
export function encodeIndexed(
  image: RgbaImage,
  format: IndexFormat,
  paletteFormat: PaletteFormat | 'rgba8',
): { texels: Uint8Array; palette: Uint8Array } | undefined {
  const packing = COLOR_PACKINGS[paletteFormat];
  const colors = new Int32Array(PALETTE_ENTRIES[format]);
  const indices = new Map<number, number>();
  for (let at = 0; at < image.data.length; at += 4) {
    const packed = packPixel(packing, image.data, at);
    if (indices.has(packed)) continue;
    if (indices.size === colors.length) return undefined;
    colors[indices.size] = packing.unpack(packed);
    indices.set(packed, indices.size);
  }
  const indexAt = (pixel: number): number => indices.get(packPixel(packing, image.data, pixel * 4)) ?? 0;
  return { texels: tile(image, TEXEL_BITS[format], indexAt), palette: new Uint8Array(colors.buffer) };
}
