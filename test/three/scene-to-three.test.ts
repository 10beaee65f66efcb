import { AdditiveBlending, AnimationMixer, Vector2, Vector3 } from 'three';
import { clone } from 'three/examples/jsm/utils/SkeletonUtils.js';
import { expect, test } from 'vitest';
import { Reporter } from '../../src/index.js';
import { sampleChannel } from '../../src/scene/animation/pose.js';
import { createNode, createTexture, missingImage } from '../../src/scene/create.js';
import { transformUvs } from '../../src/scene/geometry/bake.js';
import { createHelperGroup } from '../../src/scene/geometry/helper-geometry.js';
import { sceneToThree } from '../../src/three/index.js';
import { codesOf } from '../support/scenes.js';
import { plainTexture, RED, redSquare, sceneOf, square, swayingFlag } from './fixtures.js';

function pose(root, clip, seconds: number) {
  const mixer = new AnimationMixer(root);
  mixer.clipAction(clip).play();
  mixer.setTime(seconds);
  root.updateMatrixWorld(true);
}

const cornerOf = (mesh, vertex: number) => mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())).toArray();
const meshOf = async (node) => (await sceneToThree(sceneOf(node))).objects.get(node);

test('a clip moves a skinned mesh, and a clone of it too', async () => {
  const { scene, animations } = await sceneToThree(swayingFlag());
  for (const root of [clone(scene), scene]) {
    pose(root, animations[0], 0.5);
    expect(cornerOf(root.getObjectByName('flag'), 2)).toBeNear([1.5, 1, 0]);
    expect(cornerOf(root.getObjectByName('flag'), 0)).toBeNear([-1, -1, 0]);
  }
  expect(animations.map(({ name, duration }) => [name, duration])).toEqual([['sway', 1]]);
});

test("a skinned mesh's own transform does not move it", async () => {
  const source = swayingFlag();
  source.roots[1].translation = [5, 5, 5];
  expect(cornerOf((await sceneToThree(source)).scene.getObjectByName('flag'), 2)).toBeNear([1, 1, 0]);
});

test('tracks reach nodes whose names are repeated, empty or full of signs', async () => {
  const names = ['Bip01 L.Hand[0]', 'twin', 'twin', '', 'fixture'];
  const source = sceneOf(...names.map((name) => createNode(name)));
  const keysTo = (x: number) => ({ times: Float32Array.of(0, 1), values: Float32Array.of(x, 0, 0, 9, 9, 9) });
  const channels = source.roots.map((node, i) => ({
    node,
    path: 'translation',
    interpolation: 'step',
    ...keysTo(i + 1),
  }));
  const { scene, animations } = await sceneToThree({ ...source, clips: [{ name: 'go', channels }] });
  pose(scene, animations[0], 0.5);
  expect(scene.children.map(({ position }) => position.x)).toEqual([1, 2, 3, 4, 5]);
  expect(scene.children.map(({ userData }) => userData.name)).toEqual(names);
});

test('a cubic channel follows its curve', async () => {
  const node = createNode('ball');
  const values = Float32Array.of(0, 0, 0, 0, 0, 0, 4, 0, 0, -4, 0, 0, 0, 0, 0, 0, 0, 0);
  const channel = { node, path: 'translation', interpolation: 'cubic', times: Float32Array.of(0, 1), values };
  const { scene, animations } = await sceneToThree({ ...sceneOf(node), clips: [{ name: 'hop', channels: [channel] }] });
  pose(scene, animations[0], 0.3);
  expect(sampleChannel(channel, 0.3)[0]).toBeCloseTo(0.84);
  expect(scene.children[0].position.x).toBeCloseTo(0.84, 1);
});

test('of more than four weights the heaviest are kept, and that is reported', async () => {
  const source = swayingFlag();
  const repeated = (values: number[]) => [values, values, values, values].flat();
  source.roots[1].mesh.primitives[0].influences = {
    width: 8,
    joints: Uint16Array.from(repeated([0, 0, 0, 0, 1, 0, 0, 0])),
    weights: Float32Array.from(repeated([0.2, 0.15, 0.05, 0.1, 0.5, 0, 0, 0])),
  };
  const report = new Reporter();
  const { attributes } = (await sceneToThree(source, { report })).scene.getObjectByName('flag').geometry;
  expect(attributes.skinIndex.array.subarray(0, 4)).toBeNear([1, 0, 0, 0]);
  expect(attributes.skinWeight.array.subarray(0, 4)).toBeNear([0.5, 0.2, 0.15, 0.1].map((weight) => weight / 0.95));
  expect(report.diagnostics).toMatchObject([{ code: 'THREE_WEIGHTS_CUT', count: 4 }]);
});

test('a texture transform scales before it turns', async () => {
  const transform = { offset: [0.25, 0.5], rotation: 0.7, scale: [2, 5] };
  const { map } = (await meshOf(square('s', { textures: { baseColor: plainTexture('a', RED, { transform }) } })))
    .material;
  expect(new Vector2(0.3, 0.9).applyMatrix3(map.matrix).toArray()).toBeNear(
    transformUvs(Float32Array.of(0.3, 0.9), transform),
  );
  expect(map.matrixAutoUpdate).toBe(false);
});

test('the occlusion texture is a lightmap only where the material says so', async () => {
  const textures = { occlusion: plainTexture('light', RED, { uvSet: 1 }) };
  const [lightmapped, plain] = [
    await meshOf(square('a', { textures, lightmapScale: 2 })),
    await meshOf(square('b', { textures })),
  ];
  expect([lightmapped.material.type, lightmapped.material.lightMap.channel]).toEqual(['MeshBasicMaterial', 1]);
  expect([plain.material.lightMap, plain.material.aoMap.name]).toEqual([null, 'light']);
});

test('missing images and unusable UV sets leave a plain material', async () => {
  const textures = {
    baseColor: createTexture(missingImage('gone.bmp')),
    emissive: plainTexture('far', RED, { uvSet: 4 }),
  };
  const report = new Reporter();
  const { material } = (await sceneToThree(sceneOf(square('s', { textures })), { report })).scene.children[0];
  expect([material.map, material.emissiveMap]).toEqual([null, null]);
  expect(codesOf(report.diagnostics)).toEqual(['THREE_UV_SET_UNUSABLE']);
});

test('additive surfaces hide nothing, and helpers are hidden', async () => {
  const { material } = await meshOf(square('glow', { additive: true }));
  expect(material).toMatchObject({ blending: AdditiveBlending, transparent: true, depthWrite: false });
  expect(await meshOf(createHelperGroup([square('zone')]))).toMatchObject({
    visible: false,
    userData: { helper: true },
  });
});

test('lights shine and cameras look along -Z', async () => {
  const light = { type: 'spot', color: [1, 0, 0], intensity: 3, cone: [0.25, 0.5] };
  const node = createNode('rig', {
    translation: [0, 2, 0],
    light,
    camera: { type: 'perspective', yfov: Math.PI / 2, znear: 1 },
  });
  const { scene, cameras } = await sceneToThree(sceneOf(node));
  const spot = scene.getObjectByProperty('isSpotLight', true);
  expect(spot.target.getWorldPosition(new Vector3()).toArray()).toBeNear([0, 2, -1]);
  expect([spot.angle, spot.penumbra, cameras[0].fov]).toBeNear([0.5, 0.5, 90]);
});

test('instances share their parts, and dispose frees each once', async () => {
  const first = redSquare();
  const model = await sceneToThree(sceneOf(first, createNode('second', { mesh: first.mesh })));
  const parts = new Set(model.scene.children.flatMap(({ geometry, material }) => [geometry, material, material.map]));
  let freed = 0;
  for (const part of parts) part.addEventListener('dispose', () => freed++);
  model.dispose();
  expect([parts.size, freed]).toEqual([3, 3]);
});
