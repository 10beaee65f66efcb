import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { parseTexture } from '../../../src/games/luanti/textures.js';
import { load, memoryFiles } from '../../../src/index.js';
import { allMaterials, pixelsOf } from '../../../src/scene/index.js';
import { LUANTI_FILES } from './mods.js';

const png = (width: number, height: number, hex: string) =>
  new Uint8Array(PNG.sync.write({ width, height, data: Buffer.from(hex.replaceAll(' ', ''), 'hex') }));

const files = memoryFiles({
  'a.b3d': LUANTI_FILES['farm/models/cow.b3d'],
  'pair.png': png(2, 1, '204060ff 80808000'),
  'four.png': png(2, 2, '010000ff 020000ff 030000ff 040000ff'),
  'mask.png': png(1, 1, '0fffffff'),
});

test.each([
  ['pair.png^[colorize:#f00', 2, 'ff0000ff ff000000'],
  ['pair.png^[colorize:#ff0000:51', 2, '4d334dff 99666600'],
  ['pair.png^[colorize:#ff000033', 2, '4d334dd6 99666600'],
  ['pair.png^[colorize:Blue#8:alpha', 2, '0000ff88 0000ff00'],
  ['pair.png^[multiply:#ff8000', 2, '202000ff 80400000'],
  ['pair.png^[opacity:64', 2, '20406040 80808000'],
  ['pair.png^[invert:ra', 2, 'df406000 7f8080ff'],
  ['pair.png^[brighten^[noalpha', 2, '90a0b0ff c0c0c0ff'],
  ['pair.png^[mask:mask.png', 2, '004060ff 00808000'],
  ['pair.png^[mask:mask.png\\^[multiply\\:red^[resize:8x8', 2, '000000ff 00000000'],
  ['mask.png^(pair.png^[colorize:black)', 2, '000000ff 0fffffff'],
  ['pair.png^[transformR90', 1, '80808000 204060ff'],
  ['pair.png^[transform3', 1, '204060ff 80808000'],
  ['four.png^[transformFXR90', 2, '010000ff 030000ff 020000ff 040000ff'],
  ['four.png^[transformfy^[transform2', 2, '020000ff 010000ff 040000ff 030000ff'],
  ['four.png^[sheet:2x2:1,0', 1, '020000ff'],
  ['four.png^[verticalframe:2:1', 2, '030000ff 040000ff'],
])('%s', async (text, width, hex) => {
  const { image, ignored } = parseTexture(text, (name) => name);
  const { scene } = await load('a.b3d', { files, surfaces: [image] });
  const pixels = await pixelsOf(allMaterials(scene)[0].textures.baseColor.image);
  expect([ignored, pixels.width, Buffer.from(pixels.data).toString('hex')]).toEqual([
    [],
    width,
    hex.replaceAll(' ', ''),
  ]);
});

test.each([[[{ flip: 'x' }]], [['pair.png', { crop: [0, 0, 2, 1] }]], [['pair.png', { flip: 'x', rotate: 90 }]]])(
  'the list %j is refused',
  async (texture) => {
    await expect(load('a.b3d', { files, texture })).rejects.toMatchObject({ code: 'BAD_OPTION' });
  },
);
