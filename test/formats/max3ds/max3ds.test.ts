import { describe, expect, test } from 'vitest';
import { detect, encodeImage } from '../../../src/index.js';
import { transformUvs } from '../../../src/scene/geometry/bake.js';
import { allMaterials, allNodes, allPrimitives, clipDuration } from '../../../src/scene/index.js';
import { cornersOf, forwardOf, loadAs, nodeNamed, RED_PNG } from '../../games/blitz3d/support.js';
import { max3ds, SAMPLE_FILES } from '../../support/blitz3d-files.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { hex, LITTLE } from '../gma/fixtures.js';

const { mesh, node, material, map, chunk, percent } = max3ds;
const read = (edited, nodes?, others?, options?) => loadAs('a.3ds', max3ds.file(edited, nodes, 30), others, options);
const sceneOf = async (...given: Parameters<typeof read>) => (await read(...given)).scene;
const AT_X = [1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0];
const { PI } = Math;

describe('meshes', () => {
  test('with no node a mesh stays as stored, with Z up turned to Y and V turned over', async () => {
    const scene = await sceneOf([mesh('a', { matrix: AT_X, uvs: [0, 0, 1, 0.25] })]);
    expect(cornersOf(scene)).toBeNear([1, 0, 0, 2, 0, 0, 1, 1, 0]);
    expect(allPrimitives(scene)[0].uvs[0]).toBeNear([0, 1, 1, 0.75, 0, 1]);
  });

  test.each([
    ['shared groups', [3, 6], [0, Math.SQRT1_2, Math.SQRT1_2]],
    ['other groups', [1, 2], [0, 0, 1]],
    ['group 0', [0, 0], [0, 0, 1]],
    ['no groups', undefined, [0, 0, 1]],
  ])('faces that meet at a position, with %s', async (_, smoothing, normal) => {
    const points = [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0];
    const [part] = allPrimitives(
      await sceneOf([
        mesh('a', {
          points,
          faces: [
            [0, 1, 2],
            [3, 4, 5],
          ],
          smoothing,
          uvs: [0, 0],
        }),
      ]),
    );
    expect(part.normals.slice(0, 3)).toBeNear(normal);
  });

  test.each([
    ['separate vertices keep a hard edge', [3, 4, 5], [0, 0, 1]],
    ['shared vertices are smooth', [0, 1, 5], [0, Math.SQRT1_2, Math.SQRT1_2]],
  ])('in one smoothing group and without UVs, %s', async (_, second, normal) => {
    const points = [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0];
    const [part] = allPrimitives(await sceneOf([mesh('a', { points, faces: [[0, 1, 2], second], smoothing: [1, 1] })]));
    expect(part.normals.slice(0, 3)).toBeNear(normal);
  });

  test("a vertex leaves the mesh's matrix, moves against the pivot, and goes where the node is", async () => {
    const scene = await sceneOf(
      [mesh('a', { matrix: AT_X })],
      [node('a', { pivot: [1, 0, 0], moves: [[0, 0, 5, 0]], scales: [[0, 2, 1, 3]] })],
    );
    expect(cornersOf(scene)).toBeNear([-2, 0, -5, 0, 0, -5, -2, 3, -5]);
    expect(scene.clips).toEqual([]);
  });

  test('under a mirroring matrix X is negated first', async () => {
    const scene = await sceneOf([mesh('a', { matrix: AT_X.with(0, -1) })], [node('a', { moves: [[0, 0, 0, 0]] })]);
    expect(cornersOf(scene)).toBeNear([0, 0, 0, 1, 0, 0, 0, 1, 0]);
  });

  test('nodes of one object share its mesh, and objects of one name take a node each', async () => {
    const nodes = ['a', 'a', 'b', 'b'].map((name, x) => node(name, { moves: [[0, x, 0, 0]] }));
    const { roots } = await sceneOf([mesh('a'), mesh('b'), mesh('b', { faces: [[0, 2, 1]] })], nodes);
    expect(roots.map((own) => roots.findIndex((first) => first.mesh === own.mesh))).toEqual([0, 0, 2, 3]);
  });

  test('faces with no material, an unknown one or a stray corner', async () => {
    const faces = [
      [0, 1, 2],
      [0, 2, 1],
      [1, 0, 2],
      [0, 1, 9],
    ];
    const { scene, diagnostics } = await read([
      material('m', [255, 0, 0]),
      mesh('a', { faces, materials: { m: [1], gone: [2] } }),
    ]);
    expect(allPrimitives(scene).map((part) => [part.material.name, part.indices.length])).toEqual([
      ['default', 6],
      ['m', 3],
    ]);
    expect(codesOf(diagnostics)).toEqual(['MAX3DS_REFERENCE_IGNORED', 'TRIANGLES_DROPPED']);
  });
});

describe('the keyframer', () => {
  const tipAt = (scene, frame: number) => cornersOf(scene, frame / 30).slice(0, 3);

  test('without ids a node is numbered among all nodes; a parent may come later, but not below its child', async () => {
    const nodes = [
      node('$AMBIENT$', { kind: 0xb001 }),
      node('a', { parent: 2 }),
      node('$$$DUMMY', { instance: 'hub', parent: 1 }),
    ];
    const { scene, diagnostics } = await read([mesh('a')], nodes);
    expect(allNodes(scene).map(({ name }) => name)).toEqual(['hub', 'a']);
    expect(codesOf(diagnostics)).toEqual(['MAX3DS_REFERENCE_IGNORED']);
  });

  test('rotation keys add up, by minus their angles, and a zero axis is no turn', async () => {
    const turns = [
      [0, 3, 0, 0, 0],
      [10, -PI / 2, 0, 0, 1],
      [20, -PI / 2, 1, 0, 0],
    ];
    const scene = await sceneOf([mesh('a')], [node('a', { turns })]);
    expect([0, 10, 20].flatMap((frame) => tipAt(scene, frame))).toBeNear([1, 0, 0, 0, 0, -1, 0, 1, 0]);
    expect(clipDuration(scene.clips[0])).toBe(1);
  });

  test('a step of whole turns is followed, but one within a single frame goes the short way', async () => {
    const spun = await sceneOf(
      [mesh('a')],
      [
        node('a', {
          turns: [
            [0, 0, 0, 0, 1],
            [2, -4 * PI, 0, 0, 1],
          ],
        }),
      ],
    );
    expect([0.25, 0.5].flatMap((frame) => tipAt(spun, frame))).toBeNear([0, 0, -1, -1, 0, 0]);
    const nudged = await sceneOf(
      [mesh('a')],
      [
        node('a', {
          turns: [
            [0, 0, 0, 0, 1],
            [1, 2 * PI - 0.2, 0, 0, 1],
          ],
        }),
      ],
    );
    expect(tipAt(nudged, 0.5)).toBeNear([Math.cos(0.1), 0, -Math.sin(0.1)]);
  });

  test.each([
    // Halfway, a curve is the mean of its ends plus an eighth of the tangents' difference.
    ['Catmull-Rom', 0, [], 4 + (8 - 4) / 8],
    ['tension', 1, [1], 4 + 8 / 8],
    ['continuity', 2, [-1], 4],
    ['bias', 4, [-1], 4 + 8 / 8],
    // Easing over the whole span is at three quarters by then.
    ['ease', 8, [1], 8 * (27 / 32) + 8 * (3 / 64) - 4 * (9 / 64)],
  ])('a spline with %s', async (_, mask, spline, x) => {
    const moves = [[0, 0, 0, 0], { key: [10, 8, 0, 0], mask, spline }, [20, 8, 0, 0]];
    expect(tipAt(await sceneOf([mesh('a')], [node('a', { moves })]), 5)[0]).toBeNear(1 + x);
  });

  test('the rest pose is frame 0, also between keys', async () => {
    const scene = await sceneOf(
      [mesh('a')],
      [
        node('a', {
          moves: [
            [-10, 0, 0, 0],
            [10, 4, 0, 0],
          ],
        }),
      ],
    );
    expect(scene.roots[0].translation).toBeNear([2, 0, 0]);
  });

  test('a spotlight and a camera face their targets, as those move', async () => {
    const nodes = [
      node('eye', { kind: 0xb003, moves: [[0, 0, -5, 0]] }),
      node('eye', {
        kind: 0xb004,
        moves: [
          [0, 0, 0, 0],
          [30, 5, -5, 0],
        ],
      }),
    ];
    const scene = await sceneOf(
      [max3ds.spotlight('lamp', [0, 0, 5], [0, 0, 0]), max3ds.camera('eye', [9, 9, 9], [0, 0, 0])],
      nodes,
    );
    const lamp = nodeNamed(scene, 'lamp_aim');
    const eye = nodeNamed(scene, 'eye_aim');
    expect(lamp.light).toMatchObject({
      type: 'spot',
      color: [1, 0, 0],
      cone: [expect.closeTo(PI / 12), expect.closeTo(PI / 6)],
    });
    expect([...forwardOf(scene, lamp), ...forwardOf(scene, eye), ...forwardOf(scene, eye, 1)]).toBeNear([
      0, -1, 0, 0, 0, -1, 1, 0, 0,
    ]);
    expect(Math.tan(eye.camera.yfov / 2)).toBeNear(Math.tan(PI / 6) * 0.75);
  });
});

describe('materials', () => {
  async function materialWith(settings, others?, options?) {
    const { scene, diagnostics } = await read(
      [material('m', [255, 0, 0], settings), mesh('a', { uvs: [0, 0], materials: { m: [0] } })],
      undefined,
      others,
      options,
    );
    return { ...allMaterials(scene)[0], codes: codesOf(diagnostics) };
  }

  test('colour, transparency, glow and sides', async () => {
    expect(await materialWith([chunk(0xa050, percent(25)), chunk(0xa084, percent(50)), chunk(0xa081)])).toMatchObject({
      baseColor: [1, 0, 0, 0.75],
      emissive: [0.5, 0, 0],
      alphaMode: 'blend',
      doubleSided: true,
    });
  });

  test('a map replaces the colour, and is scaled about its centre', async () => {
    const settings = [
      map(0xa200, 'RED.PNG', chunk(0xa351, LITTLE.u16(2)), chunk(0xa354, LITTLE.f32(2))),
      map(0xa220, 'red.png'),
      map(0xa230, ''),
    ];
    const found = await materialWith(settings, { 'game/red.png': RED_PNG });
    expect(found).toMatchObject({
      baseColor: [1, 1, 1, 1],
      textures: { baseColor: { wrapU: 'mirror' } },
      layers: [{ role: 'reflection' }],
      codes: [],
    });
    expect(transformUvs(Float32Array.of(0.5, 0.5, 1, 1), found.textures.baseColor.transform)).toBeNear([
      0.5, 0.5, 1.5, 1,
    ]);
  });

  test.each([
    ['bombacopy.p', 'game/bombacopy.png', 'TEXTURE_SUBSTITUTED'],
    ['castlewall_l', 'game/CastleWall_large.png', 'MAX3DS_NAME_COMPLETED'],
    ['CASTLEWA.PNG', 'game/art/castlewall.png', 'MAX3DS_NAME_COMPLETED'],
    ['CASTLEWA.PNG', 'game/art/castlewa.png', undefined],
  ])('the cut name %s finds %s', async (name, path, code) => {
    const others = { [path]: RED_PNG, ...(!code && { 'game/castlewall.png': RED_PNG }) };
    const { textures, codes } = await materialWith([map(0xa200, name)], others, { root: 'game' });
    expect([textures.baseColor.image.path, codes[0]]).toEqual([path, code]);
  });

  const png = (...pixels: number[][]) =>
    encodeImage({ width: pixels.length, height: 1, data: Uint8Array.from(pixels.flat()) }, 'png');
  const leafImages = async () => ({
    'game/leaf.png': await png([0, 200, 0, 255]),
    'game/cut.png': await png([255, 255, 255, 255], [0, 0, 0, 255]),
  });
  const LEAF = map(0xa200, 'leaf.png');
  const green = (...alphas: number[]) => alphas.flatMap((alpha) => [0, 200, 0, alpha]);

  test.each([
    ['as it is', [LEAF, map(0xa210, 'cut.png')], green(255, 0)],
    ['inverted', [LEAF, map(0xa210, 'cut.png', chunk(0xa351, LITTLE.u16(8)))], green(0, 255)],
    ['tiled twice', [LEAF, map(0xa210, 'cut.png', chunk(0xa354, LITTLE.f32(2)))], green(0, 255, 0, 255)],
    ["over the material's transparency", [LEAF, chunk(0xa050, percent(100)), map(0xa210, 'cut.png')], green(255, 0)],
    ['with no colour map', [map(0xa210, 'cut.png')], [255, 255, 255, 255, 255, 255, 255, 0]],
  ])('an opacity map becomes the alpha of the base colour: %s', async (_, settings, pixels) => {
    const { textures, baseColor, alphaMode, layers } = await materialWith(settings, await leafImages());
    expect([...textures.baseColor.image.pixels.data]).toEqual(pixels);
    expect([baseColor[3], alphaMode, layers]).toEqual([1, 'mask', []]);
  });

  test('the name of an opacity map counts when the code page is guessed', async () => {
    const settings = [chunk(0xa210, chunk(0xa300, Buffer.from('t\xfcr.png\0', 'latin1')))];
    expect((await materialWith(settings)).layers[0].image.name).toBe('tür.png');
  });

  test('a missing opacity map keeps its name', async () => {
    expect(await materialWith([LEAF, map(0xa210, 'gone.png')], await leafImages())).toMatchObject({
      textures: { baseColor: { image: { name: 'leaf.png' } } },
      layers: [{ role: 'alpha-mask', image: { name: 'gone.png' } }],
    });
  });

  test('a self-illumination map glows, and a second map and a mask are kept', async () => {
    const settings = [LEAF, map(0xa33d, 'cut.png'), map(0xa33a, 'cut.png'), map(0xa33e, 'leaf.png')];
    expect(await materialWith(settings, await leafImages())).toMatchObject({
      emissive: [1, 1, 1],
      textures: { emissive: { image: { name: 'cut.png' } } },
      layers: [{ image: { name: 'cut.png' } }, { image: { name: 'leaf.png' } }],
      codes: ['MAX3DS_DATA_IGNORED'],
    });
  });

  test('a setting with a wrong size spoils only those after it', async () => {
    expect(await materialWith([hex('50a0 ff000000')])).toMatchObject({
      baseColor: [1, 0, 0, 1],
      codes: ['MAX3DS_CHUNK_SKIPPED'],
    });
  });
});

test('a file that is cut short is refused, and a TIFF is not taken for one', async () => {
  expect((await refusalOf(() => loadAs('a.3ds', SAMPLE_FILES['sign.3ds'].subarray(0, 300)))).code).toBe(
    'FILE_CUT_SHORT',
  );
  expect([SAMPLE_FILES['sign.3ds'], hex('4d4d002a 00000008 00010100')].map((bytes) => detect(bytes)?.id)).toEqual([
    '3ds',
    undefined,
  ]);
});

test.each([
  ['is 6 too large', [], 6],
  ['is 6 too small', [], -6],
  ['covers empty headers', [new Uint8Array(14)], 0],
])('a file whose outermost size %s is read whole', async (_, padding, error) => {
  const bytes = Buffer.from(chunk(0x4d4d, chunk(0x3d3d, mesh('a'), mesh('b'), ...padding), ...padding));
  bytes.writeUInt32LE(bytes.length + error, 2);
  const { scene, diagnostics } = await loadAs('a.3ds', bytes);
  expect([allPrimitives(scene).length, diagnostics]).toEqual([2, []]);
});
