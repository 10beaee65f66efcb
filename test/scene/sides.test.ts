// Mirrored, turned and scaled rigs keep their side, size and bearing in every format.
import { describe, expect, test } from 'vitest';
import { compose, identityMatrix, invert } from '../../src/core/math/matrix.js';
import { convert, load, memoryFiles, save } from '../../src/index.js';
import { FORMATS } from '../../src/pipeline/table.js';
import {
  allMaterials,
  allPrimitives,
  buildInfluences,
  createNode,
  createPrimitive,
  createScene,
  withNormals,
} from '../../src/scene/index.js';
import { measureDrawn } from '../support/drawn.js';
import { sourceOf } from '../support/scenes.js';

// A stage needs a start and a goal, and has tests of its own.
const ROWS = FORMATS.filter(({ kind, holds, stem }) => kind === 'model' && holds && !stem);
const TARGETS = [...ROWS.map(({ id }) => [id, {}]), ['x', { blitz3dSafe: true }]];
const QUARTER_TURN = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];

/** Its volume is 1. */
const wedge = () =>
  createPrimitive(
    Float32Array.of(0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3),
    Uint32Array.of(0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3),
  );

const keys = (node, path: string, ...values: number[]) => ({
  node,
  path,
  interpolation: 'linear',
  times: Float32Array.of(0, 1),
  values: Float32Array.from(values),
});

/** A wedge on two joints, below an armature with this transform. `share` is the tip's part in the vertex that it moves. */
function rig(armature: object, { share = 0.5, tipAtRest = {}, isBodyOutside = false, hasNormals = true } = {}) {
  const tip = createNode('tip', { translation: [0, 1, 0] });
  const inverseBindMatrices = [invert(compose(tip)), identityMatrix()];
  Object.assign(tip, tipAtRest);
  const hip = createNode('hip', { children: [tip] });
  const part = wedge();
  part.influences = buildInfluences(4, (add) => {
    for (const vertex of [0, 1, 3]) add(vertex, 1, 1);
    add(2, 0, share);
    add(2, 1, 1 - share);
  });
  // A mesh outside a mirrored armature is not turned by it, so it is stored inside out.
  const lit = hasNormals ? withNormals(part) : part;
  if (isBodyOutside) lit.indices = lit.indices.toReversed();
  const body = createNode('body', {
    mesh: { name: 'body', primitives: [lit] },
    skin: { name: 'skin', joints: [tip, hip], inverseBindMatrices },
  });
  const top = createNode('armature', { ...armature, children: isBodyOutside ? [hip] : [hip, body] });
  const clips = [{ name: 'stretch', channels: [keys(tip, 'translation', 0, 1, 0, 0, 2, 0)] }];
  return createScene('rig', { roots: isBodyOutside ? [top, body] : [top], clips });
}

async function glbThrough(scene, id: string, options = {}) {
  const { files } = await save(scene, `a.${id}`, options);
  return (await convert(files[0].path, 'b.glb', { files: sourceOf(files), scale: 1 })).files[0].bytes;
}

const MIRROR = { scale: [-1, 1, 1] };
const RIGS = {
  'a mirrored armature': () => rig(MIRROR),
  'a mirrored armature, with the mesh outside it': () => rig(MIRROR, { isBodyOutside: true }),
  'a mirrored armature and no normals': () => rig(MIRROR, { hasNormals: false }),
  'a mesh outside with no normals': () => rig(MIRROR, { isBodyOutside: true, hasNormals: false }),
  'a turned, mirrored and scaled armature': () => rig({ rotation: QUARTER_TURN, scale: [0.5, -0.5, 0.5] }),
};

describe.each(TARGETS)('as %s %o', (id, options) => {
  const isAnimated = ['skins', 'clips'].every((feature) => ROWS.find((row) => row.id === id).holds.includes(feature));

  test.each(Object.keys(RIGS))('a rig with %s keeps its shape and its side', async (name) => {
    const [source, copy] = [await glbThrough(RIGS[name](), 'glb'), await glbThrough(RIGS[name](), id, options)];
    for (const seconds of isAnimated ? [undefined, 0.5] : [undefined]) {
      const [before, after] = [await measureDrawn(source, seconds), await measureDrawn(copy, seconds)];
      expect(before.volume).toBeGreaterThan(0.1);
      expect([...after.box, after.volume]).toBeNear([...before.box, before.volume], 0.03);
      if (!id.startsWith('gl')) expect(after.agreement).toBeGreaterThan(0.5);
    }
  });

  test('a first joint that rests turned and grown does not take the whole body along', async () => {
    const scene = rig({}, { share: 0.1, tipAtRest: { rotation: QUARTER_TURN, scale: [3, 3, 3] } });
    const { box } = await measureDrawn(await glbThrough(scene, id, options));
    expect(box).toBeNear([0, 0, 0, 1, 2, 3], 0.15);
  });
});

test.each(['pkmdl', 'dgc'])('as %s, a skin whose vertices each have one joint keeps its resting pose', async (id) => {
  const scene = rig({}, { share: 1, tipAtRest: { translation: [0, 5, 0] } });
  expect((await measureDrawn(await glbThrough(scene, id))).box).toBeNear([0, 0, 0, 1, 6, 3], 1e-3);
});

test.each(['x', 'pkmdl', 'dgc'])('as %s, a part with no size at rest grows with its clip', async (id) => {
  const node = createNode('bud', { scale: [0, 0, 0], mesh: { name: 'bud', primitives: [wedge()] } });
  const clips = [{ name: 'grow', channels: [keys(node, 'scale', 0, 0, 0, 2, 2, 2)] }];
  const glb = await glbThrough(createScene('a', { roots: [node], clips }), id);
  expect((await measureDrawn(glb, 0.5)).box).toBeNear([0, 0, 0, 1, 2, 3], 0.01);
});

describe('a .x file', () => {
  const MESH = '4; 0;0;0;, 1;0;0;, 0;2;0;, 0;0;3;; 4; 3;0,1,2;, 3;0,3,1;, 3;0,2,3;, 3;1,3,2;;';
  const matrix = (x: number, y: number, z: number) => `${x},0,0,0, 0,${y},0,0, 0,0,${z},0, 0,0,0,1;;`;
  const filesOf = (text: string) =>
    memoryFiles({ 'a.x': new TextEncoder().encode(`xof 0303txt 0032 AnimTicksPerSecond { 1; } ${text}`) });
  const glbOf = async (text: string) => (await convert('a.x', 'a.glb', { files: filesOf(text) })).files[0].bytes;
  const moving = (rest: string, key: string) =>
    `Frame part { FrameTransformMatrix { ${rest} } Mesh { ${MESH} } }
     AnimationSet { Animation { { part } AnimationKey { ${key} } } }`;

  test.each([
    ['none', ''],
    ['zero', 'MeshNormals { 1; 0;0;0;; 4; 3;0,0,0;, 3;0,0,0;, 3;0,0,0;, 3;0,0,0;; }'],
  ])('whose mirrored skin has normals that are %s gets them outwards', async (_, normals) => {
    const weights = `SkinWeights { "bone"; 4; 0,1,2,3; 1,1,1,1; ${matrix(1, 1, 1)} }`;
    const text = `Frame bone { FrameTransformMatrix { ${matrix(1, -1, 1)} } Mesh { ${MESH} ${normals} ${weights} } }`;
    const { volume, agreement } = await measureDrawn(await glbOf(text));
    expect(volume).toBeCloseTo(1);
    expect(agreement).toBeGreaterThan(0.2);
  });

  test.each([
    [[1, -1, 1], '1; 2; 0;3;1,-1,1;;, 2;3;2,-2,2;;;'],
    [[1, 1, -1], '1; 2; 0;3;1,1,-1;;, 2;3;2,2,-2;;;'],
    [[-1, -1, 1], '1; 2; 0;3;-1,-1,1;;, 2;3;-2,-2,2;;;'],
    [[-1, -1, -1], '1; 2; 0;3;-1,-1,-1;;, 2;3;-2,-2,-2;;;'],
    [[1, -1, 1], '0; 2; 0;4;1,0,0,0;;, 2;4;0.7,0.7,0,0;;;'],
  ])('that rests at the scale %o does not jump when the keys %s start', async ([x, y, z], key) => {
    const glb = await glbOf(moving(matrix(x, y, z), key));
    expect((await measureDrawn(glb, 0)).box).toBeNear((await measureDrawn(glb)).box, 1e-5);
  });

  test('whose keys mirror a mesh shows the side that Direct3D shows while they play, and so does its copy', async () => {
    const text = moving(matrix(1, 1, 1), `4; 2; 0;16;${matrix(-1, 1, 1)}, 2;16;${matrix(-1, 1, 1)};`);
    const { scene } = await load('a.x', { files: filesOf(text) });
    expect(allMaterials(scene).map(({ doubleSided }) => doubleSided)).toEqual([true]);
    expect(allPrimitives(scene)).toHaveLength(1);
    for (const glb of [await glbOf(text), await glbThrough(scene, 'x')]) {
      const { volume, agreement } = await measureDrawn(glb, 1);
      expect([volume, agreement]).toBeNear([1, 1], 1e-5);
    }
  });
});
