import fc from 'fast-check';
import { expect } from 'vitest';

fc.configureGlobal({ seed: 20_011_115, numRuns: 100 });

expect.extend({
  // toEqual takes many seconds on large arrays, and does not say where they differ.
  toEqualBytes(received: Uint8Array, expected: Uint8Array) {
    const pass = Buffer.compare(received, expected) === 0;
    const firstDifference = () => received.findIndex((byte, at) => byte !== expected[at]);
    const sizes = `${received.length} bytes against ${expected.length}`;
    return {
      pass,
      message: () => (pass ? 'The bytes are equal.' : `${sizes}; first difference at ${firstDifference()}.`),
    };
  },

  toBeNear(received: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-5) {
    const [got, wanted] = [Array.from(received ?? []), Array.from(expected)];
    const at = wanted.findIndex((value, i) => !(Math.abs(value - got[i]) <= tolerance));
    const pass = got.length === wanted.length && at < 0;
    const show = (values: number[]) => `[${values.slice(Math.max(0, at - 8), Math.max(0, at) + 16).join(', ')}]`;
    return {
      pass,
      message: () => `At ${at} of ${got.length}: ${show(got)} against ${show(wanted)}, within ${tolerance}.`,
    };
  },
});

declare module 'vitest' {
  interface Matchers {
    toEqualBytes(expected: Uint8Array): void;
    toBeNear(expected: ArrayLike<number>, tolerance?: number): void;
  }
}
