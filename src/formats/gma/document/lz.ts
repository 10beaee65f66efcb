// Amusement Vision's LZSS. The packer finds the longest match at every byte, then takes the cheapest way through them all.
import { ByteReader } from '../../../core/binary/byte-reader.js';
import { viewOf } from '../../../core/binary/bytes.js';
import { CORE } from '../../../core/codes.js';
import { createContext, type DocumentOptions } from '../../../core/context.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { LZ } from '../codes.js';
import { LZ_BEST_RATIO, LZ_HEADER_SIZE } from './sniff.js';

export interface LzDocument {
  /** Monkey Ball and F-Zero AX count the header in the packed size; F-Zero GX does not. */
  variant: 'smb' | 'fzero';
  /** The unpacked file. */
  content: Uint8Array;
}

// LZSS. A match names a place in a ring of the latest output, which starts as zeros.
const RING_SIZE = 4096;
const RING_START = 0xfee;
const SHORTEST_MATCH = 3;
const LONGEST_MATCH = 18;

/** Fills `output`, and returns where the stream ends. */
function unpack(bytes: Uint8Array, output: Uint8Array): number {
  let at = LZ_HEADER_SIZE;
  let out = 0;
  // A 1 above the eight flags shows when they are used up.
  for (let flags = 1; out < output.length && at < bytes.length; flags >>= 1) {
    if (flags === 1) flags = bytes[at++] | 0x100;
    if (flags & 1) {
      output[out++] = bytes[at++];
      continue;
    }
    const place = bytes[at] | ((bytes[at + 1] & 0xf0) << 4);
    const distance = ((out + RING_START - place - 1) & (RING_SIZE - 1)) + 1;
    const end = Math.min(output.length, out + (bytes[at + 1] & 15) + SHORTEST_MATCH);
    if (out < distance) out = Math.min(distance, end);
    for (; out < end; out++) output[out] = output[out - distance];
    at += 2;
  }
  if (out < output.length || at > bytes.length) {
    const message = `The stream ends before it has given its ${plural(output.length, 'byte')}.`;
    throw new RelicmeshError(CORE.BAD_COMPRESSED_DATA, message, { offset: bytes.length });
  }
  return at;
}

/** Which game's header an .lz file has. `streamEnd` tells where a file that was padded really ends. */
export function variantOf(bytes: Uint8Array, streamEnd = bytes.length): LzDocument['variant'] {
  const stated = new ByteReader(bytes).u32();
  if (stated === bytes.length) return 'smb';
  return [bytes.length, streamEnd].includes(stated + LZ_HEADER_SIZE) ? 'fzero' : 'smb';
}

/** Unpacks an .lz file of either game. */
export function readLz(bytes: Uint8Array, options: DocumentOptions = {}): LzDocument {
  const reader = new ByteReader(bytes);
  const packed = reader.u32();
  const unpacked = reader.u32();
  if (packed > bytes.length || unpacked > packed * LZ_BEST_RATIO) {
    const sizes = `${plural(packed, 'byte')} that unpack to ${plural(unpacked, 'byte')}`;
    reader.seek(0).fail(LZ.BAD_HEADER, `The header states ${sizes}; the file has ${plural(bytes.length, 'byte')}.`);
  }
  checkSize(unpacked, 'The unpacked file', createContext(options).limits, { offset: 4 });
  const content = new Uint8Array(unpacked);
  return { variant: variantOf(bytes, unpack(bytes, content)), content };
}

const HASH_BITS = 15;
const MOST_TRIES = 192;
const LITERAL_BITS = 9;
const MATCH_BITS = 17;
/** Zeros put before the content, since a match may read the ring as it starts. */
const LEAD = LONGEST_MATCH;

interface Matches {
  lengths: Uint8Array;
  distances: Uint16Array;
}

function findMatches(data: Uint8Array): Matches {
  const lengths = new Uint8Array(data.length);
  const distances = new Uint16Array(data.length);
  const latest = new Int32Array(1 << HASH_BITS).fill(-RING_SIZE);
  const earlier = new Int32Array(RING_SIZE);
  for (let at = 0; at + SHORTEST_MATCH <= data.length; at++) {
    const hash = Math.imul((data[at] << 16) | (data[at + 1] << 8) | data[at + 2], 0x9e3779b1) >>> (32 - HASH_BITS);
    const most = Math.min(LONGEST_MATCH, data.length - at);
    // The match of the byte before, less that byte, is the one to beat.
    let best = at > 0 ? Math.max(0, lengths[at - 1] - 1) : 0;
    let distance = at > 0 ? distances[at - 1] : 0;
    let from = latest[hash];
    for (let tries = 0; tries < MOST_TRIES && best < most && at - from < RING_SIZE; tries++) {
      if (data[from + best] === data[at + best]) {
        let length = 0;
        while (length < most && data[from + length] === data[at + length]) length++;
        if (length > best) {
          best = length;
          distance = at - from;
        }
      }
      from = earlier[from & (RING_SIZE - 1)];
    }
    lengths[at] = best;
    distances[at] = distance;
    earlier[at & (RING_SIZE - 1)] = latest[hash];
    latest[hash] = at;
  }
  return { lengths, distances };
}

/** Turns each longest match into the step that is cheapest from there on: a match's length, or 1 for a literal. */
function chooseSteps(lengths: Uint8Array): void {
  // Only the costs within one match's reach are needed, so they go round in a small ring.
  const costs = new Float64Array(32);
  for (let at = lengths.length - 1; at >= LEAD; at--) {
    let least = LITERAL_BITS + costs[(at + 1) & 31];
    let step = 1;
    for (let length = SHORTEST_MATCH; length <= lengths[at]; length++) {
      const cost = MATCH_BITS + costs[(at + length) & 31];
      if (cost <= least) {
        least = cost;
        step = length;
      }
    }
    costs[at & 31] = least;
    lengths[at] = step;
  }
}

/** Packs a file as .lz, with the header of `document.variant`. */
export function writeLz({ variant, content }: LzDocument): Uint8Array {
  const data = new Uint8Array(LEAD + content.length);
  data.set(content, LEAD);
  const { lengths: steps, distances } = findMatches(data);
  chooseSteps(steps);

  const file = new Uint8Array(LZ_HEADER_SIZE + Math.ceil((content.length * LITERAL_BITS) / 8));
  let out = LZ_HEADER_SIZE;
  for (let at = LEAD, item = 0, flagsAt = 0; at < data.length; at += steps[at], item = (item + 1) & 7) {
    if (item === 0) flagsAt = out++;
    if (steps[at] === 1) {
      file[flagsAt] |= 1 << item;
      file[out++] = data[at];
    } else {
      const place = (at - LEAD - distances[at] + RING_START) & (RING_SIZE - 1);
      file[out++] = place;
      file[out++] = ((place >> 4) & 0xf0) | (steps[at] - SHORTEST_MATCH);
    }
  }
  viewOf(file).setUint32(0, variant === 'fzero' ? out - LZ_HEADER_SIZE : out, true);
  viewOf(file).setUint32(4, content.length, true);
  return file.slice(0, out);
}
