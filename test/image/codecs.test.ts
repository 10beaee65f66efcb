import decodeDxt from 'decode-dxt';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { decodeImage, encodeImage } from '../../src/image/codec.js';
import { classifyAlpha } from '../../src/image/rgba.js';
import { refusalOf } from '../support/scenes.js';

const u16 = (...values: number[]) => [...new Uint8Array(Uint16Array.from(values).buffer)];
const u32 = (...values: number[]) => [...new Uint8Array(Uint32Array.from(values).buffer)];
const ascii = (text: string) => [...Buffer.from(text)];
const pixelsOf = async (...bytes: number[][]) => [...(await decodeImage(Uint8Array.from(bytes.flat()))).data];
const [RED, GREEN, BLUE] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
];

const images = fc.tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 })).chain(([width, height]) => {
  const size = width * height * 4;
  return fc.uint8Array({ minLength: size, maxLength: size, min: 1 }).map((data) => ({ width, height, data }));
});

test.each(['png', 'bmp', 'tga'] as const)('%s keeps every pixel', (format) =>
  fc.assert(
    fc.asyncProperty(
      images,
      async (image) => void expect(await decodeImage(await encodeImage(image, format))).toEqual(image),
    ),
  ),
);

test('PNG agrees with pngjs, both ways and in each colour type', () =>
  fc.assert(
    fc.asyncProperty(images, fc.constantFrom(0, 2, 4, 6), async (image, colorType) => {
      expect(PNG.sync.read(Buffer.from(await encodeImage(image, 'png'))).data).toEqualBytes(image.data);
      const theirs = PNG.sync.write({ ...image, data: Buffer.from(image.data) }, { colorType });
      expect((await decodeImage(theirs)).data).toEqualBytes(PNG.sync.read(theirs).data);
    }),
  ));

describe('BMP', () => {
  const header = (height: number, bits: number, compression: number, table: number[] = []) => [
    ...[...ascii('BM'), ...u32(0, 0, 54 + table.length, 40, 2, height), ...u16(1, bits)],
    ...[...u32(compression, 0, 0, 0, compression === 3 ? 0 : table.length / 4, 0), ...table],
  ];
  const PALETTE = [0, 0, 255, 0, 0, 255, 0, 0];

  test.each([
    [
      '24 bits, bottom row first',
      header(2, 24, 0),
      [255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255, 0, 255, 0, 0, 0],
      [RED, GREEN, BLUE, BLUE],
    ],
    ['32 bits with unused alpha, top row first', header(-1, 32, 0), [0, 0, 255, 0, 255, 0, 0, 0], [RED, BLUE]],
    ['1 bit', header(1, 1, 0, PALETTE), [0b0100_0000, 0, 0, 0], [RED, GREEN]],
    ['4 bits', header(1, 4, 0, PALETTE), [0x10, 0, 0, 0], [GREEN, RED]],
    ['RLE8', header(2, 8, 1, PALETTE), [2, 1, 0, 0, 2, 0, 0, 1], [RED, RED, GREEN, GREEN]],
    ['RLE4', header(1, 4, 2, PALETTE), [2, 0x01, 0, 1], [RED, GREEN]],
    ['5-5-5', header(1, 16, 0), u16(0x7c00, 0x03e0), [RED, GREEN]],
    ['5-6-5', header(1, 16, 3, u32(0xf800, 0x07e0, 0x001f)), u16(0x07e0, 0x001f), [GREEN, BLUE]],
  ])('%s', async (_, start, body, expected) => {
    expect(await pixelsOf(start, body)).toEqual(expected.flat());
  });

  test('runs may lack their last marks, but not their last pixels', async () => {
    const start = header(2, 8, 1, PALETTE);
    expect(await pixelsOf(start, [2, 1, 0, 0, 2, 0])).toEqual([RED, RED, GREEN, GREEN].flat());
    await expect(pixelsOf(start, [2, 1, 0, 0, 1, 0])).rejects.toMatchObject({ code: 'FILE_CUT_SHORT' });
  });
});

describe('TGA', () => {
  const header = (type: number, bits: number, flags = 0, colors = 0) => [
    0,
    colors ? 1 : 0,
    type,
    ...u16(0, colors),
    colors ? 24 : 0,
    ...u16(0, 0, 1, 2),
    bits,
    flags,
  ];

  test.each([
    ['bottom row first', header(2, 24), [255, 0, 0, 0, 0, 255], [RED, BLUE]],
    ['top row first', header(2, 24, 0x20), [255, 0, 0, 0, 0, 255], [BLUE, RED]],
    [
      'run-length coded',
      header(10, 32, 8),
      [0x81, 3, 2, 1, 4],
      [
        [1, 2, 3, 4],
        [1, 2, 3, 4],
      ],
    ],
    ['paletted', header(1, 8, 0x20, 2), [0, 0, 255, 0, 255, 0, 1, 0], [GREEN, RED]],
    [
      'grey',
      header(3, 8, 0x20),
      [7, 9],
      [
        [7, 7, 7, 255],
        [9, 9, 9, 255],
      ],
    ],
    ['16 bits', header(2, 16, 0x20), u16(0x7c00, 0x001f), [RED, BLUE]],
  ])('%s', async (_, start, body, expected) => {
    expect(await pixelsOf(start, body)).toEqual(expected.flat());
  });
});

describe('DDS', () => {
  const header = (side: number, format: number[]) => [
    ...ascii('DDS '),
    ...u32(124, 0x1007, side, side, ...Array(14).fill(0), 32),
    ...format,
    ...u32(0x1000, 0, 0, 0, 0),
  ];
  const fourCc = (code: string) => [...u32(4), ...ascii(code), ...u32(0, 0, 0, 0, 0)];

  test.each(['dxt1', 'dxt3', 'dxt5'])('%s agrees with decode-dxt', (format) =>
    fc.assert(
      fc.asyncProperty(fc.uint8Array({ minLength: 16, maxLength: 16, min: 1 }), async (block) => {
        const theirs = decodeDxt(new DataView(block.buffer), 4, 4, format);
        // The two round the 5 and 6-bit colours differently.
        expect(await pixelsOf(header(4, fourCc(format.toUpperCase())), [...block])).toBeNear(theirs, 8);
      }),
    ),
  );

  test('uncompressed pixels follow their masks', async () => {
    expect(await pixelsOf(header(1, u32(0x41, 0, 16, 0x0f00, 0x00f0, 0x000f, 0xf000)), u16(0x8f01))).toEqual([
      255, 0, 17, 136,
    ]);
  });

  test.each([
    ['DXT1', () => 255, 128 + 8 * (16 + 4 + 1 + 1 + 1)],
    ['DXT5', (x: number) => x * 16, 128 + 16 * (16 + 4 + 1 + 1 + 1)],
  ])('a ramp is written as %s, with mipmaps', async (code, alphaAt, size) => {
    const data = Uint8Array.from(
      { length: 1024 },
      (_, at) => [((at >> 2) % 16) * 16, 90, 200, alphaAt((at >> 2) % 16)][at % 4],
    );
    const file = await encodeImage({ width: 16, height: 16, data }, 'dds');
    expect([Buffer.from(file.subarray(84, 88)).toString(), file.length]).toEqual([code, size]);
    expect(decodeDxt(new DataView(file.slice(128).buffer), 16, 16, code.toLowerCase())).toBeNear(data, 9);
  });

  test('a header that claims more than the file or the limit allows is refused', async () => {
    expect((await refusalOf(() => pixelsOf(header(16_384, fourCc('DXT1'))))).code).toMatch(/CUT_SHORT|COUNT_TOO_LARGE/);
    expect((await refusalOf(() => pixelsOf(header(16_385, fourCc('DXT1'))))).code).toBe('LIMIT_EXCEEDED');
  });
});

test.each([
  ['opaque', () => 255],
  ['cutout', (x: number) => (x < 8 ? 0 : x === 8 ? 128 : 255)],
  ['blended', (x: number) => x * 16],
])('alpha is classed as %s', (expected, alphaAt) => {
  expect(
    classifyAlpha({
      width: 16,
      height: 16,
      data: Uint8Array.from({ length: 1024 }, (_, at) => alphaAt((at >> 2) % 16)),
    }),
  ).toBe(expected);
});
