import { expect, test } from 'vitest';
import { readX, writeX } from '../../../src/formats/directx/index.js';
import { Blitz3D, entityToScene } from '../../../src/games/blitz3d/index.js';
import { convert, load, memoryFiles } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { clipDuration } from '../../../src/scene/animation/pose.js';
import { allPrimitives } from '../../../src/scene/traverse.js';
import {
  clip,
  keys,
  loadX,
  material,
  materials,
  moved,
  solid,
  square,
  triangle,
  xFile,
} from '../../formats/directx/fixtures.js';
import { expectValidGlb } from '../../support/gltf.js';
import { corpusBytes, corpusFiles, corpusJson, corpusPath, describeWith } from '../../support/outside.js';
import { measureScene } from '../../support/scenes.js';

const MOVING = `Frame a { ${moved('1,2,3')} ${solid()} } ${clip(
  'c',
  'a',
  keys(0, [
    [0, '1,0,0,0'],
    [60, '0.5,0.5,0.1,0.7'],
  ]),
  keys(2, [
    [0, '1,2,3'],
    [60, '4,0,1'],
  ]),
)}`;

test('each sequence is a clip at 60 frames a second, and each surface a primitive', async () => {
  const body = `Frame a { ${square(materials([0, 1], material('1;0;0;1'), material('0;1;0;1')))} } ${clip(
    'c',
    'a',
    keys(2, [
      [-10, '0,0,0'],
      [30, '4,0,0'],
    ]),
  )}`;
  const run = xFile(`Frame a {} ${clip('c', 'a', keys(2, [[120, '0,0,0']]))}`);
  const { scene } = await loadX(body, { blitz3d: 'anim', animations: ['run.x'] }, { 'run.x': run });
  expect(scene.clips.map((found) => [found.name, clipDuration(found)])).toEqual([
    ['model', 0.5],
    ['run', 2],
  ]);
  expect([allPrimitives(scene).length, measureScene(scene, 0).box[0]]).toEqual([2, 1]);
});

test('vertex colours show under EntityFX 2 only, in place of the brush', async () => {
  const blitz = new Blitz3D(
    memoryFiles({
      'a.x': xFile(triangle(`${materials([0], material('1;0;0;1'))} MeshVertexColors { 1; 0;0;1;0;1;;; }`)),
    }),
  );
  const mesh = await blitz.loadMesh('a.x');
  const look = () =>
    allPrimitives(entityToScene(mesh)).flatMap(({ colors, material }) => [
      ...(material?.baseColor ?? []),
      ...(colors[0]?.slice(0, 4) ?? []),
    ]);
  expect(look()).toEqual([1, 0, 0, 1]);
  blitz.entityFX(mesh, 2);
  expect(look()).toEqual([1, 1, 1, 1, 0, 1, 0, 1]);
});

test('a mirroring loader matrix keeps faces outward, and mirrors the animation with the model', async () => {
  const plain = (await loadX(MOVING, { blitz3d: 'anim' })).scene;
  const mirrored = (await loadX(MOVING, { blitz3d: 'anim', loaderMatrix: [-1, 0, 0, 0, 1, 0, 0, 0, 1] })).scene;
  for (const time of [0, 0.4, 1]) {
    const [{ box }, seen] = [measureScene(plain, time), measureScene(mirrored, time)];
    expect([...seen.box, seen.volume]).toBeNear([-box[3], box[1], box[2], -box[0], box[4], box[5], 1 / 6]);
  }
});

describeWith(['corpus'], 'real files as Blitz3D loads them', () => {
  const expected = corpusJson('x/expected.json');
  const names = corpusFiles('x', /\.x$/i).filter(
    (name) => (expected[name].secondReader ?? expected[name]).triangles !== null,
  );

  test.each(names)('%s', async (name) => {
    for (const blitz3d of ['mesh', 'anim'] as const) {
      await expectValidGlb(
        (await convert(name, 'a.glb', { files: diskFiles(corpusPath('x')), blitz3d })).files[0].bytes,
      );
    }
    const document = readX(corpusBytes('x', name));
    const still = writeX({
      ...document,
      encoding: 'binary',
      items: document.items.filter((item) => item.kind === 'template' || item.type !== 'AnimationSet'),
    });
    const [mesh, tree] = [
      measureScene((await load(still, { blitz3d: 'mesh' })).scene),
      measureScene((await load(still, { blitz3d: 'anim' })).scene),
    ];
    expect(mesh.triangles).toBe(tree.triangles);
    expect(mesh.box).toBeNear(tree.box, 1e-5 * Math.max(...tree.box.map(Math.abs)));
  });
});
