import { adapted, type Layout, repeated } from '../../../core/binary/layout.js';
import { u32 } from '../../../core/binary/layout-values.js';

const WORD = 2 ** 32;

/** 64 bits as a number. Only a false value is large enough to be rounded. */
function u64(highAt: 0 | 1): Layout<number> {
  return adapted(
    repeated(u32, 2),
    (words) => words[highAt] * WORD + words[1 - highAt],
    (value) => [0, 1].map((at) => (at === highAt ? Math.floor(value / WORD) : value % WORD)),
  );
}

export const u64Big = u64(0);
export const u64Little = u64(1);
