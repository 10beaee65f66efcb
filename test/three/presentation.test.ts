// What a game says of how its scenes are shown, as three.js gets it.
import { ShaderLib } from 'three';
import { describe, expect, test } from 'vitest';
import { load, memoryFiles } from '../../src/index.js';
import { allMaterials, allNodes, createNode } from '../../src/scene/index.js';
import { sceneToThree } from '../../src/three/index.js';
import { MONKEY_FILES } from '../games/monkey-ball/game-fixtures.js';
import { SECOND_GAME, SECOND_PATH } from '../games/monkey-ball/second-fixtures.js';
import { COURSE_GAME, COURSE_PATH } from '../games/monkey-ball/stage-fixtures.js';
import { FOLDER, LEVEL, lua, yard } from '../games/painkiller/level-fixtures.js';
import { filesOf, plainTexture, RED, redSquare, sceneOf, square } from './fixtures.js';

const sceneIn = async (files, path: string, options = {}) =>
  (await load(path, { files: memoryFiles(files), ...options })).scene;
const modelIn = async (files, path: string, options = {}) => sceneToThree(await sceneIn(files, path, options));

function shaderOf(material) {
  const shader = { ...ShaderLib.basic, uniforms: {} };
  material.onBeforeCompile(shader);
  return shader;
}

test('a model of no game faces +Z, and has no start, fog or scrolling', async () => {
  const { front, start, fog, scrollTo, scene } = await sceneToThree(sceneOf(redSquare('scenery')));
  expect([front.toArray(), start, fog, scrollTo]).toEqual([[0, 0, 1], undefined, undefined, undefined]);
  expect(scene.children.map(({ userData }) => userData)).toEqual([{ name: 'scenery' }]);
});

describe('a Painkiller level', () => {
  test('starts at its first spawn point, with its fog, ambient light and entities, also as a GLB', async () => {
    const level = await sceneIn(await yard(), LEVEL);
    for (const scene of [level, await sceneIn(await filesOf(level, 'yard.glb'), 'yard.glb')]) {
      const model = await sceneToThree(scene);
      // The level's scale is 0.5, and the spawn point faces +X.
      expect([...model.start.eye, ...model.start.target]).toBeNear([8, 4.6, 0, 16, 4.6, 0], 1e-4);
      expect([model.fog.near, model.fog.far, model.fog.color.getHex()]).toEqual([0, 100, 0xff9696]);
      expect(model.scene.getObjectByProperty('type', 'AmbientLight').color.getHex()).toBe(0x323232);
      expect(model.scene.getObjectByName('Teleport_001').userData.entity).toMatchObject({
        kind: 'CBox',
        values: { 'DestPoint.AName': 'path', 'Size.Width': 6 },
      });
    }
  });

  test("starts at the level file's place where it has no spawn point", async () => {
    const { [`${FOLDER}CArea/PlayerRespawn_001.CArea`]: _, ...files } = await yard();
    const { start } = await modelIn(files, LEVEL);
    expect([...start.eye, ...start.target]).toBeNear([2, 4, 6, 10, 4, 6], 1e-4);
  });

  test.each([
    [1, (depth: number) => Math.exp(-0.01 * depth), 't)', (t: number) => t],
    [2, (depth: number) => Math.exp(-((0.01 * depth) ** 2)), 't * t)', (t: number) => t * t],
  ])("has Direct3D's fog in mode %i", async (mode, clearness, code, power) => {
    const lines = ['o.Map = "Yard.mpk"', 'o.Scale = 1', `o.Fog.Mode = ${mode}`, 'o.Fog.Density = 0.01'];
    const { fog, scene } = await modelIn({ ...(await yard()), [LEVEL]: lua(...lines) }, LEVEL);
    expect(2 ** (-8 * power(70 / fog.far))).toBeCloseTo(clearness(70), 6);
    expect(shaderOf(scene.getObjectByName('floor').material).fragmentShader).toContain(`exp2(-8.0 * ${code}`);
  });

  test('has a sky that the fog leaves clear and whose layer drifts, and no light on what should have a lightmap', async () => {
    const level = await sceneIn(await yard(), LEVEL);
    const sky = square('sky dome_layer01', { textures: { baseColor: plainTexture('Clouds.dds', RED) } });
    sky.extras = { painkiller: { part: 'sky' } };
    level.roots.push(sky, redSquare('wall'));
    level.extras.painkiller.sky = { layers: [{ textures: [{ name: 'clouds', pan: [0.25, 0] }] }] };
    const model = await sceneToThree(level);
    const { material, userData, frustumCulled } = model.objects.get(sky);
    expect([userData.sky, frustumCulled, material.fog, material.depthWrite]).toEqual([true, false, false, false]);
    model.scrollTo(2);
    expect(material.map.offset.toArray()).toEqual([0.5, 0]);
    expect(model.scene.getObjectByName('wall').material.type).toBe('MeshBasicMaterial');
    expect(model.scene.getObjectByName('Crate_001').material.type).toBe('MeshStandardMaterial');
  });
});

describe('a stage', () => {
  const named = (scene, name: string) => allNodes(scene).find((node) => node.name === name);

  test('starts behind the ball, however the start is tipped over, and has its fog and scenery', async () => {
    const scene = await sceneIn(SECOND_GAME, SECOND_PATH);
    const model = await sceneToThree(scene);
    expect([...model.start.eye, ...model.start.target]).toBeNear([5, 3.5, 14, 5, 1.5, 8], 1e-4);
    expect([model.fog.near, model.fog.far]).toEqual([1, 9]);
    expect(model.scene.getObjectByName('scenery').userData.scenery).toBe(true);
    // A quarter turn about X, and then one to the right.
    scene.roots[0].rotation = [0.5, -0.5, 0.5, 0.5];
    expect([...(await sceneToThree(scene)).start.eye]).toBeNear([-1, 3.5, 8], 1e-4);
  });

  test('scrolls only the flagged layers of a group that scrolls, though others share their material', async () => {
    const scene = await sceneIn(SECOND_GAME, SECOND_PATH);
    const [post, unflagged] = [named(scene, 'POST'), named(scene, 'JUN_SKY')];
    const copy = createNode('copy', { mesh: post.mesh });
    named(scene, 'stage_group_5').children.push(copy);
    const model = await sceneToThree(scene);
    const offsets = () => [copy, post, unflagged].map((node) => model.objects.get(node).material.map.offset.x);
    model.scrollTo(0.5);
    expect(offsets()).toEqual([0.25, 0, 0]);
    model.scrollTo(4000.5);
    expect(offsets()).toEqual([0.25, 0, 0]);
    expect(model.objects.get(named(scene, 'stage_group_5')).userData.entity).toMatchObject({
      kind: 'stage_group',
      values: { playback: 'seesaw', scroll: [0.5, 0] },
    });
  });

  test('leaves clear a material that has the flag for no fog', async () => {
    const scene = await sceneIn(SECOND_GAME, SECOND_PATH);
    named(scene, 'JUN_SKY').mesh.primitives[0].material.extras.gma.flags = 4;
    const model = await sceneToThree(scene);
    expect(['JUN_SKY', 'POST'].map((name) => model.scene.getObjectByName(name).material.fog)).toEqual([false, true]);
  });
});

test('a monkey and a machine face -Z, and a course has scenery', async () => {
  const path = Object.keys(MONKEY_FILES).find((name) => name.includes('.gma'));
  expect((await modelIn(MONKEY_FILES, path, { character: true })).front.z).toBe(-1);
  const parts = await sceneIn(MONKEY_FILES, path);
  expect((await sceneToThree(parts)).front.z).toBe(1);
  allMaterials(parts)[0].extras = { gma: { layers: [{ flags: 0x200000 }] } };
  expect((await sceneToThree(parts)).front.z).toBe(-1);
  expect((await modelIn(COURSE_GAME, COURSE_PATH)).scene.getObjectByName('scenery').userData.scenery).toBe(true);
});
