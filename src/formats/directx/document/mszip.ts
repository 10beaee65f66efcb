// MSZip: raw deflate in blocks of 32 KiB, each with the output before it as its dictionary.
import { deflate, inflate } from '#deflate';
import { ByteReader } from '../../../core/binary/byte-reader.js';
import type { ByteWriter } from '../../../core/binary/byte-writer.js';
import { inflateError } from '../../../core/binary/deflate-types.js';
import { CORE } from '../../../core/codes.js';
import { checkSize, type Limits } from '../../../core/limits.js';

const BLOCK_SIZE = 32_768;
const SIGNATURE = 0x4b43;
const HEADER_SIZE = 16;
// Deflate cannot do better than 1,032 to 1.
const BEST_RATIO = 1032;

function dictionaryBefore(output: Uint8Array, start: number, at: number): Uint8Array | undefined {
  return at > start ? output.subarray(Math.max(start, at - BLOCK_SIZE), at) : undefined;
}

/** The file with its body unpacked, so that places in it count from the same start. */
export function unpackMszip(file: Uint8Array, bodyStart: number, limits: Limits): Uint8Array {
  const reader = new ByteReader(file).seek(bodyStart);
  const declared = reader.u32() - HEADER_SIZE;
  const blocks: { size: number; data: Uint8Array; offset: number }[] = [];
  let total = 0;
  // Writers differ on whether the size counts the header, so only the blocks are trusted.
  while (total < declared || (reader.remaining >= 6 && total < declared + HEADER_SIZE)) {
    const { offset } = reader;
    const size = reader.u16();
    const packedSize = reader.u16();
    if (reader.u16() !== SIGNATURE || packedSize < 2 || size > packedSize * BEST_RATIO) {
      if (total >= declared) break;
      reader.seek(offset).fail(CORE.BAD_COMPRESSED_DATA, `Block ${blocks.length + 1} has no sound header.`);
    }
    blocks.push({ size, data: reader.view(packedSize - 2), offset });
    total += size;
    checkSize(total, 'The unpacked file', limits, { offset });
  }
  const output = new Uint8Array(bodyStart + total);
  output.set(file.subarray(0, bodyStart));
  let at = bodyStart;
  for (const { size, data, offset } of blocks) {
    const dictionary = dictionaryBefore(output, bodyStart, at);
    const block = inflate(data, { raw: true, dictionary, maxSize: size, place: { offset } });
    if (block.length < size) throw inflateError('a block is shorter than declared', { offset });
    output.set(block, at);
    at += size;
  }
  return output;
}

export function packMszip(body: Uint8Array, writer: ByteWriter): void {
  writer.u32(body.length + HEADER_SIZE);
  for (let at = 0; at < body.length; at += BLOCK_SIZE) {
    const block = body.subarray(at, at + BLOCK_SIZE);
    const data = deflate(block, { raw: true, dictionary: dictionaryBefore(body, 0, at) });
    writer
      .u16(block.length)
      .u16(data.length + 2)
      .u16(SIGNATURE)
      .bytes(data);
  }
}
