import { inflate } from '#deflate';
import { ByteReader } from '../../core/binary/byte-reader.js';
import { concatBytes } from '../../core/binary/bytes.js';
import { sumOf } from '../../core/collections.js';
import type { Limits } from '../../core/limits.js';
import { decodeLatin1 } from '../../core/text/text.js';
import { IMAGE } from '../codes.js';
import { createPalette, paletteRowDecoder } from '../masked-pixels.js';
import { type AlphaUse, checkImageSize, classifyAlpha, createImage, type RgbaImage } from '../rgba.js';
import { FILTER, unfilterRow } from './filters.js';

const PALETTE_TYPE = 3;
const COLOR_TYPES: Record<number, { channels: number; depths: number[] } | undefined> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  3: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};
type Pass = [x: number, y: number, stepX: number, stepY: number];
const ADAM7: Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

type Chunks = Record<'IHDR' | 'PLTE' | 'tRNS' | 'IDAT', Uint8Array[]>;
type RowExpander = (row: Uint8Array, count: number, rgba: Uint8Array) => void;

function readChunks(reader: ByteReader): Chunks {
  const chunks: Chunks = { IHDR: [], PLTE: [], tRNS: [], IDAT: [] };
  reader.seek(8);
  for (;;) {
    const size = reader.u32();
    const type = decodeLatin1(reader.view(4));
    if (type === 'IEND') return chunks;
    const data = reader.view(size);
    if (Object.hasOwn(chunks, type)) chunks[type as keyof Chunks].push(data);
    reader.skip(4);
  }
}

function paletteExpander(depth: number, { PLTE: [colors = new Uint8Array()], tRNS: [alphas] }: Chunks): RowExpander {
  const palette = createPalette();
  for (let entry = 0; entry < 256 && entry * 3 + 2 < colors.length; entry++) {
    palette.set(colors.subarray(entry * 3, entry * 3 + 3), entry * 4);
    palette[entry * 4 + 3] = alphas?.[entry] ?? 255;
  }
  const decodeRow = paletteRowDecoder(depth, palette);
  return (row, count, rgba) => decodeRow(row, 0, count, rgba, 0);
}

function expandRgb(row: Uint8Array, count: number, rgba: Uint8Array): void {
  for (let at = 0, out = 0; out < count * 4; at += 3, out += 4) {
    rgba[out] = row[at];
    rgba[out + 1] = row[at + 1];
    rgba[out + 2] = row[at + 2];
    rgba[out + 3] = 255;
  }
}

function sampleExpander(depth: number, channels: number, { tRNS: [clearColor] }: Chunks): RowExpander {
  if (depth === 8 && channels === 4) return (row, _count, rgba) => rgba.set(row);
  if (depth === 8 && channels === 3 && !clearColor) return expandRgb;
  const top = 2 ** depth - 1;
  const sample = (row: Uint8Array, index: number): number => {
    if (depth >= 8) return depth === 8 ? row[index] : (row[2 * index] << 8) | row[2 * index + 1];
    return (row[(index * depth) >> 3] >> (8 - depth - ((index * depth) & 7))) & top;
  };
  return (row, count, rgba) => {
    for (let x = 0; x < count; x++) {
      let isClear = clearColor !== undefined;
      for (let channel = 0; channel < 3; channel++) {
        const source = channels < 3 ? 0 : channel;
        const value = sample(row, x * channels + source);
        rgba[x * 4 + channel] = (value * 255) / top + 0.5;
        isClear &&= value === ((clearColor[2 * source] << 8) | clearColor[2 * source + 1]);
      }
      const alpha = channels % 2 === 0 ? sample(row, (x + 1) * channels - 1) : isClear ? 0 : top;
      rgba[x * 4 + 3] = (alpha * 255) / top + 0.5;
    }
  };
}

/** A PNG with its rows unpacked, but still filtered. */
interface FilteredPng {
  width: number;
  height: number;
  depth: number;
  colorType: number;
  channels: number;
  chunks: Chunks;
  passes: { x: number; y: number; stepX: number; stepY: number; columns: number; rows: Uint8Array[] }[];
}

/** All that can be wrong with a PNG shows here. Each row starts with its filter. */
function unpack(bytes: Uint8Array, limits: Limits): FilteredPng {
  const file: ByteReader = new ByteReader(bytes, 'big');
  const chunks = readChunks(file);
  const header = new ByteReader(concatBytes(chunks.IHDR), 'big');
  const width = header.u32();
  const height = header.u32();
  const depth = header.u8();
  const colorType = header.u8();
  const isInterlaced = header.seek(12).u8() === 1;
  checkImageSize(width, height, limits);
  const layout = COLOR_TYPES[colorType];
  if (!layout?.depths.includes(depth)) file.fail(IMAGE.DAMAGED, `PNG has no ${depth}-bit colour type ${colorType}.`);
  const { channels } = layout;

  const grids = (isInterlaced ? ADAM7 : [[0, 0, 1, 1]]).map(([x, y, stepX, stepY]) => {
    const columns = Math.ceil((width - x) / stepX);
    const rowCount = columns > 0 ? Math.ceil((height - y) / stepY) : 0;
    return { x, y, stepX, stepY, columns, rowCount, rowSize: 1 + Math.ceil((columns * channels * depth) / 8) };
  });
  const size = sumOf(grids, ({ rowCount, rowSize }) => rowCount * rowSize);
  // Some encoders leave spare bytes after the last row, which browsers ignore.
  const data = new ByteReader(inflate(concatBytes(chunks.IDAT), { maxSize: size + 65_536 }));
  data.checkCount(size, 1, 'samples');
  const readRow = (rowSize: number): Uint8Array => {
    const row = data.view(rowSize);
    if (row[0] > FILTER.paeth) file.fail(IMAGE.DAMAGED, `PNG has no row filter ${row[0]}.`);
    return row;
  };
  const passes = grids.map((grid) => ({
    ...grid,
    rows: Array.from({ length: grid.rowCount }, () => readRow(grid.rowSize)),
  }));
  return { width, height, depth, colorType, channels, chunks, passes };
}

function pixelsOf({ width, height, depth, colorType, channels, chunks, passes }: FilteredPng): RgbaImage {
  const expand = colorType === PALETTE_TYPE ? paletteExpander(depth, chunks) : sampleExpander(depth, channels, chunks);
  const image = createImage(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const line = new Uint32Array(width);
  const lineBytes = new Uint8Array(line.buffer);
  for (const { x, y, stepX, stepY, columns, rows } of passes) {
    let above: Uint8Array = new Uint8Array(rows[0]?.length ?? 0);
    for (const [index, filtered] of rows.entries()) {
      const row = filtered.subarray(1);
      unfilterRow(filtered[0], row, above, Math.ceil((channels * depth) / 8));
      expand(row, columns, lineBytes);
      const start = (y + index * stepY) * width + x;
      if (stepX === 1) pixels.set(line, start);
      else for (let column = 0; column < columns; column++) pixels[start + column * stepX] = line[column];
      above = row;
    }
  }
  return image;
}

export function decodePng(bytes: Uint8Array, limits: Limits): RgbaImage {
  return pixelsOf(unpack(bytes, limits));
}

/** The pixels are worked out only if the file can hold alpha. */
export function examinePng(bytes: Uint8Array, limits: Limits): { width: number; height: number; alpha: AlphaUse } {
  const png = unpack(bytes, limits);
  const mayHaveAlpha = png.channels % 2 === 0 || png.chunks.tRNS.length > 0;
  return { width: png.width, height: png.height, alpha: mayHaveAlpha ? classifyAlpha(pixelsOf(png)) : 'opaque' };
}
