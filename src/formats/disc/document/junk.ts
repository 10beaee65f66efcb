// The pseudo-random bytes that fill a disc's gaps, and some of its files. RVZ stores only their seeds.
// The generator is described in Dolphin's docs/WiaAndRvz.md.

import { ByteReader } from '../../../core/binary/byte-reader.js';
import { damaged } from './blocks.js';

const SEED_WORDS = 17;
const LONG_LAG = 521;
const SHORT_LAG = 32;
const WARM_UP_ROUNDS = 4;
const ROUND_SIZE = LONG_LAG * 4;
/** A seed gives the junk from the last multiple of this on. */
const SEED_SPAN = 2 ** 15;

function advance(state: Uint32Array): void {
  for (let i = 0; i < SHORT_LAG; i++) state[i] ^= state[i + LONG_LAG - SHORT_LAG];
  for (let i = SHORT_LAG; i < LONG_LAG; i++) state[i] ^= state[i - SHORT_LAG];
}

function fillWithJunk(output: Uint8Array, seed: Uint32Array, position: number): void {
  const state = new Uint32Array(LONG_LAG);
  state.set(seed);
  for (let i = SEED_WORDS; i < LONG_LAG; i++) state[i] = (state[i - 17] << 23) ^ (state[i - 16] >>> 9) ^ state[i - 1];
  for (let i = 1; i < WARM_UP_ROUNDS; i++) advance(state);
  const round = new Uint8Array(ROUND_SIZE);
  const view = new DataView(round.buffer);
  for (let at = -(position % SEED_SPAN); at < output.length; at += ROUND_SIZE) {
    advance(state);
    if (at <= -ROUND_SIZE) continue;
    // The second byte of a word is taken two bits higher than one would expect.
    for (let i = 0; i < LONG_LAG; i++) view.setUint32(4 * i, (state[i] & 0xff00_ffff) | ((state[i] >>> 2) & 0xff_0000));
    output.set(round.subarray(Math.max(0, -at), output.length - at), Math.max(0, at));
  }
}

/** Expands runs of plain bytes and of junk into the `size` bytes that lie at `position` on the disc. */
export function expandRuns(packed: Uint8Array, size: number, position: number): Uint8Array {
  const output = new Uint8Array(size);
  const reader = new ByteReader(packed, 'big');
  for (let at = 0; at < size; ) {
    const head = reader.i32();
    const length = head & 0x7fff_ffff;
    if (at + length > size) throw damaged('A run of bytes passes the end of its block.');
    if (head < 0) fillWithJunk(output.subarray(at, at + length), reader.u32s(SEED_WORDS), position + at);
    else output.set(reader.view(length), at);
    at += length;
  }
  return output;
}
