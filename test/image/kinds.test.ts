import { describe, expect, test } from 'vitest';
import { convert, decodeImage, formats, memoryFiles } from '../../src/index.js';
import { material, materials, square, texture, xFile } from '../formats/directx/fixtures.js';
import { encodeWebp } from '../formats/gltf/compressed.js';
import { refusalOf } from '../support/scenes.js';
import { dds, pcx, pcxPalette, ppm, twoBlockJpeg } from './fixtures.js';

const coloursOf = async (bytes: Uint8Array) =>
  Buffer.from((await decodeImage(bytes)).data)
    .toString('hex')
    .replace(/.{8}(?!$)/g, '$& ');
const RED_GREEN = [255, 0, 0, 0, 255, 0];
const ROW = { width: 2, height: 1, bits: 8, planes: 1, planeSize: 2 };

test.each([
  [
    'a PCX with a palette, padded rows and a run across them',
    pcx({ ...ROW, height: 2, planeSize: 4 }, [0, 0xc4, 1, 0xc3, 0], pcxPalette(...RED_GREEN)),
    'ff0000ff 00ff00ff 00ff00ff ff0000ff',
  ],
  ['a grey PCX', pcx(ROW, [0x10, 0xc1, 0xee]), '101010ff eeeeeeff'],
  ['a PCX of three planes', pcx({ ...ROW, planes: 3 }, [1, 2, 3, 4, 5, 6]), '010305ff 020406ff'],
  ['a PCX with alpha', pcx({ ...ROW, planes: 4 }, [1, 2, 3, 4, 5, 6, 7, 8]), '01030507 02040608'],
  ['a PCX of 4 bits', pcx({ ...ROW, bits: 4, colors: RED_GREEN }, [0x10, 0]), '00ff00ff ff0000ff'],
  [
    'a PCX of bit planes',
    pcx({ ...ROW, bits: 1, planes: 2, planeSize: 1, colors: [...RED_GREEN, 0, 0, 255] }, [0x80, 0x40]),
    '00ff00ff 0000ffff',
  ],
  ['a PPM whose first sample is a line feed', ppm('P6\n# note\n2 1\n255\n', 10, 2, 3, 4, 5, 6), '0a0203ff 040506ff'],
  ['a PPM with Windows line ends', ppm('P6\r\n1 1\r\n255\r\n', 1, 2, 3), '010203ff'],
  ['a text PPM of 16 levels', ppm('P3 2 1 15\n15 0 1 # note\n 2 3 4'), 'ff0011ff 223344ff'],
  ['a PGM of 16 bits', ppm('P5 2 1 65535\n', 0x80, 0x80, 255, 255), '808080ff ffffffff'],
  ['a PBM', ppm('P4 2 2\n', 0x80, 0x40), '000000ff ffffffff ffffffff 000000ff'],
  ['a text PBM', ppm('P1 2 1 01'), 'ffffffff 000000ff'],
  [
    'a luminance DDS whose masks lie outside its pixels',
    dds({ width: 2, flags: 0x20000, bits: 8, masks: [0xff000000, 0xff000000, 0xff000000] }, [0x20, 0x90]),
    '202020ff 909090ff',
  ],
  ['a luminance DDS with alpha', dds({ width: 1, flags: 0x20001, bits: 16 }, [0x20, 0x90]), '20202090'],
  ['a luminance DDS that declares 24 bits', dds({ width: 2, flags: 0x20000, bits: 24 }, [7, 9]), '070707ff 090909ff'],
  ['one with alpha that declares 32', dds({ width: 1, flags: 0x20001, bits: 32 }, [7, 9]), '07070709'],
  ['a grey DDS that is marked as RGB', dds({ width: 1, flags: 0x40, bits: 8, masks: [0xff] }, [7]), '070707ff'],
])('%s', async (_, bytes, expected) => {
  expect(await coloursOf(bytes)).toBe(expected);
});

test('a WebP keeps its pixels and its alpha, within the limit on size', async () => {
  const image = { width: 3, height: 2, data: Uint8Array.from({ length: 24 }, (_, at) => at * 9 + 1) };
  const bytes = await encodeWebp(image);
  expect(await decodeImage(bytes)).toEqual(image);
  for (const file of [bytes, await encodeWebp(image, false)]) {
    const limits = { maxBytes: 1e6, maxDepth: 9, maxImageSize: 2 };
    expect((await refusalOf(() => decodeImage(file, limits))).message).toMatch(/3 × 2/);
  }
});

test.each([[[]], [[1, 2, 3]]])('a progressive JPEG with restarts and the stray bytes %j', async (stray) => {
  const { data } = await decodeImage(twoBlockJpeg({ stray }));
  expect([...data.subarray(0, 4), ...data.subarray(60, 64)]).toEqual([136, 136, 136, 255, 120, 120, 120, 255]);
});

describe('an image that does not decode', () => {
  const huffmanBmp = Buffer.alloc(100);
  huffmanBmp.write('BM');
  for (const [at, value] of Object.entries({ 10: 86, 14: 64, 18: 8, 22: 1, 26: 0x10001, 30: 3 })) {
    huffmanBmp.writeUInt32LE(value, Number(at));
  }
  // A stage needs the two frames.
  const model = `${square(materials([0], material('1;1;1;1', texture('a.png'))))} Frame start {} Frame goal {}`;
  const convertWith = (image: Uint8Array, to: string) =>
    convert(xFile(model), 'out/a', {
      to,
      path: 'a.x',
      scale: 2,
      files: memoryFiles({ 'a.png': image }),
    });
  const warningOf = async (image: Uint8Array, to: string) =>
    (await convertWith(image, to)).diagnostics.find(({ code }) => code === 'TEXTURE_UNREADABLE')?.message;

  test.each([
    ['GIF', ppm('GIF89a', 1, 0, 1, 0)],
    ['BC7', dds({ width: 4, flags: 4, fourCc: 'DX10' }, [98, ...new Array(35).fill(0)])],
    ['BC5', dds({ width: 4, flags: 4, fourCc: 'ATI2' }, new Array(16).fill(0))],
    ['Huffman BMP', huffmanBmp],
    ['masks', dds({ width: 1, flags: 0x40, bits: 16 }, [1, 2])],
    ['JPEG is cut short', twoBlockJpeg().subarray(0, -5)],
  ])('is a warning that names %s', async (kind, bytes) => {
    expect(await warningOf(bytes, 'glb')).toContain(kind);
  });

  const games = formats.filter(({ id, holds, kind }) => holds && kind === 'model' && !id.startsWith('gl'));
  test.each(games.map(({ id }) => id))('does not fail the way to %s, though its headers are sound', async (to) => {
    expect(await warningOf(twoBlockJpeg({ data: [0b0100_0000] }), to)).toContain('JPEG');
  });
});
