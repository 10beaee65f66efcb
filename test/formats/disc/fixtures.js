// Disc images, spelt out from their layouts.
import { deflateSync } from 'node:zlib';

const words = (...values) =>
  Buffer.concat(values.map((value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex')));
const littleWords = (...values) => words(...values).swap32();
const plain = (buffer) => new Uint8Array(buffer);
const padded = (bytes, multiple) => Buffer.concat([bytes], Math.ceil(bytes.length / multiple) * multiple);
const blocksOf = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    Buffer.from(bytes.subarray(i * size, (i + 1) * size)),
  );

export const PROGRAM_OFFSET = 0x2500;
export const TABLE_OFFSET = 0x2700;

/** `files` are by path, folder by folder, with one byte to a character. A path that ends in "/" is an empty folder. */
export function isoOf(files, { start = 0x3000, alignment = 4 } = {}) {
  const rows = [{ path: '', words: [1 << 24, 0, 0] }];
  const data = [];
  let names = '';
  let end = start;
  for (const [path, content] of Object.entries(files)) {
    let parent = 0;
    for (const { 0: part, index } of path.matchAll(/[^/]+\/?/g)) {
      const own = path.slice(0, index + part.length);
      if (!rows.some((row) => row.path === own)) {
        const fields = part.endsWith('/') ? [(1 << 24) + names.length, parent, 0] : [names.length, end, content.length];
        rows.push({ path: own, words: fields });
        names += `${part.replace('/', '')}\0`;
      }
      parent = rows.findIndex((row) => row.path === own);
    }
    if (!content) continue;
    data.push(padded(Buffer.from(content), alignment));
    end += data.at(-1).length;
  }
  for (const row of rows.filter(({ path }) => /(^|\/)$/.test(path)))
    row.words[2] = rows.findLastIndex(({ path }) => path.startsWith(row.path)) + 1;
  const table = Buffer.concat([words(...rows.flatMap((row) => row.words)), Buffer.from(names, 'latin1')]);
  const head = Buffer.alloc(start);
  head.write('GTSTXX');
  head.writeUInt32BE(0xc2339f3d, 0x1c);
  head.write('Test disc', 0x20);
  words(PROGRAM_OFFSET, TABLE_OFFSET, table.length, table.length, 0x803f_ff00).copy(head, 0x420);
  head.writeUInt32BE(0x40, 0x2440 + 0x14);
  head.writeUInt32BE(0x100, PROGRAM_OFFSET);
  head.writeUInt32BE(0x20, PROGRAM_OFFSET + 0x90);
  head.fill(7, PROGRAM_OFFSET + 0x100, PROGRAM_OFFSET + 0x120);
  table.copy(head, TABLE_OFFSET);
  return plain(Buffer.concat([head, ...data]));
}

/** Each entry of an image's file table by its path: a file's offset and bytes, or null for a folder. */
export function entriesOfIso(bytes) {
  const image = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const table = image.subarray(image.readUInt32BE(0x424)).subarray(0, image.readUInt32BE(0x428));
  const count = table.readUInt32BE(8);
  const entries = {};
  const visit = (first, end, folder) => {
    for (let i = first; i < end; i++) {
      const [offset, size] = [table.readUInt32BE(12 * i + 4), table.readUInt32BE(12 * i + 8)];
      const nameAt = 12 * count + table.readUIntBE(12 * i + 1, 3);
      const path = folder + table.toString('latin1', nameAt, table.indexOf(0, nameAt));
      entries[path] = table[12 * i] ? null : { offset, bytes: plain(image.subarray(offset, offset + size)) };
      if (!table[12 * i]) continue;
      if (offset !== first - 1) throw new Error(`${path} names the wrong parent.`);
      visit(i + 1, size, `${path}/`);
      i = size - 1;
    }
  };
  visit(1, count, '');
  return entries;
}

export function cisoOf(iso, blockSize) {
  const blocks = blocksOf(padded(iso, blockSize), blockSize);
  const map = Buffer.from(blocks.map((block) => Number(block.some(Boolean))));
  const header = Buffer.concat([Buffer.from('CISO'), littleWords(blockSize), map], 0x8000);
  return plain(Buffer.concat([header, ...blocks.filter((_, i) => map[i])]));
}

/** A zlib stream ends in the Adler-32 sum of its content. */
const adler32 = (bytes) => deflateSync(bytes).subarray(-4).readUInt32BE();

/** The last block is stored as it is. */
export function gczOf(iso, blockSize) {
  const blocks = blocksOf(padded(iso, blockSize), blockSize).map((block, i, all) =>
    all[i + 1] ? deflateSync(block) : block,
  );
  const offsets = blocks.flatMap((_, i) => [Buffer.concat(blocks.slice(0, i)).length, blocks[i + 1] ? 0 : 2 ** 31]);
  const data = Buffer.concat(blocks);
  const header = [0xb10bc001, 0, data.length, 0, iso.length, 0, blockSize, blocks.length];
  return plain(Buffer.concat([littleWords(...header, ...offsets, ...blocks.map(adler32)), data]));
}

/** One uncompressed block, in a frame that asks for a window of 1 GiB. */
const zstdFrame = (bytes) =>
  Buffer.concat([Buffer.from('28b52ffd00a0', 'hex'), littleWords(bytes.length * 8 + 1).subarray(0, 3), bytes]);

export const SEED = Array.from({ length: 17 }, (_, i) => Math.imul(i + 1, 0x9e3779b1) >>> 0);

/** The junk that SEED gives for a range of the disc, word by word from its recurrence. */
export function junkAt(offset, length) {
  const w = [...SEED];
  const bytes = [];
  for (let i = 17; bytes.length < (offset % 0x8000) + length; i++) {
    w[i] = i < 521 ? (w[i - 17] << 23) ^ (w[i - 16] >>> 9) ^ w[i - 1] : w[i - 521] ^ w[i - 32];
    if (i >= 2084) bytes.push(w[i] >>> 24, w[i] >>> 18, w[i] >>> 8, w[i]);
  }
  return Uint8Array.from(bytes.slice(offset % 0x8000).slice(0, length));
}

/** The last `junk` bytes of the image, which must lie in one group, are stored as SEED. */
export function rvzOf(iso, { method = 5, junk = 4 } = {}) {
  const pack = method === 5 ? zstdFrame : (bytes) => bytes;
  const parts = [Buffer.alloc(0x124)];
  const append = (bytes) => {
    const offset = Buffer.concat(parts).length;
    parts.push(padded(bytes, 4));
    return offset;
  };
  const groups = blocksOf(iso, 0x8000).map((block, i, all) => {
    const isLast = !all[i + 1];
    if (!isLast && !block.some(Boolean)) return words(0, 0, 0);
    if (i === 0) block.fill(0, 0, 0x80);
    const literal = block.subarray(0, block.length - junk);
    const content = isLast ? Buffer.concat([words(literal.length), literal, words(2 ** 31 + junk, ...SEED)]) : block;
    const stored = pack(content);
    return words(append(stored) / 4, stored.length + (method ? 2 ** 31 : 0), isLast ? content.length : 0);
  });
  const [ranges, table] = [words(0, 0x80, 0, iso.length - 0x80, 0, groups.length), Buffer.concat(groups)].map(pack);
  const tables = words(1, 0, append(ranges), ranges.length, groups.length, 0, append(table), table.length);
  const file = Buffer.concat(parts);
  file.write('RVZ\x01');
  words(0x0100_0000, 0x0003_0000, 0xdc).copy(file, 4);
  words(0, iso.length, 0, file.length).copy(file, 0x24);
  words(1, method, 5, 0x8000).copy(file, 0x48);
  file.set(iso.subarray(0, 0x80), 0x58);
  tables.copy(file, 0xfc);
  return plain(file);
}
