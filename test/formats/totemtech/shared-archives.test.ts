import { describe, expect, test } from 'vitest';
import { convert, extract, load, memoryFiles, pack, save } from '../../../src/index.js';
import { allImages, allPrimitives } from '../../../src/scene/traverse.js';
import { isoOf } from '../disc/fixtures.js';
import { idOf } from './bytes.js';
import { HERO, levelFiles } from './hero.js';
import { messagesOf, problemsOf } from './support.js';
import { compare, walk } from './walk.js';

const only = (...types: string[]) => HERO.filter(([type]) => types.includes(type));
const OWN = HERO.filter(([type]) => type !== 'MATERIAL' && type !== 'BITMAP');
const SHARED = only('MATERIAL', 'BITMAP');

async function loadHero(path: string, game, select = 'FLAG.TLOD') {
  const { scene, diagnostics } = await load(path, { files: memoryFiles(game), select });
  const found = diagnostics.filter(({ code }) => code === 'TOTEM_ARCHIVE_FOUND');
  return {
    images: allImages(scene).filter(({ pixels }) => pixels).length,
    problems: problemsOf(diagnostics).map(({ code }) => code),
    found: found.flatMap(({ message, others }) => [message, ...others]).map((text) => /"(.*)"/.exec(text)[1]),
  };
}

describe('a shared archive is found', () => {
  test.each(['data/a/S', 'data/S'])('as %s, in a folder and on a disc', async (stem) => {
    const game = {
      ...levelFiles(OWN, 'data/a/L'),
      ...levelFiles(only('SOUND'), 'data/a/M'),
      ...levelFiles(SHARED, stem),
    };
    const expected = { images: 1, problems: [], found: ['S.DGC'] };
    expect(await loadHero('data/a/L.DGC', game)).toEqual(expected);
    expect(await loadHero('game.iso', { 'game.iso': isoOf(game) }, 'L.DGC#FLAG.TLOD')).toEqual(expected);
  });

  test('through another, and past a damaged one', async () => {
    const game = {
      ...levelFiles(OWN),
      ...levelFiles(only('BITMAP'), 'A'),
      'B.DGC': levelFiles(SHARED)['L.DGC'].subarray(0, 2060),
      ...levelFiles(only('MATERIAL'), 'C'),
    };
    expect(await loadHero('L.DGC', game)).toEqual({ images: 1, problems: [], found: ['C.DGC', 'A.DGC'] });
  });

  test('in another file than the output, which could then not be replaced', async () => {
    const files = memoryFiles({ ...levelFiles(OWN), ...levelFiles(HERO, 'M'), ...levelFiles(SHARED, 'S') });
    const { diagnostics } = await convert('L.DGC', 'M.DGC', { files, select: 'FLAG.TLOD', merge: true });
    expect(messagesOf(diagnostics, 'TOTEM_ARCHIVE_FOUND')).toEqual(['Records come from "S.DGC".']);
  });

  test('without reading the levels, if it is SPONGE.DGC or nothing is missing', async () => {
    const other = { 'A.DGC': () => expect.unreachable() };
    const game = { ...levelFiles(OWN), ...levelFiles(SHARED, 'SPONGE'), ...other };
    expect((await loadHero('L.DGC', game)).found).toEqual(['SPONGE.DGC']);
    expect((await loadHero('L.DGC', { ...levelFiles(), ...other })).found).toEqual([]);
  });
});

test.each([
  ['S', {}],
  ['far/S', { with: ['far/S.DGC'] }],
])('pack keeps the material that %s has for a reshaped mesh', async (stem, options) => {
  const game = { ...levelFiles(OWN), ...levelFiles(SHARED, stem) };
  const extracted = await extract('L.DGC', 'x', { files: memoryFiles(game), ...options });
  const folder = Object.fromEntries(extracted.files.map(({ path, bytes }) => [path, bytes]));
  for (const path of ['x/FLAG.TSKIN.glb', 'x/TRI.TMESH.glb']) {
    const { scene } = await load(folder[path]);
    expect(allImages(scene)).toHaveLength(1);
    for (const part of allPrimitives(scene)) part.positions = part.positions.map((value) => 2 * value);
    folder[path] = (await save(scene, 'a.glb')).files[0].bytes;
  }
  const { files, diagnostics } = await pack('x', 'L.DGC', { files: memoryFiles({ ...game, ...folder }), ...options });
  const { changed, added } = compare(game['L.DGC'], files[0].bytes);
  expect([added, messagesOf(diagnostics, 'TOTEM_REFERENCE_MISSING')]).toEqual([[], []]);
  for (const name of ['BODY.TMESH', 'TRI.TMESH']) {
    expect(changed).toContain(idOf(name));
    expect(walk(files[0].bytes, name).materials).toEqual([idOf('RED.TMATERIAL')]);
  }
});
