import { crc32 as zlibCrc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentKey, crc32 } from '../../src/core/binary/bytes.js';
import { Memo } from '../../src/core/memo.js';

test('a memo does work once, and forgets what has been unused for longest', async () => {
  const memo = new Memo<string>(4, ({ length }) => length);
  const done = [];
  for (const key of ['aa', 'bb', 'aa', 'cc', 'aa', 'bb', 'too long', 'too long']) {
    expect(await memo.get(key, async () => done[done.push(key) - 1])).toBe(key);
  }
  expect(done).toEqual(['aa', 'bb', 'cc', 'bb', 'too long', 'too long']);
});

test("the checksum is zlib's, and a content's key changes with any of its bytes", () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 2, maxLength: 40 }), fc.nat(), (whole, place) => {
      const bytes = whole.subarray(1);
      const at = place % bytes.length;
      expect(crc32(bytes)).toBe(zlibCrc32(bytes));
      expect(contentKey(bytes.slice())).toBe(contentKey(bytes));
      expect(contentKey(bytes.with(at, bytes[at] ^ 128))).not.toBe(contentKey(bytes));
    }),
  );
});
