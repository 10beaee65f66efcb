import { expect, test } from 'vitest';
import { load, memoryFiles, openRun } from '../../../src/index.js';
import { allMaterials, clipDuration } from '../../../src/scene/index.js';
import { measureScene } from '../../support/scenes.js';
import { FPS_GAME, fields, MODEL, SEGMENT, tga } from './fixtures.js';

const PEOPLE = 'Files/entitybank/people';
const runOver = (files) => openRun({ files: memoryFiles(files) });

test('each entity is a look of its model, and the namesake is the usual one', async () => {
  const run = runOver(FPS_GAME);
  const [guard, captain] = (await run.assets()).filter(({ path }) => path.endsWith('Guard.X'));
  expect(guard.variant).toBeUndefined();
  expect(guard.options).toMatchObject({
    texture: `${PEOPLE}/guard_1_D.tga`,
    normalMap: `${PEOPLE}/guard_N.tga`,
    specularMap: `${PEOPLE}/guard_S.tga`,
    scale: 0.5,
    transform: [{ rotate: [0, -180, 0] }],
  });
  expect(captain.variant).toBe('Guard_Captain');
  expect(captain.options).toEqual({
    root: '',
    texture: `${PEOPLE}/guard_2_D2.tga`,
    tint: false,
    alphaMode: 'opaque',
    rotate: [0, 0, 90],
    fromGame: ['alphaMode', 'rotate', 'texture', 'tint'],
  });
  const { scene } = await run.load(guard);
  const seconds = Object.fromEntries(scene.clips.map((clip) => [clip.name, clipDuration(clip)]));
  expect(seconds).toEqual({ all: expect.any(Number), walk: expect.closeTo(8 / 40), anim3: expect.closeTo(10 / 40) });
});

test.each([
  ['a missing effect', 'gone.fx', 'D D2 N', { texture: 'a_D2' }],
  ['a bump effect', 'bumpent.fx', 'D D2 N S', { texture: 'a_D', normalMap: 'a_N' }],
  ['a bump effect without D', 'bumpent.fx', 'D2 N', { texture: 'a_D2', normalMap: 'a_N' }],
  ['a bump effect without N', 'bumpbone.fx', 'D D2 S', { texture: 'a_D2' }],
  ['a bump effect without D2', 'bumpent.fx', 'D N', { texture: 'a_D', normalMap: 'a_N' }],
  ['illumination', 'illuminationent.fx', 'D D2 I', { texture: 'a_D2', emissiveMap: 'a_I' }],
  ['a floor', 'floor_spec_ill.fx', 'D D2 I', { texture: 'a_D', specularMap: 'a_I', emissiveMap: 'a_I' }],
])('the images for %s', async (_, effect, endings, wanted) => {
  const [{ options }] = await runOver({
    'entitybank/a.x': MODEL,
    'entitybank/a.fpe': fields(
      'model=entitybank\\a.x',
      'texturepath=art\\',
      'textured=a_d2.tga',
      `effect=fx\\${effect}`,
    ),
    ...(effect !== 'gone.fx' && { [`fx/${effect}`]: fields() }),
    'art/a_D2.tga': tga(1),
    ...Object.fromEntries(endings.split(' ').map((ending) => [`art/a_${ending}.dds`, tga(1)])),
  }).assets();
  const images = Object.entries(options).filter(([name]) => /^texture$|Map$/.test(name));
  expect(images.sort()).toEqual(
    Object.entries(wanted)
      .map(([name, stem]) => [name, `art/${stem}.dds`])
      .sort(),
  );
});

test('a segment has its meshes and entities in place, and no shape that cuts holes', async () => {
  const { scene, diagnostics } = await load(SEGMENT, { files: memoryFiles(FPS_GAME) });
  expect(diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect(scene.roots.map(({ name }) => name)).toEqual(['WALL', 'WALL_2', 'captain']);
  // A quarter turn takes the engine's +X to its -Z, which is glTF's +Z.
  const { box } = measureScene({ ...scene, roots: [scene.roots[1]], clips: [] });
  expect(box).toEqual([0, 0, -50, 0, 1, -48].map((value) => expect.closeTo(value)));
  const [wall, captain, ...others] = allMaterials(scene);
  expect(others).toEqual([]);
  expect(Object.keys(wall.textures).sort()).toEqual(['baseColor', 'emissive', 'specular']);
  expect([wall, captain].map(({ textures }) => textures.baseColor.image.name)).toEqual([
    'wall_D.tga',
    'guard_2_D2.tga',
  ]);
});

test('parts that share a texture show one image, and keep their own maps', async () => {
  const parts = [0, 1].flatMap((p) => [`meshname${p} = meshbank\\wall.x`, `texture${p} = texturebank\\wall_d2.tga`]);
  const files = memoryFiles({ ...FPS_GAME, [SEGMENT]: fields(...parts, 'effect0 = effectbank\\wall_spec_ill.fx') });
  const shown = allMaterials((await load(SEGMENT, { files })).scene).map(({ textures }) => [
    textures.baseColor.image.name,
    'specular' in textures,
  ]);
  expect(shown).toEqual([
    ['wall_D2.tga', true],
    ['wall_D2.tga', false],
  ]);
});

test('a part that is missing, is a segment or lies outside the game is left out, and so is a texture out there', async () => {
  const path = 'a/b/c/Files/segments/Loop.fps';
  const files = memoryFiles({
    'own.x': MODEL,
    'own.tga': tga(1),
    'a/b/c/Files/wall.x': MODEL,
    [path]: fields(
      'meshname0 = gone.x',
      'meshname1 = segments\\Loop.fps',
      'meshname2 = ..\\..\\..\\..\\own.x',
      'meshname3 = wall.x',
      'texture3 = ..\\..\\..\\..\\own.tga',
    ),
  });
  const { scene, diagnostics } = await load(path, { files });
  expect(diagnostics.filter(({ severity }) => severity !== 'info')).toMatchObject([
    { code: 'FPS_PART_MISSING', count: 3 },
  ]);
  expect(allMaterials(scene).map(({ textures }) => textures)).toEqual([{}]);
});
