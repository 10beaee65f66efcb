// B3D and 3DS through Blitz3D's commands.
import { describe, expect, test } from 'vitest';
import { nodesUnder, sumOf } from '../../../src/core/collections.js';
import { Blitz3D, entityToScene } from '../../../src/games/blitz3d/index.js';
import { memoryFiles } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { allMaterials, clipDuration } from '../../../src/scene/index.js';
import { material, materials, texture, triangle, xFile } from '../../formats/directx/fixtures.js';
import { b3d, max3ds, SAMPLE_FILES } from '../../support/blitz3d-files.js';
import { corpusJson, corpusPath, describeWith } from '../../support/outside.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import { cornersOf, loadAs, RED_PNG } from './support.js';

const engine = (files) => new Blitz3D(memoryFiles(files));

describe('B3D', () => {
  const { node, bone, keys, anim, brush, brushes } = b3d;
  const slide = keys(1, [0, 0, 0, 0], [20, 20, 0, 0]);
  const arm = node('arm', {}, bone([0, 1], [1, 1], [2, 1]), slide);

  async function loaded(...chunks) {
    const blitz = engine({ 'a.b3d': b3d.file(chunks) });
    return { blitz, root: await blitz.loadAnimMesh('a.b3d') };
  }

  test("bones move the mesh, whose own transform cancels out; the length is ANIM's", async () => {
    const { blitz, root } = await loaded(node('skin', { at: [0, 7, 0] }, b3d.triangle(), anim(10), arm));
    expect(root.bones.map(({ entity }) => entity.name)).toEqual(['skin', 'arm']);
    blitz.setAnimTime(root, 3);
    const scene = entityToScene(root, { framesPerSecond: 10 });
    expect([...cornersOf(scene).slice(0, 3), blitz.animLength(root), clipDuration(scene.clips[0])]).toBeNear([
      3, 0, -1, 10, 1,
    ]);
  });

  test('the four largest weights are kept', async () => {
    const { blitz, root } = await loaded(
      node(
        'a',
        {},
        b3d.triangle(),
        [1, 5, 2, 6, 7].map((weight) => node('b', {}, bone([0, weight]))),
      ),
    );
    const [{ bones, weights }] = root.surfaces;
    expect([...bones.slice(0, 5), ...weights.slice(0, 5)]).toBeNear([5, 4, 2, 3, 0, 0.35, 0.3, 0.25, 0.1, 1]);
    expect(codesOf(blitz.diagnostics)).toEqual(['BLITZ3D_SKIN_CHANGED']);
  });

  test('keys between a mesh and its bones are lost, and a root without ANIM has no animator', async () => {
    const { blitz, root } = await loaded(
      node('top', {}, node('skin', {}, b3d.triangle(), anim(10), node('between', {}, slide, arm))),
    );
    const [skin] = root.children;
    expect([blitz.animLength(root), ...[...skin.animator.sequences[0].keys.keys()].map(({ name }) => name)]).toEqual([
      -1,
      'arm',
    ]);
    expect(codesOf(blitz.diagnostics)).toEqual(['BLITZ3D_KEYS_IGNORED']);
    expect(cornersOf(entityToScene(root, { framesPerSecond: 1 }), 4)[0]).toBeNear(4);
  });

  test('a mesh below a bone takes the skeleton, and only the last top node is kept', async () => {
    const { root } = await loaded(
      node('first', {}),
      node('body', {}, b3d.triangle(), node('hand', {}, bone([0, 1]), node('sword', {}, b3d.triangle()))),
    );
    expect(nodesUnder([root]).map(({ name, bones }) => [name, bones?.length])).toEqual([
      ['body', undefined],
      ['hand', undefined],
      ['sword', 2],
    ]);
  });

  test("equal brushes merge and colours are cut to 8 bits; LoadMesh drops bones and the mesh's brush", async () => {
    const all = brushes(0, brush('a', []), brush('b', []), brush('red', [], { color: [1, 0, 0, 1] }));
    const { blitz, root } = await loaded(all, node('skin', { at: [0, 7, 0] }, b3d.triangle([0, 1], 2), anim(10), arm));
    expect([root.surfaces.length, ...root.surfaces[0].colors.slice(0, 3)]).toEqual([1, 127, 0, 0]);
    const still = await blitz.loadMesh('a.b3d');
    expect([root, still].map((entity) => allMaterials(entityToScene(entity))[0].baseColor[1])).toEqual([0, 1]);
    expect([still.surfaces[0].bones, still.surfaces[0].positions[1]]).toEqual([undefined, 7]);
  });

  test('LoadAnimSeq matches by name, and needs an animator on both roots', async () => {
    const skin = (...chunks) => b3d.file(node('skin', {}, b3d.triangle(), chunks));
    const jump = node('arm', {}, bone(), keys(1, [0, 0, 9, 0]));
    const blitz = engine({ 'a.b3d': skin(anim(10), arm), 'jump.b3d': skin(anim(4), jump), 'still.b3d': skin() });
    const root = await blitz.loadAnimMesh('a.b3d');
    expect([await blitz.loadAnimSeq(root, 'jump.b3d'), await blitz.loadAnimSeq(root, 'still.b3d')]).toEqual([1, 1]);
    blitz.animate(root, 'loop', 1, 1);
    expect([blitz.animLength(root), ...root.children[0].position]).toEqual([4, 0, 9, 0]);
  });

  test('LoaderMatrix has no effect, and version 2 does not load', async () => {
    const blitz = engine({ 'a.b3d': b3d.file(node('a', {}, b3d.triangle())), 'new.b3d': b3d.file().with(8, 2) });
    blitz.loaderMatrix('b3d', 2, 0, 0, 0, 2, 0, 0, 0, 2);
    expect([(await blitz.loadMesh('a.b3d')).surfaces[0].positions[2], ...codesOf(blitz.diagnostics)]).toEqual([
      1,
      'BLITZ3D_COMMAND_FAILED',
    ]);
    expect((await refusalOf(() => blitz.loadMesh('new.b3d'))).code).toBe('B3D_BAD_FILE');
  });
});

describe('3DS', () => {
  const { mesh, node } = max3ds;
  const placed = mesh('a', { matrix: [1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0] });

  test('Y and Z swap until a program sets another matrix, whatever the file is called', async () => {
    const blitz = engine({ 'a.dat': max3ds.file([mesh('a')]) });
    const swapped = await blitz.loadAnimMesh('a.dat');
    expect([blitz.animLength(swapped), ...swapped.children[0].surfaces[0].positions]).toEqual([
      -1, 1, 0, 0, 1, 1, 0, 2, 0, 0,
    ]);
    blitz.loaderMatrix('3DS', 1, 0, 0, 0, 1, 0, 0, 0, 1);
    expect((await blitz.loadMesh('a.dat')).surfaces[0].positions).toBeNear([1, 0, 0, 2, 0, 0, 1, 0, 1]);
  });

  test('LoadMesh applies the pivot but no key; keys are straight, and those past the length are dropped', async () => {
    const moves = [
      [0, 5, 0, 0],
      [8, 5, 0, 8],
      [10, 5, 0, 8],
      [11, 9, 9, 9],
    ];
    const blitz = engine({ 'a.3ds': max3ds.file([placed], [node('a', { pivot: [0, 0, 2], moves })]) });
    expect((await blitz.loadMesh('a.3ds')).surfaces[0].positions.slice(0, 3)).toBeNear([1, -2, 0]);
    const root = await blitz.loadAnimMesh('a.3ds');
    blitz.setAnimTime(root, 2);
    expect(root.children[0].position).toBeNear([5, 2, 0]);
    expect(root.animator.sequences[0].keys.get(root.children[0]).position.frames).toEqual([0, 8, 10]);
  });

  test('a node is ignored if its parent has no id, or its mesh was used', async () => {
    const nodes = [
      node('$$$DUMMY', { instance: 'bare' }),
      node('a', { parent: 0 }),
      node('$$$DUMMY', { instance: 'hub', id: 2 }),
      node('b', { parent: 2 }),
      node('b'),
    ];
    const blitz = engine({ 'a.3ds': max3ds.file([placed, mesh('b')], nodes) });
    const { children } = await blitz.loadAnimMesh('a.3ds');
    expect(children.map((child) => nodesUnder([child]).map(({ name }) => name))).toEqual([
      ['a'],
      ['bare'],
      ['hub', 'b'],
    ]);
    expect(blitz.diagnostics).toMatchObject([{ code: 'BLITZ3D_KEYS_IGNORED', count: 2 }]);
  });
});

test("a texture is found beside the model, then along its path below the program's folder", async () => {
  const model = xFile(triangle(materials([0], material(undefined, texture('tex\\\\a.png')))));
  const pathAmong = async (...paths: string[]) => {
    const files = memoryFiles([['game/models/m.x', model], ...paths.map((path) => [path, RED_PNG])]);
    return (await new Blitz3D(files, 'game').loadMesh('models/m.x')).surfaces[0].brush.texture.path;
  };
  const places = ['game/models/a.png', 'game/Tex/a.png', 'game/a.png', 'game/models/tex/a.png'];
  expect(await Promise.all(places.map((_, i) => pathAmong(...places.slice(i))))).toEqual([
    ...places.slice(0, 3),
    undefined,
  ]);
});

test('the option takes the formats of the table, and no other', async () => {
  const { scene } = await loadAs('sign.3ds', SAMPLE_FILES['sign.3ds'], {}, { blitz3d: 'anim' });
  expect(scene.roots[0].children.map(({ name }) => name)).toEqual(['post']);
  const { diagnostics } = await loadAs('imp.md2', SAMPLE_FILES['imp.md2'], {}, { blitz3d: 'mesh' });
  expect(diagnostics.find(({ code }) => code === 'OPTION_UNUSED').message).toContain('x, b3d, 3ds');
});

describeWith(['corpus'], "real B3D and 3DS files, against the engine's own loader code", () => {
  const readings = Object.entries(corpusJson('blitz', 'blitz3d-readings.json')).filter(([path]) =>
    /\.(b3d|3ds)$/i.test(path),
  );

  test.each(readings)('%s has as many entities, surfaces and vertices', async (path, reading) => {
    const blitz = new Blitz3D(diskFiles(), corpusPath('blitz'));
    for (const command of ['loadMesh', 'loadAnimMesh']) {
      const root = await blitz[command](path);
      const surfaces = nodesUnder([root]).flatMap((entity) => entity.surfaces);
      expect(reading[command]).toMatchObject({
        entities: nodesUnder([root]).length,
        surfaces: surfaces.length,
        vertices: sumOf(surfaces, ({ positions }) => positions.length / 3),
        ...(command === 'loadAnimMesh' && { animLength: blitz.animLength(root) }),
      });
    }
  });

  test('LoadAnimSeq gives the same pose', async () => {
    const [path, { loadAnimSeq }] = readings.find(([, reading]) => reading.loadAnimSeq);
    const blitz = new Blitz3D(diskFiles(), corpusPath('blitz', path, '..'));
    const root = await blitz.loadAnimMesh(corpusPath('blitz', path));
    const { time, bboxMin: low, bboxMax: high } = loadAnimSeq.frames[1];
    blitz.setAnimTime(root, time, await blitz.loadAnimSeq(root, loadAnimSeq.file));
    expect(measureScene(entityToScene(root)).box).toBeNear([low[0], low[1], -high[2], high[0], high[1], -low[2]], 1e-3);
  });
});
