import { describe, expect, test } from 'vitest';
import { readB3d, writeB3d } from '../../../src/formats/b3d/index.js';
import { convert, load, save } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { allMaterials, allPrimitives, createNode, createScene, pixelsOf } from '../../../src/scene/index.js';
import { cornersOf, loadAs, png, RED_PNG } from '../../games/blitz3d/support.js';
import { b3d, SAMPLE_FILES } from '../../support/blitz3d-files.js';
import { ROOT } from '../../support/command.js';
import { useIrrlicht } from '../../support/irrlicht.js';
import { corpusBytes, corpusFiles, corpusPath, describeWith } from '../../support/outside.js';
import { codesOf, measureScene, refusalOf, sourceOf } from '../../support/scenes.js';
import { square } from '../../three/fixtures.js';
import { join, LITTLE, zeros } from '../gma/fixtures.js';

const { node, triangle, bone, keys, anim, brush, brushes, texture, chunk } = b3d;
const read = (chunks, others?, options?) => loadAs('a.b3d', b3d.file(chunks), others, options);
const FLAG = SAMPLE_FILES['flag.b3d'];
const HALF = Math.SQRT1_2;

describe('the document', () => {
  test('rewrites byte for byte, with unknown chunks, spare bytes and NaNs', () => {
    const nan = LITTLE.u32(0x7fa00001);
    const odd = join(
      b3d.file(chunk('XTRA', zeros(3)), node('a', {}, chunk('ANIM', zeros(8), nan, zeros(2))), zeros(5)),
      zeros(2),
    );
    for (const bytes of [FLAG, odd]) expect(writeB3d(readB3d(bytes))).toEqualBytes(bytes);
  });

  test('an edit takes effect, and the sizes follow', () => {
    const document = readB3d(b3d.file(node('a', {}, node('b', {}))));
    document.chunks[0].data.chunks[0].data.name = 'longer';
    expect(writeB3d(document)).toEqualBytes(b3d.file(node('a', {}, node('longer', {}))));
  });

  test('damage is refused with its place', async () => {
    expect((await refusalOf(() => readB3d(FLAG.subarray(0, 200)))).code).toBe('FILE_CUT_SHORT');
    expect(await refusalOf(() => readB3d(b3d.file(brushes(9))))).toMatchObject({
      code: 'B3D_BAD_FILE',
      place: { offset: 20, field: 'chunks[0].data.layerCount' },
    });
  });
});

describe('reading', () => {
  test('Z is mirrored, faces are turned, and quaternions are conjugated', async () => {
    const { scene } = await read(node('a', { at: [0, 0, 2], turn: [HALF, 0, 0, -HALF] }, triangle()));
    // A quarter turn about Z, which takes X to Y.
    expect(cornersOf(scene)).toBeNear([0, 0, -3, 0, 1, -3, -1, 0, -3]);
  });

  test('the nodes are the bind pose; a lone weight of 0 counts wholly, and a vertex with none follows the mesh', async () => {
    const slide = keys(1, [1, 0, 5, 0], [11, 2, 5, 0]);
    const arm = node('arm', { at: [0, 5, 0] }, bone([0, 0], [1, 3]), slide);
    const { scene } = await read(
      node('a', { at: [10, 0, 0] }, triangle(), anim(10), arm, node('still', {}, bone([1, 1]))),
    );
    expect(cornersOf(scene)).toBeNear([10, 0, -1, 11, 0, -1, 10, 1, -1]);
    expect(cornersOf(scene, 1.1)).toBeNear([12, 0, -1, 11, 0, -1, 11.5, 1, -1]);
  });

  test('every weight is kept', async () => {
    const bones = [1, 2, 3, 4, 5, 6].map((n) => node(`b${n}`, {}, bone([0, 1], [1, 1], [2, 1])));
    const [{ influences }] = allPrimitives((await read(node('a', {}, triangle(), bones))).scene);
    expect(influences.weights.slice(0, 8)).toBeNear([...Array(6).fill(1 / 6), 0, 0]);
  });

  test('keys come from all chunks, the last on a frame wins, rate 0 is 60, and sequences follow the timeline', async () => {
    const moves = [keys(1, [30, 9, 0, 0], [0, 0, 0, 0]), keys(1, [30, 3, 0, 0], [60, 6, 0, 0])];
    const { scene } = await read(node('a', {}, triangle(), anim(59, 0), b3d.sequence('end', 30, 60), moves));
    expect(scene.clips.map(({ name }) => name)).toEqual(['a', 'end']);
    expect([cornersOf(scene, 1)[0], cornersOf(scene, 0, 1)[0], cornersOf(scene, 0.25, 1)[0]]).toBeNear([6, 3, 4.5]);
  });

  test('a lightmap may come first, and further layers and transforms are kept', async () => {
    const textures = [
      texture('light.png', { flags: 0x10001 }),
      texture('C:\\art\\red.png', { flags: 17, blend: 5, place: [0.5, 0, 2, 3, 0] }),
      texture('red.png', { flags: 65, blend: 3 }),
    ];
    const chunks = [
      chunk('TEXS', textures[0]),
      chunk('TEXS', textures.slice(1)),
      brushes(4, brush('wall', [-1, 0, 1, 2])),
      node('a', {}, triangle([0])),
    ];
    const { scene } = await read(chunks, { 'game/red.png': RED_PNG, 'game/light.png': RED_PNG });
    expect(allMaterials(scene)[0]).toMatchObject({
      lightmapScale: 2,
      textures: {
        baseColor: {
          image: { name: 'red.png' },
          wrapU: 'clamp',
          wrapV: 'repeat',
          transform: { offset: [0.5, 0], scale: [2, 3] },
        },
        occlusion: { image: { name: 'light.png' }, uvSet: 1 },
      },
      layers: [{ role: 'reflection' }],
    });
  });

  test.each([
    [1, 'opaque', [255, 255]],
    [3, 'blend', [0, 60]],
    [5, 'mask', [0, 255]],
  ])('texture flags %i make a material %s', async (flags, alphaMode, alphas) => {
    const chunks = [
      chunk('TEXS', texture('a.png', { flags })),
      brushes(1, brush('b', [0])),
      node('a', {}, triangle([0])),
    ];
    const [material] = allMaterials((await read(chunks, { 'game/a.png': await png([0, 0, 0], [30, 60, 90]) })).scene);
    const { data } = await pixelsOf(material.textures.baseColor.image);
    expect([material.alphaMode, data[3], data[7]]).toEqual([alphaMode, ...alphas]);
  });

  test("the mesh's brush combines with each surface's, and vertex colours show only under fx 2", async () => {
    const all = brushes(
      0,
      brush('a', [], { color: [1, 0, 1, 0.5] }),
      brush('b', [], { fx: 2 }),
      brush('whole', [], { color: [0, 1, 1, 0.5], fx: 16 }),
    );
    const [plain, colored] = allPrimitives((await read([all, node('a', {}, triangle([0, 1], 2))])).scene);
    expect(plain).toMatchObject({ colors: [], material: { baseColor: [0, 0, 1, 0.25], doubleSided: true } });
    expect(colored.colors[0].slice(0, 4)).toBeNear([0.214, 0, 0, 1], 1e-3);
  });
});

describe('writing', () => {
  /** A square on an arm, which "lift" raises and "push" moves along X, each by 1 in a second. */
  function rigid() {
    const arm = createNode('arm', { children: [square('plate', {}, { translation: [0, 0, 2] })] });
    const clipOf = (name: string, end: number[]) => ({
      name,
      channels: [
        {
          node: arm,
          path: 'translation',
          interpolation: 'linear',
          times: Float32Array.of(0, 1),
          values: Float32Array.of(0, 0, 0, ...end),
        },
      ],
    });
    return createScene('rig', {
      roots: [arm, square('floor')],
      clips: [clipOf('lift', [0, 1, 0]), clipOf('push', [1, 0, 0])],
    });
  }
  const writeRigid = () => save(rigid(), 'a.b3d', { ticksPerSecond: 10 });

  test('clips lie end to end from frame 1, with their ranges given, and come back by name', async () => {
    const { files, diagnostics } = await writeRigid();
    const { message, others } = diagnostics.find(({ code }) => code === 'B3D_CLIP_RANGES');
    expect([message, ...others].join()).toMatch(
      /"lift" is frames 1 to 11 in Blitz3D, and 0 to 10 in Irrlicht.*"push" is frames 12 to 22/,
    );
    const { scene } = await load('a.b3d', { files: sourceOf(files) });
    expect(scene.clips.map(({ name }) => name)).toEqual(['lift', 'push']);
    expect(measureScene(scene, 0.5, 1).box).toBeNear([-1, -1, 0, 1.5, 1, 2]);
  });

  test('Blitz3D moves every part', async () => {
    const { scene, diagnostics } = await load('a.b3d', {
      files: sourceOf((await writeRigid()).files),
      blitz3d: 'anim',
      ticksPerSecond: 1,
    });
    expect([measureScene(scene, 6).box, measureScene(scene, 17).box].flat()).toBeNear([
      -1, -1, 0, 1, 1.5, 2, -1, -1, 0, 1.5, 1, 2,
    ]);
    expect(codesOf(diagnostics)).toEqual([]);
  });

  test('through glTF, frames keep their numbers and brushes their slots', async () => {
    const files = sourceOf([
      { path: 'a.b3d', bytes: FLAG },
      { path: 'red.png', bytes: RED_PNG },
      { path: 'light.png', bytes: await png([9, 9, 9]) },
    ]);
    const [glb] = (await convert('a.b3d', 'a.glb', { files })).files;
    const back = sourceOf((await convert(glb.bytes, 'a.b3d')).files);
    const [before, after] = await Promise.all(
      [files, back].map(async (source) => (await load('a.b3d', { files: source })).scene),
    );
    expect(after.extras).toEqual(before.extras);
    expect(allMaterials(after)[0].extras.b3d.slots).toEqual(allMaterials(before)[0].extras.b3d.slots);
    expect(cornersOf(after, 0.7)).toBeNear(cornersOf(before, 0.7), 1e-4);
  });

  test('a lightmapped surface is full-bright, unless its brush was not', async () => {
    const room = (await loadAs('a.rmesh', SAMPLE_FILES['room.rmesh'])).scene;
    const brushed = [0, 1].map((fx) =>
      read([
        chunk('TEXS', texture('light.png', { flags: 0x10001 })),
        brushes(1, brush('b', [0], { fx })),
        node('a', {}, triangle([0])),
      ]),
    );
    const flags = [];
    for (const scene of [room, ...(await Promise.all(brushed)).map((result) => result.scene)]) {
      expect(allMaterials(scene)[0].unlit).toBe(false);
      flags.push(readB3d((await save(scene, 'a.b3d')).files[0].bytes).chunks[1].data.brushes[0].fx);
    }
    expect(flags).toEqual([1, 0, 1]);
  });

  test("no surface passes Blitz3D's 65,535 vertices, though it joins equal brushes", async () => {
    const wall = square('wall');
    const [part] = wall.mesh.primitives;
    const positions = Float32Array.from({ length: 69_000 * 3 }, (_, at) => (at * at) % 101);
    Object.assign(part, {
      positions,
      normals: undefined,
      uvs: [],
      indices: Uint32Array.from({ length: 69_000 }, (_, at) => at),
    });
    const { scene } = await load('a.b3d', {
      files: sourceOf((await save(createScene('a', { roots: [wall] }), 'a.b3d')).files),
      blitz3d: 'mesh',
    });
    expect(allPrimitives(scene).map((piece) => piece.positions.length / 3)).toEqual([65_535, 3465]);
  });

  test('the example has a skin, a texture and its clips', async () => {
    const { scene, diagnostics } = await load(`${ROOT}/examples/b3d/jellyfish.b3d`, { files: diskFiles() });
    expect([scene.clips.map(({ name }) => name), codesOf(diagnostics)]).toEqual([['swim', 'drift'], []]);
    expect(measureScene(scene, 0.5).box).not.toEqual(measureScene(scene, 0).box);
  });

  describeWith(['irrlicht'], 'in Irrlicht', () => {
    const probe = useIrrlicht();

    test('rigid parts move, one frame earlier', async () => {
      const found = probe((await writeRigid()).files[0], 16);
      expect([found.triangles, ...found.bboxMin, ...found.bboxMax]).toBeNear([4, -1, -1, -2, 1.5, 1, 0]);
    });

    describeWith(['corpus'], 'dwarf.x', () => {
      test('has the triangles and the poses of the original', async () => {
        const path = 'x/irrlicht/media/dwarf.x';
        const [written] = (await convert(corpusPath(path), 'dwarf.b3d', { files: diskFiles() })).files;
        for (const frame of [0, 25, 40]) {
          const [got, wanted] = [written, { path: 'dwarf.x', bytes: corpusBytes(path) }].map((file) =>
            probe(file, frame),
          );
          expect([got.triangles, ...got.bboxMin, ...got.bboxMax]).toBeNear(
            [wanted.triangles, ...wanted.bboxMin, ...wanted.bboxMax],
            1e-3,
          );
        }
      });
    });
  });
});

describeWith(['corpus'], 'real B3D files', () => {
  test.each(corpusFiles('blitz', /\.b3d$/i))('%s rewrites byte for byte', (path) => {
    const bytes = corpusBytes('blitz', path);
    expect(writeB3d(readB3d(bytes))).toEqualBytes(bytes);
  });
});
