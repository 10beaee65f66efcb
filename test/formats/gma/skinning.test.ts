import { describe, expect, test } from 'vitest';
import { compose, invert, multiply } from '../../../src/core/math/matrix.js';
import { normalizedQuat } from '../../../src/core/math/quaternion.js';
import { readGma } from '../../../src/formats/gma/index.js';
import { load, save } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { createNode, createPrimitive, createScene } from '../../../src/scene/create.js';
import { flattenScene, skinPrimitive } from '../../../src/scene/geometry/bake.js';
import { buildInfluences } from '../../../src/scene/geometry/influences.js';
import { allNodes, parentsOf, worldMatrices } from '../../../src/scene/traverse.js';
import { corpusPath, describeWith } from '../../support/outside.js';
import { measureScene, refusalOf } from '../../support/scenes.js';
import { gmaOf, SKIN_MODEL, specSkinModel, squareModel, stitchingModel } from './fixtures.js';
import { canonicalTriangles, evaluateSkin, loadModel, saveGma, throughGlb, trianglesOf, weightsOf } from './support.js';

/** A ribbon along a chain of turned joints, each row weighted to `spread` of them. */
function ribbon(jointCount: number, spread: number) {
  const joints = Array.from({ length: jointCount }, (_, i) =>
    createNode(`joint${i}`, { translation: [0.1, 1, 0], rotation: normalizedQuat([0.02 * (i % 3), 0.3, 0.01, 1]) }),
  );
  for (let i = 1; i < jointCount; i++) joints[i - 1].children.push(joints[i]);
  const scene = createScene('ribbon', { roots: [joints[0]] });
  const worlds = worldMatrices(scene);
  const rows = [...joints.keys()];
  const primitive = createPrimitive(
    Float32Array.from(rows.flatMap((row) => [0, row, 1, 1, row, 1])),
    Uint32Array.from(rows.slice(1).flatMap((row) => [-2, -1, 0, 0, -1, 1].map((step) => 2 * row + step))),
    {
      influences: buildInfluences(2 * jointCount, (add) => {
        for (let vertex = 0; vertex < 2 * jointCount; vertex++) {
          for (let k = 0; k < spread; k++)
            add(vertex, ((vertex >> 1) + k) % jointCount, (spread - k) / ((spread * (spread + 1)) / 2));
        }
      }),
    },
  );
  const skin = { name: 'ribbon', joints, inverseBindMatrices: joints.map((joint) => invert(worlds.get(joint))) };
  scene.roots.push(createNode('ribbon', { mesh: { name: 'ribbon', primitives: [primitive] }, skin }));
  return scene;
}

const skinnedNode = (scene) => allNodes(scene).find((node) => node.skin);

/** A matrix in the scene for each joint, unlike its own. */
const poseOf = ({ skin }) =>
  skin.joints.map((_, i) =>
    compose({
      translation: [i % 4, 0.5 * i, -1],
      rotation: normalizedQuat([Math.sin(i), 0.4, Math.cos(3 * i), 1]),
      scale: [1, 1, 1],
    }),
  );

function posedShape({ mesh, skin }, pose) {
  const matrices = skin.inverseBindMatrices.map((inverse, joint) => multiply(pose[joint], inverse));
  const posed = mesh.primitives.map((primitive) => skinPrimitive(primitive, matrices));
  return canonicalTriangles(trianglesOf(posed), trianglesOf(mesh.primitives));
}

function parentTable(scene) {
  const [{ joints }, parents] = [skinnedNode(scene).skin, parentsOf(scene)];
  const above = (node) => (!node || joints.includes(node) ? joints.indexOf(node) : above(parents.get(node)));
  return joints.map((joint) => above(parents.get(joint)));
}

function testSkinRoundTrip(sceneOf: () => Promise<unknown>) {
  test("the written bytes give the same shape by the games' formula", async () => {
    const scene = await sceneOf();
    const [{ bytes }] = (await save(scene, 'a.gma')).files;
    const [node, rest] = [skinnedNode(scene), evaluateSkin(bytes)];
    const cornersOf = ({ triangles }) => triangles.map((corners) => corners.map(({ position }) => position));
    expect([rest.parents, rest.spareRecords]).toEqual([parentTable(scene), 0]);
    expect(canonicalTriangles(cornersOf(rest))).toBeNear(canonicalTriangles(trianglesOf(node.mesh.primitives)), 1e-3);
    expect(rest.triangles.flat().filter(({ normal }) => Math.abs(Math.hypot(...normal) - 1) > 1e-3)).toEqual([]);
    const posed = evaluateSkin(bytes, poseOf(node));
    expect(canonicalTriangles(cornersOf(posed), cornersOf(rest))).toBeNear(posedShape(node, poseOf(node)), 1e-3);
  });

  test('back in glTF it has the same joints, tree and shape in any pose', async () => {
    const scene = await sceneOf();
    const again = await throughGlb((await load((await save(scene, 'a.gma')).files[0].bytes)).scene);
    const pose = poseOf(skinnedNode(scene));
    expect(parentTable(again)).toEqual(parentTable(scene));
    expect(posedShape(skinnedNode(again), pose)).toBeNear(posedShape(skinnedNode(scene), pose), 1e-3);
  });
}

describe('a ribbon with six weights a vertex', () => testSkinRoundTrip(() => throughGlb(ribbon(9, 6))));

describeWith(['corpus'], 'dwarf.x', () =>
  testSkinRoundTrip(async () =>
    throughGlb((await load(corpusPath('x/irrlicht/media/dwarf.x'), { files: diskFiles() })).scene),
  ),
);

test('a skin model is written with its counts in both ends of the word', async () => {
  const { model } = await saveGma(ribbon(3, 2));
  const { weightCount, unknown35 } = model.pool.vertices;
  expect([model.flags, weightCount[0], ...unknown35.subarray(0, 3)]).toEqual([0x08, 2, 0, 0, 2]);
});

test("the notes' layout is turned into the games'", async () => {
  const { scene } = await loadModel(
    specSkinModel([
      [0, 0, 0, 1],
      [1, 1, 0, 0.75],
      [2, 2, 0, 1],
    ]),
  );
  const { files, model } = await saveGma(scene);
  expect([model.pool.layout, model.pool.weights.length]).toEqual(['float', 4]);
  expect((await load(files[0].bytes)).diagnostics).toEqual([]);
});

test('a skeleton that is scaled or mirrored as a whole is stored where it is shown', async () => {
  const scene = ribbon(4, 2);
  scene.roots[0] = createNode('armature', { scale: [-0.5, 0.5, 0.5], children: [scene.roots[0]] });
  const { files, codes } = await saveGma(scene);
  expect(codes).toEqual(['GMA_BONES_BY_NUMBER']);
  expect(measureScene((await load(files[0].bytes)).scene).box).toBeNear([-0.5, 0, 0.5, 0, 1.5, 0.5]);
});

test('a new model is stored as its posed joints show it', async () => {
  const scene = ribbon(4, 2);
  skinnedNode(scene).skin.joints[2].translation = [5, 5, 5];
  const { files } = await saveGma(scene);
  expect(measureScene((await load(files[0].bytes)).scene).box).toBeNear(measureScene(scene).box);
});

test('a model of the game that was posed, or a new one with a flattened joint, is stored in its bind pose', async () => {
  const { scene } = await load(gmaOf(stitchingModel()));
  const before = (await saveGma(scene)).model.matrices;
  skinnedNode(scene).skin.joints[1].translation = [5, 5, 5];
  expect(await saveGma(scene)).toMatchObject({ codes: ['GMA_BIND_POSE_USED'], model: { matrices: before } });

  const hidden = ribbon(4, 2);
  skinnedNode(hidden).skin.joints[2].scale = [0, 0, 0];
  const { files, codes } = await saveGma(hidden);
  expect(codes).toContain('GMA_BIND_POSE_USED');
  expect(measureScene((await load(files[0].bytes)).scene).box).toBeNear([0, 0, 1, 1, 3, 1]);
});

test('stitching splits at eight bones, and keeps the heaviest of each vertex', async () => {
  const { files, model, codes } = await saveGma(ribbon(20, 2), { gmaModel: 'stitching' });
  expect([model.flags, model.opaqueShapes.length]).toEqual([0x04, 3]);
  expect(codes).toContain('GMA_WEIGHTS_DROPPED');
  const [again, rigid] = [skinnedNode((await load(files[0].bytes)).scene), skinnedNode(ribbon(20, 1))];
  expect(posedShape(again, poseOf(rigid))).toBeNear(posedShape(rigid, poseOf(rigid)), 1e-3);
});

test('a stitching model keeps its matrices, and its vertices in model space', async () => {
  const { scene } = await loadModel(stitchingModel());
  const { files, model } = await saveGma(await throughGlb(scene));
  expect([model.flags, model.matrices]).toEqual([0x04, readGma(stitchingModel()).entries[0].model.matrices]);
  const [before, after] = [skinnedNode(scene), skinnedNode((await load(files[0].bytes)).scene)];
  expect(posedShape(after, poseOf(before))).toBeNear(posedShape(before, poseOf(before)));
});

test('bones that an editor reordered and turned by quarters come back as they were', async () => {
  const { scene, node, primitives } = await loadModel(SKIN_MODEL);
  const quarter = { translation: [0, 0, 0], rotation: normalizedQuat([1, 0, 0, 1]), scale: [1, 1, 1] };
  const [hip, knee] = node.skin.joints;
  const turned = createNode(knee.name, quarter);
  Object.assign(knee, { name: 'between', children: [turned] });
  const { inverseBindMatrices } = node.skin;
  node.skin = {
    name: 's',
    joints: [turned, hip],
    inverseBindMatrices: [multiply(invert(compose(quarter)), inverseBindMatrices[1]), inverseBindMatrices[0]],
  };
  primitives[0].influences.joints = primitives[0].influences.joints.map((joint) => 1 - joint);
  const { files, model } = await saveGma(scene);
  expect(model.matrices).toEqual(readGma(SKIN_MODEL).entries[0].model.matrices);
  expect(weightsOf(skinnedNode((await load(files[0].bytes)).scene).mesh.primitives[0])).toContainEqual({
    0: 0.25,
    1: 0.75,
  });
});

test.each([
  ['basic', 0x00, 0],
  ['stitching', 0x00, 0],
  ['skin', 0x08, 1],
  ['effective', 0x10, 0],
])('a mesh with no skin, asked to be a %s model, gets the flags %i', async (gmaModel, flags, bones) => {
  const { scene } = await load(gmaOf(squareModel()));
  const { files, model } = await saveGma(scene, { gmaModel });
  expect([model.flags, model.matrices.length]).toEqual([flags, bones]);
  const shapeOf = (shown) => canonicalTriangles(trianglesOf(flattenScene(shown)[0].primitives));
  expect(shapeOf((await load(files[0].bytes)).scene)).toEqual(shapeOf(scene));
});

test('a basic model reports the skin that it loses, and too many joints are refused', async () => {
  expect((await saveGma(ribbon(3, 1), { gmaModel: 'basic' })).codes).toEqual(['FEATURE_DROPPED']);
  expect((await refusalOf(() => save(ribbon(256, 1), 'a.gma'))).code).toBe('GMA_DOES_NOT_FIT');
});
