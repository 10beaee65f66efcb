import { describe, expect, test } from 'vitest';
import { readTpl, writeTpl } from '../../../src/formats/gma/index.js';
import { encodeImage } from '../../../src/image/codec.js';
import { check, extract, inspect, memoryFiles, pack } from '../../../src/index.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { hex, join, padded, TPL, text, XTPL, zeros } from './fixtures.js';
import { paint, texturePixels } from './support.js';

const GREY = paint(8, 8, (x, y) => [x * 30, x * 30, x * 30, y * 31]);
const oneTexture = (entry: string, size: number) => join(padded(hex(`00000001 ${entry} 1234`)), zeros(size));

test.each([
  ['a TPL', TPL],
  ['an XTPL', XTPL],
  [
    'data out of order, and shared',
    join(
      padded(
        hex('00000003'),
        [0x60, 0x40, 0x60].map((at) => hex(`00000001 000000${at.toString(16)} 0008 0004 0001 0000`)),
      ),
      TPL.subarray(0x60, 0xa0),
    ),
  ],
])('%s is written back byte for byte', (_, bytes) => {
  expect(writeTpl(structuredClone(readTpl(bytes)))).toEqualBytes(bytes);
});

test('textures are listed and decoded by slot', async () => {
  expect((await inspect(TPL)).details).toMatchObject({
    slots: 4,
    textures: ['0: 4 × 4 rgb565, 1 level', '2: 4 × 4 i8, 1 level', '3: 8 × 8 cmpr, 2 levels'],
  });
  const firstPixel = (slot: number) => texturePixels(readTpl(TPL), slot)?.data.subarray(0, 4).join();
  expect([0, 1, 2, 3].map(firstPixel)).toEqual(['255,0,0,255', undefined, '0,0,0,0', '0,0,255,255']);
});

test("Deluxe's textures are DXT1, or in Morton order, and may be compressed", () => {
  expect([...texturePixels(readTpl(XTPL), 0).data.subarray(0, 4)]).toEqual([0, 255, 0, 255]);
  const { data } = texturePixels(readTpl(XTPL), 1);
  expect([...data.filter((_, at) => at % 4 === 0)]).toEqual([0x10, 0x20, 0x40, 0x40, 0x30, 0x40, 0x40, 0x40]);
  expect([data[3], data[11]]).toEqual([0xff, 0x7f]);
});

test.each([
  ["Nintendo's TPL", padded(hex('0020af30 00000001')), 'TPL_BAD_HEADER', /Nintendo/],
  ['bare texels', hex('b1e8a186'.repeat(64)), 'TPL_BAD_HEADER', /bare texels/],
  ['bare black texels', zeros(256), 'TPL_BAD_HEADER', /bare texels/],
  ['a paletted texture', oneTexture('00000009 00000020 0008 0004 0001', 32), 'TPL_UNDECODABLE', /palette/],
  ['a large texture with no data', oneTexture('00000006 00000020 4000 4000 0001', 32), 'TPL_UNDECODABLE', /32 of its/],
  ['an offset past the end', TPL.subarray(0, 0x90), 'OFFSET_OUT_OF_RANGE', /160/],
])('%s is refused with its cause', async (_, bytes, code, message) => {
  expect(await refusalOf(() => extract(bytes, 'out', { path: 'a.tpl' }))).toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test('a texture that lacks its tail is decoded with a warning', async () => {
  expect(codesOf(await check(oneTexture('0000000e 00000020 0010 0004 0001', 32)))).toEqual(['TPL_TEXTURE_SHORT']);
});

describe('extract and pack', () => {
  async function repack(bytes: Uint8Array, changes = {}, options = {}) {
    const extracted = Object.fromEntries((await extract(bytes, 'dir')).files.map((file) => [file.path, file.bytes]));
    const files = memoryFiles(Object.entries({ ...extracted, ...changes }).filter(([, content]) => content));
    return (await pack('dir', 'b.tpl', { files, ...options })).files[0].bytes;
  }

  test.each([[TPL], [XTPL]])('an untouched folder gives the same file (%#)', async (bytes) => {
    expect(await repack(bytes)).toEqualBytes(bytes);
  });

  test('only an edited texture is encoded again, with its mipmaps', async () => {
    const tpl = readTpl(await repack(TPL, { 'dir/003.png': await encodeImage(GREY, 'png') }));
    expect(tpl.entries.slice(0, 3)).toEqual(readTpl(TPL).entries.slice(0, 3));
    expect([tpl.entries[3].format, tpl.entries[3].levels, tpl.entries[3].data.length]).toEqual([3, 4, 128 + 3 * 32]);
    expect(texturePixels(tpl, 3)).toEqual(GREY);
  });

  test("an edit leaves Deluxe's compressed textures as they are", async () => {
    const tpl = readTpl(await repack(XTPL, { 'dir/000.png': await encodeImage(GREY, 'png') }));
    expect([texturePixels(tpl, 0), tpl.entries[1]]).toEqual([GREY, readTpl(XTPL).entries[1]]);
  });

  test('a new image takes the empty slot that it names, or else a new one', async () => {
    const png = await encodeImage(GREY, 'png');
    const tpl = readTpl(await repack(TPL, { 'dir/001.png': png, 'dir/logo.png': png }));
    expect(tpl.entries.map(({ format }) => format)).toEqual([4, 3, 1, 14, 3]);
  });

  test('the option sets every format; and without the original, the manifest does', async () => {
    const formats = (bytes: Uint8Array) => readTpl(bytes).entries.flatMap(({ format, data }) => (data ? format : []));
    expect(formats(await repack(TPL, {}, { textureFormat: 'rgba8' }))).toEqual([6, 6, 6]);
    expect(formats(await repack(TPL, { 'dir/original.bin': undefined }))).toEqual([4, 1, 14]);
  });

  test.each([
    [{ 'dir/000.png': undefined }, 'FILE_NOT_FOUND'],
    [{ 'dir/relicmesh.json': text('{"format":"tpl","version":1,"textures":[{"format":"c8"}]}') }, 'BAD_JSON'],
  ])('a folder that does not add up is refused (%#)', async (changes, code) => {
    expect((await refusalOf(() => repack(TPL, changes))).code).toBe(code);
  });
});
