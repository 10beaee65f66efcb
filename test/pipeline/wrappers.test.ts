import { expect, test } from 'vitest';
import { readLz } from '../../src/formats/gma/index.js';
import { convert, memoryFiles } from '../../src/index.js';
import { layer, layeredModel, squareModel, TPL } from '../formats/gma/fixtures.js';
import { gmaWith, packed } from '../games/monkey-ball/game-fixtures.js';

const GMA = gmaWith([['A', layeredModel([layer(0x14, 0, 0)])]]);
const SOURCE = { 'in/a.gma': GMA, 'in/a.tpl': TPL };
const written = async (gma, options = {}) => {
  const files = memoryFiles({ ...SOURCE, 'out/a.gma.lz': gma, 'out/a.tpl.lz': packed(TPL) });
  return (await convert('in/a.gma', 'out/a.gma.lz', { files, ...options })).files.map(({ bytes }) => bytes);
};

test('a wrapper whose content is unchanged keeps its bytes', async () => {
  expect(await written(packed(GMA))).toEqual([packed(GMA)]);
});

test('a wrapper is packed anew for other content, for another header, and over a damaged file', async () => {
  for (const replaced of [packed(gmaWith([['A', squareModel()]])), packed(GMA).subarray(0, 20)])
    expect(readLz((await written(replaced))[0]).content).toEqualBytes(GMA);
  expect(readLz((await written(packed(GMA), { game: 'fzero' }))[0]).variant).toBe('fzero');
});
