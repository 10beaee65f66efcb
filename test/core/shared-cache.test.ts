import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SharedCache } from '../../src/core/shared-cache.js';

const CAPACITY = 1024;

function twoThreads() {
  const memory = SharedCache.createMemory(CAPACITY);
  return { memory, one: new SharedCache(memory), other: new SharedCache(memory) };
}

test('what one thread keeps another finds, until newer entries overwrite it', () => {
  const { one, other } = twoThreads();
  one.keep('a', Uint8Array.of(1, 2, 3));
  one.keep('empty', new Uint8Array());
  one.keep('too large', new Uint8Array(CAPACITY / 2));
  const found = ['a', 'empty', 'too large', 'b', ''].map((key) => other.find(key));
  expect(found).toEqual([Uint8Array.of(1, 2, 3), new Uint8Array(), undefined, undefined, undefined]);
  for (let i = 0; i < 10; i++) other.keep(`later ${i}`, new Uint8Array(100).fill(i));
  expect([one.find('a'), one.find('later 9')]).toEqual([undefined, new Uint8Array(100).fill(9)]);
});

test('a key gives its latest value or none, and the newest entry is always there', () => {
  const entry = fc.tuple(fc.constantFrom('a', 'ab', 'b', 'ü'), fc.uint8Array({ maxLength: 240, size: 'max' }));
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 60, size: 'max' }), (entries) => {
      const { one, other } = twoThreads();
      const latest = new Map();
      for (const [key, value] of entries) {
        one.keep(key, value);
        latest.set(key, value);
        expect(other.find(key)).toEqual(value);
        for (const [known, expected] of latest) expect(other.find(known) ?? expected).toEqual(expected);
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('an entry that is half overwritten counts as absent', () => {
  const { memory, one, other } = twoThreads();
  one.keep('a', new Uint8Array(100).fill(7));
  new Uint8Array(memory).fill(8, -CAPACITY + 50, -CAPACITY + 60);
  expect(other.find('a')).toBeUndefined();
});
