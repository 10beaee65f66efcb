import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  chooseExactFormat,
  chooseTexelFormat,
  decodeTexels,
  encodeTexels,
  levelSize,
} from '../../src/image/gamecube.js';
import { decodeIndexed, decodePalette, encodeIndexed, encodePalette } from '../../src/image/gamecube-palette.js';

const hex = (text: string) => new Uint8Array(Buffer.from(text.replace(/\s/g, ''), 'hex'));
const pixelAt = ({ width, data }, x: number, y: number) => [...data.subarray((y * width + x) * 4).subarray(0, 4)];

function paint(width: number, height: number, colorAt: (x: number, y: number) => number[]) {
  const pixels = Array.from({ length: width * height }, (_, i) => colorAt(i % width, Math.floor(i / width)));
  return { width, height, data: Uint8Array.from(pixels.flat()) };
}

describe('colour texels', () => {
  test.each([
    ['i4', '3c', [51, 51, 51, 51], [204, 204, 204, 204]],
    ['i8', '12 fe', [18, 18, 18, 18], [254, 254, 254, 254]],
    ['ia4', '3c f0', [204, 204, 204, 51], [0, 0, 0, 255]],
    ['ia8', '80 10 ff 20', [16, 16, 16, 128], [32, 32, 32, 255]],
    ['rgb565', 'f800 0410', [255, 0, 0, 255], [0, 130, 132, 255]],
    ['rgb5a3', 'c01f 3f80', [132, 0, 255, 255], [255, 136, 0, 109]],
    ['rgba8', `0401 0805 ${'00'.repeat(28)} 0203 0607`, [1, 2, 3, 4], [5, 6, 7, 8]],
  ] as const)('%s is laid out as the hardware reads it', (format, bytes, first, second) => {
    const image = decodeTexels(hex(bytes), 2, 1, format);
    expect([...image.data]).toEqual([...first, ...second]);
    expect(encodeTexels(image, format).subarray(0, hex(bytes).length)).toEqualBytes(hex(bytes));
  });

  test('tiles run in rows, and the overhang is cropped', () => {
    const data = Uint8Array.from({ length: 128 }, (_, i) => i);
    const image = decodeTexels(data, 10, 5, 'i8');
    const places = [
      [7, 0],
      [0, 1],
      [8, 0],
      [9, 3],
      [0, 4],
      [9, 4],
    ];
    expect(places.map(([x, y]) => pixelAt(image, x, y)[0])).toEqual([7, 8, 32, 57, 64, 97]);
  });

  test('levels take whole tiles', () => {
    expect([0, 1, 2, 3, 40].map((level) => levelSize(20, 16, 'cmpr', level))).toEqual([192, 64, 32, 32, 32]);
    expect([levelSize(5, 5, 'rgba8'), levelSize(9, 4, 'c8'), levelSize(4, 4, 'c14x2')]).toEqual([256, 64, 32]);
  });

  test.each(['i4', 'i8', 'ia4', 'ia8', 'rgb565', 'rgb5a3', 'rgba8'] as const)('%s loses nothing twice', (format) => {
    const side = fc.integer({ min: 1, max: 11 });
    fc.assert(
      fc.property(side, side, fc.uint8Array({ minLength: 576, maxLength: 576 }), (width, height, data) => {
        const image = decodeTexels(data, width, height, format);
        expect(decodeTexels(encodeTexels(image, format), width, height, format).data).toEqualBytes(image.data);
      }),
    );
  });
});

describe('CMPR', () => {
  test('blends in eighths, or in halves with a clear fourth colour', () => {
    const image = decodeTexels(hex('f800 001f 1b000000  001f f800 1b000000  07e0 0000 00000000'), 8, 8, 'cmpr');
    const row = [0, 1, 2, 3, 6, 7].map((x) => pixelAt(image, x, 0).join());
    expect(row).toEqual(['255,0,0,255', '0,0,255,255', '159,0,95,255', '95,0,159,255', '127,0,127,255', '127,0,127,0']);
    expect(pixelAt(image, 0, 4)).toEqual([0, 255, 0, 255]);
  });

  test('keeps a gradient closely, and its holes exactly', () => {
    const image = paint(21, 13, (x, y) => [x * 12, 200 - x * 8, 60 + y, (x + y) % 5 ? 255 : 0]);
    const { data } = decodeTexels(encodeTexels(image, 'cmpr'), 21, 13, 'cmpr');
    const visible = (values: Uint8Array) => values.map((value, at) => (values[at | 3] ? value : 0));
    expect(visible(data)).toBeNear(visible(image.data), 12);
  });
});

describe('palettes', () => {
  test('indices pick their entries, the high nibble first', () => {
    const palette = decodePalette(hex('f800 07e0 001f'), 'rgb565');
    const blueThenGreen = [0, 0, 255, 255, 0, 255, 0, 255];
    expect([...decodeIndexed(hex('21'), 2, 1, 'c4', palette).data]).toEqual(blueThenGreen);
    expect([...decodeIndexed(hex('02 01'), 2, 1, 'c8', palette).data]).toEqual(blueThenGreen);
    expect([...decodeIndexed(hex('c002 0001'), 2, 1, 'c14x2', palette).data]).toEqual(blueThenGreen);
    expect(encodePalette(palette, 'rgb565')).toEqualBytes(hex('f800 07e0 001f'));
  });

  test('an image is indexed only if its colours fit', () => {
    const image = paint(17, 3, (x) => [x * 15, 0, 0, 255]);
    expect(encodeIndexed(image, 'c4', 'rgba8')).toBeUndefined();
    const { texels, palette } = encodeIndexed(image, 'c8', 'rgba8');
    expect(decodeIndexed(texels, 17, 3, 'c8', palette).data).toEqualBytes(image.data);
  });
});

test.each([
  ['cmpr', (x) => [x, 7, 9, x % 2 ? 255 : 0]],
  ['i4', (x) => [x * 17, x * 17, x * 17, x * 17]],
  ['i8', (x) => [x, x, x, x]],
  ['ia4', (x) => [255, 255, 255, x * 17]],
  ['ia8', (x) => [200, 200, 200, x]],
  ['rgb5a3', (x) => [x * 17, 0, 255, 109]],
  ['rgba8', (x) => [x, 0, 255, 100]],
])('the pixels call for %s', (format, colorAt) => {
  expect(chooseTexelFormat(paint(8, 8, colorAt))).toBe(format);
});

test('an exact format is chosen among those that a game has', () => {
  expect(
    chooseExactFormat(
      paint(4, 4, () => [255, 255, 255, 255]),
      ['rgb565', 'rgb5a3'],
    ),
  ).toBe('rgb565');
});
