import { expect, test } from 'vitest';
import { load, memoryFiles } from '../../../src/index.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { imageFile, itemDat, mpk, mpkMesh, pak, run, text } from './fixtures.js';
import { loadFrom, materialOf, pathsOf, throughGlb } from './helpers.js';

const IMAGE = await imageFile('tga');
const levelWith = (name: string) => mpk(mpkMesh('m', [run(0, 2, name)]));
const foundIn = ({ scene }) => materialOf(scene, 'm').textures.baseColor.image.path;

test('the places are tried in the order of the game, and then those of the user', async () => {
  const places = [
    'Data/TEXTURES/levels/A/Wall.dds',
    'Data/TEXTURES/levels/A/wall.tga',
    'Data/TEXTURES/levels/A/wall.bmp',
    'Data/TEXTURES/Items/wall.dds',
    'Data/TEXTURES/Models/wall.dds',
    'Data/Maps/wall.png',
    'elsewhere/wall.dds',
  ];
  for (const [index, place] of places.entries()) {
    const files = {
      'Data/Maps/a.mpk': levelWith('wall.bmp'),
      ...Object.fromEntries(places.slice(index).map((path) => [path, IMAGE])),
    };
    const result = await loadFrom(files, undefined, { texturePaths: ['elsewhere'] });
    expect(foundIn(result)).toBe(place);
    expect(codesOf(result.diagnostics).includes('PK_TEXTURE_OUT_OF_REACH')).toBe(index >= 5);
  }
});

test.each([
  ['..\\other\\wall', 'Data/Textures/Levels/other/wall.dds'],
  ['Special/wall.psd', 'Data/Textures/Special/wall.dds'],
  ['C:\\art\\wall.tga', 'Data/Textures/Levels/a/wall.dds'],
  ['wall.01', 'Data/Textures/Levels/a/wall.01.dds'],
])('%s leads to %s', async (name, path) => {
  expect(foundIn(await loadFrom({ 'Data/Maps/a.mpk': levelWith(name), [path]: IMAGE }))).toBe(path);
});

test("another level's folder is not searched, and the warning says what was", async () => {
  const { diagnostics } = await loadFrom({
    'Data/Maps/a.mpk': levelWith('wall'),
    'Data/Textures/Levels/b/wall.dds': IMAGE,
  });
  expect(diagnostics).toMatchObject([
    { code: 'TEXTURE_MISSING', message: expect.stringContaining('"Data/Textures/Levels/a"') },
  ]);
});

test('a name longer than any path is damage', async () => {
  expect((await refusalOf(() => loadFrom({ 'a.mpk': levelWith('../'.repeat(400)) }))).code).toBe('PK_BAD_FIELD');
});

test('an item in a subfolder has its textures in Items', async () => {
  const files = {
    'Data/Items/keys/a.dat': itemDat('m'),
    'Data/Textures/Items/skin.dds': IMAGE,
    'Data/Textures/Models/skin.dds': IMAGE,
  };
  expect(foundIn(await loadFrom(files))).toBe('Data/Textures/Items/skin.dds');
});

test('a source that cannot list its folders will do', async () => {
  const { read } = memoryFiles({ 'Maps/a.mpk': levelWith('wall'), 'Textures/Levels/a/wall.tga': IMAGE });
  expect(foundIn(await load('Maps/a.mpk', { files: { read } }))).toBe('Textures/Levels/a/wall.tga');
});

test('an installed game needs no unpacking, and its later archives win', async () => {
  const newer = await imageFile('tga', [0, 0, 255, 255]);
  const game = {
    'Data/Maps.pak': pak([['a.mpk', levelWith('wall')]]),
    'Data/Levels.pak': pak([['L/L.CLevel', text('o.Map = "a.mpk"')]]),
    'Data/Textures.pak': pak([['Levels/a/wall.tga', IMAGE]]),
    'Data/textures2.pak': pak([['Levels/a/wall.tga', newer]]),
    'Data/Textures1.pak': text('damaged'),
  };
  const { scene, diagnostics } = await loadFrom(game);
  expect(materialOf(scene, 'm').textures.baseColor.image.bytes).toEqualBytes(newer);
  expect(scene.extras.painkiller).toEqual({ level: 'L', scale: 0.3, overbright: false });
  expect(codesOf(diagnostics)).toEqual(['PK_NEIGHBOUR_UNREADABLE']);
  expect(pathsOf((await throughGlb(game, 'Data/Maps/a.mpk')).files)).toEqual(['Data/Maps/a.mpk']);
});

test.each([
  ['game/maps/b.mpk', 'game/Textures/Levels/b/wall.dds'],
  ['game/Items/b.dat', 'game/Textures/Items/wall.dds'],
  ['Data/Models/foes/b.pkmdl', 'Data/Textures/Models/wall.dds'],
  ['home/maps/work/b.mpk', 'home/maps/work/wall.dds'],
  ['models/b.mpk', 'models/wall.dds'],
])('the texture of %s is written to %s', async (output, path) => {
  const { files } = await throughGlb({ 'in/a.mpk': levelWith('wall'), 'in/wall.tga': IMAGE }, output);
  expect(pathsOf(files)).toEqual([output, path]);
});
