import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteWriter } from '../../src/core/binary/byte-writer.js';
import * as onNode from '../../src/core/binary/deflate-node.js';
import * as portable from '../../src/core/binary/deflate-portable.js';
import { isContainedPath, safeFileName } from '../../src/core/files/paths.js';
import { decomposeSheared } from '../../src/core/math/decompose.js';
import { compose, matrixAt, multiply } from '../../src/core/math/matrix.js';
import { plainDecimal, shortestFloat32 } from '../../src/core/text/decimal.js';
import { chooseEncoding, decodeText, encodeText } from '../../src/core/text/text.js';
import { refusalOf } from '../support/scenes.js';

test('digits are written as a string spells them', () => {
  const near = fc.tuple(fc.nat(15), fc.constantFrom(-1, 0)).map(([power, step]) => 10 ** power + step);
  fc.assert(
    fc.property(fc.oneof(fc.maxSafeNat(), fc.nat(), near), fc.nat(20), (value, fewest) => {
      const written = new ByteWriter('little', 1).digits(value, fewest).finish();
      expect(decodeText(written, 'utf-8')).toBe(String(value).padStart(fewest, '0'));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('any matrix is exactly two nested transforms', () => {
  const element = fc.integer({ min: -40, max: 40 }).map((value) => value / 8);
  fc.assert(
    fc.property(fc.array(element, { minLength: 16, maxLength: 16 }), (numbers) => {
      const { outer, inner } = decomposeSheared(matrixAt(numbers));
      expect(multiply(compose(outer), compose({ translation: [0, 0, 0], rotation: inner, scale: [1, 1, 1] }))).toBeNear(
        matrixAt(numbers),
        1e-4,
      );
    }),
    { numRuns: 500 },
  );
});

test('a plain decimal reads back as the same float', () => {
  fc.assert(
    fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), (value) => {
      const text = plainDecimal(shortestFloat32(value));
      expect([/^-?\d+\.\d+$/.test(text), Math.fround(Number(text))]).toEqual([true, value]);
    }),
    { numRuns: 1000 },
  );
});

test.each([
  ['utf-8', 'Würfel 壁'],
  ['utf-8', 'once garbled: \ufffd'],
  ['shift-jis', 'テクスチャ/表.bmp'],
  ['windows-1252', 'Würfel€'],
  ['windows-1252', 'tête'],
] as const)('%s text is guessed and decoded: %s', (encoding, text) => {
  const bytes = encodeText(text, encoding);
  expect([chooseEncoding([bytes]), decodeText(bytes, encoding)]).toEqual([encoding, text]);
});

test.each([
  ['node:zlib', onNode, portable],
  ['pako', portable, onNode],
])('%s inflates what the other deflates, and stops at the declared size', async (_, own, other) => {
  const [dictionary, bytes] = [encodeText('old games, old formats'), encodeText('old formats '.repeat(99))];
  const packed = other.deflate(bytes, { raw: true, dictionary });
  expect(own.inflate(packed, { raw: true, dictionary, maxSize: bytes.length })).toEqualBytes(bytes);
  expect((await refusalOf(() => own.inflate(packed, { raw: true, dictionary, maxSize: bytes.length - 1 }))).code).toBe(
    'BAD_COMPRESSED_DATA',
  );
  expect(
    (await refusalOf(() => own.inflate(packed.subarray(0, -3), { raw: true, dictionary, maxSize: bytes.length }))).code,
  ).toBe('BAD_COMPRESSED_DATA');
});

test('names from files stay inside a folder on every platform', () => {
  expect(['../a', 'a/..\\../b', '/a', 'C:a', '\\\\host\\a', 'a/.. /b', 'a:stream', ''].filter(isContainedPath)).toEqual(
    [],
  );
  expect(['a/b.c', 'ä b\\..c'].every(isContainedPath)).toBe(true);
  expect(['..', 'a/b:c', 'NUL.png', 'x\x1b'].map(safeFileName)).toEqual(['_', 'a_b_c', '_NUL.png', 'x_']);
});
