import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert, load, memoryFiles, pack, save } from '../../src/index.js';
import { allImages, allNodes } from '../../src/scene/index.js';
import { squareModel, TPL } from '../formats/gma/fixtures.js';
import { gmaWith } from '../games/monkey-ball/game-fixtures.js';
import * as pk from '../games/painkiller/fixtures.js';
import { meshNode, sceneWith } from '../games/painkiller/helpers.js';
import { ROOT } from '../support/command.js';
import { quad } from '../support/features.js';
import { codesOf } from '../support/scenes.js';

const examples = (folder: string, ...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, new Uint8Array(readFileSync(join(ROOT, 'examples', folder, name)))]));
const recordOf = ({ files }) => Object.fromEntries(files.map(({ path, bytes }) => [path, bytes]));
const nodes = (...names: string[]) => sceneWith(...names.map((name) => meshNode(name, [quad()])));

const KOI = examples('directx', 'koi.x', 'koi.png');
const REEF = examples('totemtech', 'REEF.DGC', 'REEF.NGC');
const GMA = { 'a.gma': gmaWith(['floor', 'rock'].map((name) => [name, squareModel()])), 'a.tpl': TPL };
const TGA = await pk.imageFile('tga');
const floor = pk.mpkMesh('floor', [pk.run(0, 2, 'brick')]);
const LEVEL = {
  'Maps/a.mpk': pk.mpk(floor, pk.mpkMesh('zone01', [])),
  'Maps/MOPPCode/a.mpk/floor.mopp': pk.bytes([1]),
  'Textures/Levels/a/brick.tga': TGA,
};

/** Takes the first file to a GLB, edits that, and writes it back. `changed` are the files that differ or are new. */
async function writeBack(game, { edit = undefined, reading = {}, writing = {} } = {}) {
  const [path] = Object.keys(game);
  let [{ bytes }] = (await convert(path, 'out/a.glb', { files: memoryFiles(game), ...reading })).files;
  if (edit) {
    const { scene } = await load(bytes);
    edit(scene);
    [{ bytes }] = (await save(scene, 'out/a.glb')).files;
  }
  const files = memoryFiles({ ...game, 'out/a.glb': bytes });
  const result = await convert('out/a.glb', path, { files, ...writing });
  const changed = result.files.filter((file) => !game[file.path] || Buffer.compare(game[file.path], file.bytes));
  const warnings = codesOf(result.diagnostics.filter(({ severity }) => severity !== 'info'));
  return { changed: changed.map((file) => file.path), warnings, paths: result.files.map((file) => file.path) };
}

function nudge(scene) {
  const [primitive] = allNodes(scene).find(({ mesh }) => mesh).mesh.primitives;
  primitive.positions = primitive.positions.map((value, i) => (i === 0 ? value + 0.001 : value));
}

/** The diagnostic with which the work is refused, or undefined if it is done. */
async function lossOf(work: Promise<unknown>) {
  try {
    await work;
  } catch (error) {
    if (error.code === 'OUTPUT_WOULD_LOSE') return error.diagnostic;
    throw error;
  }
}

describe('an unedited model', () => {
  const GAMES = {
    x: KOI,
    b3d: examples('b3d', 'jellyfish.b3d', 'jellyfish.png'),
    gma: GMA,
    stage: examples('monkey-ball', 'STAGE201.lz', 'st201.gma', 'st201.tpl', 'common.gma'),
    dgc: REEF,
    mpk: LEVEL,
    dat: { 'a.dat': pk.bytes(pk.itemDat('box'), [1, 2, 3]), 'skin.tga': TGA },
  };

  test.each(Object.keys(GAMES))('changes no file of %s, and the least edit does', async (format) => {
    const game = GAMES[format];
    const { changed, warnings, paths } = await writeBack(game);
    expect([changed, warnings, paths[0]]).toEqual([[], [], Object.keys(game)[0]]);
    expect((await writeBack(game, { edit: nudge, writing: { force: true } })).changed).not.toEqual([]);
  });

  test('changes no file when a program loads and saves it', async () => {
    const files = memoryFiles(KOI);
    const saved = await save((await load('koi.x', { files })).scene, 'koi.x', { files });
    expect(saved.files.map(({ path }) => path)).toEqual(['koi.x']);
    expect(saved.files[0].bytes).toEqualBytes(KOI['koi.x']);
  });

  test('changes no file when it was selected from a GMA', async () => {
    expect((await writeBack(GMA, { reading: { select: 'rock' } })).changed).toEqual([]);
  });

  test('keeps a level and its collision cache when only a texture is edited', async () => {
    const bytes = await pk.imageFile('png', [0, 0, 255, 255]);
    const edit = (scene) => Object.assign(allImages(scene)[0], { bytes });
    const { changed, warnings } = await writeBack(LEVEL, { edit });
    expect([changed, warnings]).toEqual([['Textures/Levels/a/brick.dds'], []]);
    expect((await writeBack(LEVEL, { edit: nudge })).warnings).toContain('PK_COLLISION_CACHE_STALE');
  });

  test('is written anew for an option that asks for another form', async () => {
    expect((await writeBack(GMA, { writing: { gmaModel: 'effective' } })).changed).toContain('a.gma');
  });

  test('still has the warning for an edit that the format cannot hold', async () => {
    const edit = (scene) => Object.assign(scene.roots[0], { light: { type: 'point', color: [1, 1, 1], intensity: 1 } });
    expect(await writeBack(LEVEL, { edit })).toMatchObject({ changed: [], warnings: ['FEATURE_DROPPED'] });
  });
});

test('a level that is copied over another warns of the collision cache', async () => {
  const files = memoryFiles({ ...LEVEL, 'b.mpk': pk.mpk(floor) });
  expect(codesOf((await convert('b.mpk', 'Maps/a.mpk', { files })).diagnostics)).toContain('PK_COLLISION_CACHE_STALE');
});

describe('a write that would lose what the scene never had', () => {
  test('is refused for a GMA, unless it is a merge or forced', async () => {
    const files = memoryFiles(GMA);
    const loss = await lossOf(save(nodes('rock', 'tree'), 'a.gma', { files }));
    expect(loss).toMatchObject({ subjects: ['floor'], options: ['merge', 'force'] });
    const namesWith = async (options) => {
      const written = memoryFiles(recordOf(await save(nodes('tree'), 'a.gma', { files, ...options })));
      return (await load('a.gma', { files: written })).scene.roots.map(({ name }) => name);
    };
    expect(await namesWith({ merge: true })).toEqual(['floor', 'rock', 'tree']);
    expect(await namesWith({ force: true })).toEqual(['tree']);
  });

  test('is refused for a model that joined the GMA after the scene was read', async () => {
    const { scene } = await load('a.gma', { files: memoryFiles(GMA) });
    scene.roots.pop();
    const grown = gmaWith(['floor', 'rock', 'tree'].map((name) => [name, squareModel()]));
    const files = memoryFiles({ ...GMA, 'a.gma': grown });
    expect((await lossOf(save(scene, 'a.gma', { files }))).subjects).toEqual(['tree']);
  });

  test('is refused for a model that is not from the level, and for an edited level that has more than a scene gives back', async () => {
    const files = memoryFiles(REEF);
    const loss = await lossOf(save(nodes('JELLY'), 'REEF.DGC', { files }));
    expect(loss.options).toEqual(['merge', 'force']);
    expect(loss.subjects).toContain('DB:>REEF>CORAL.TLOD');
    expect(await lossOf(writeBack(REEF, { edit: nudge }))).toBeDefined();
    expect(await lossOf(save(nodes('JELLY'), 'REEF.DGC', { files, force: true }))).toBeUndefined();
  });

  test('is not the deleting of a model from a whole DGC', async () => {
    const game = recordOf(await save(nodes('arm', 'crate'), 'L.DGC'));
    expect((await writeBack(game, { edit: (scene) => scene.roots.pop() })).changed).toContain('L.DGC');
    const loss = await lossOf(save(nodes('arm'), 'L.DGC', { files: memoryFiles(game) }));
    expect(loss.subjects).toEqual(['DB:>L>crate.TLOD']);
  });

  test('is refused for an archive that is copied over another', async () => {
    const entries = (...names: string[]) => pk.pak(names.map((name) => [name, pk.bytes([1])]));
    const other = recordOf(await save(nodes('arm'), 'L.DGC'));
    const files = memoryFiles({ 'a.pak': entries('a.txt'), 'b.pak': entries('A.txt', 'b.txt'), ...REEF, ...other });
    expect((await lossOf(convert('a.pak', 'b.pak', { files }))).subjects).toEqual(['b.txt']);
    expect(await lossOf(convert('b.pak', 'a.pak', { files }))).toBeUndefined();
    expect(await lossOf(convert('a.pak', 'b.pak', { files, force: true }))).toBeUndefined();
    expect((await lossOf(convert('REEF.DGC', 'L.DGC', { files }))).subjects).toContain('DB:>L>arm.TLOD');
  });

  test('is refused for a folder that is packed over an archive which it was not extracted from', async () => {
    const game = { 'b.pak': pk.pak(['a.txt', 'b.txt'].map((name) => [name, pk.bytes([1])])), 'b/a.txt': pk.bytes([2]) };
    const files = memoryFiles(game);
    expect((await lossOf(pack('b', 'b.pak', { files }))).subjects).toEqual(['b.txt']);
    expect(await lossOf(pack('b', 'b.pak', { files, force: true }))).toBeUndefined();
    const extracted = memoryFiles({ ...game, 'b/relicmesh.json': pk.text('{"format":"pak","version":1}') });
    expect(await lossOf(pack('b', 'b.pak', { files: extracted }))).toBeUndefined();
  });

  test('is refused for helpers and clips that an option left out, but not for deleted ones', async () => {
    expect((await lossOf(writeBack(LEVEL, { reading: { helpers: false } }))).subjects).toEqual(['zone01']);
    expect((await lossOf(writeBack(KOI, { reading: { static: true } }))).message).toContain('clip');
    expect((await writeBack(LEVEL, { writing: { helpers: false } })).changed).toContain('Maps/a.mpk');
    expect((await writeBack(KOI, { edit: (scene) => scene.clips.splice(0) })).changed).toContain('koi.x');
    const stage = examples('monkey-ball', 'STAGE201.lz', 'st201.gma', 'st201.tpl', 'common.gma');
    expect(await lossOf(writeBack(stage, { reading: { helpers: false } }))).toBeUndefined();
  });

  test('is refused for an object of an unknown class', async () => {
    const objects = [
      [1, 0, pk.worldMesh('box')],
      [2, 0, pk.bytes(pk.str('lamp'), [7])],
    ];
    const game = { 'a.dat': pk.container(['a.dat', 'WorldMesh', 'Light'], objects) };
    expect((await writeBack(game)).changed).toEqual([]);
    expect((await lossOf(writeBack(game, { edit: nudge }))).subjects).toEqual(['lamp']);
  });
});
