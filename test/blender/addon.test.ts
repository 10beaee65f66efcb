// The add-on, freshly installed in headless Blender. steps.py does all the work in one start, and these tests judge it.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { BLENDER } from '../../scripts/programs.js';
import { identityMatrix } from '../../src/core/math/matrix.js';
import { readLz, readStage } from '../../src/formats/gma/index.js';
import { inspect, load, save } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { createMaterial, createNode, createPrimitive, createScene, createTexture } from '../../src/scene/create.js';
import { allMaterials, allNodes, imageFromPixels, pixelsOf } from '../../src/scene/index.js';
import { COMMAND, filesIn, needBuild, ROOT } from '../support/command.js';
import { describeWith } from '../support/outside.js';
import { measureScene } from '../support/scenes.js';

const GAME = 'my game [1]';
const MOB = 'mod/models/jellyfish.b3d';
const EXAMPLES = {
  smb1: 'monkey-ball',
  smb2: 'monkey-ball-2',
  reef: 'totemtech',
  gma: 'gma',
  scaled: 'b3d',
  'gma/other.gma': 'gma/islet.gma',
  'gma/other.tpl': 'gma/islet.tpl',
  'chapel.pkm': 'painkiller/chapel.pkm',
  [MOB]: 'b3d/jellyfish.b3d',
  'mod/textures/jellyfish.png': 'b3d/jellyfish.png',
  'mod/textures/stinger.png': 'directx/koi.png',
};
const MOD = `minetest.register_entity("mod:jellyfish", {
  initial_properties = { visual = "mesh", mesh = "jellyfish.b3d", textures = { "stinger.png" } },
})`;

/** A floor with a blend layer and a lightmap, and a glow above its right half. */
function swatches() {
  const texture = (name: string, ...color: number[]) =>
    createTexture(imageFromPixels(`${name}.png`, { width: 1, height: 1, data: Uint8Array.of(...color, 255) }));
  const square = (name: string, left: number, y: number, fields: object) => {
    const corners = Float32Array.of(left, y, 1, 1, y, 1, 1, y, -1, left, y, -1);
    const [material, uvs] = [createMaterial(name, fields), [new Float32Array(8), new Float32Array(8)]];
    const primitive = createPrimitive(corners, Uint32Array.of(0, 1, 2, 0, 2, 3), { material, uvs });
    return createNode(name, { mesh: { name, primitives: [primitive] } });
  };
  const floor = square('floor', -1, 0, {
    textures: { baseColor: texture('stone', 200, 100, 0), occlusion: { ...texture('light', 128, 64, 128), uvSet: 1 } },
    lightmapScale: 2,
    layers: [
      { ...texture('grass', 100, 200, 0), role: 'blend' },
      { ...texture('mask', 128, 128, 128), role: 'blend-mask', uvSet: 1 },
    ],
  });
  const glow = square('glow', 0, 1, { textures: { baseColor: texture('flame', 0, 0, 160) }, additive: true });
  const keys = { times: Float32Array.of(0, 1, 2), values: Float32Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0) };
  const channels = [{ node: glow, path: 'translation', interpolation: 'linear', ...keys }];
  return createScene('swatches', { roots: [floor, glow], clips: [{ name: 'rise', frameRate: 60, channels }] });
}

/** A triangle between two root bones. The file has the second bone turned, and the clip turns it back to its bind pose. */
function legs() {
  const turned = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  const joints = [createNode('left'), createNode('right', { rotation: turned })];
  const influences = {
    width: 4,
    joints: Uint16Array.from({ length: 12 }, (_, i) => Number(i % 4 === 1)),
    weights: Float32Array.from({ length: 12 }, (_, i) => (i % 4 < 2 ? 0.5 : 0)),
  };
  const primitive = createPrimitive(Float32Array.of(1, 0, 0, 2, 0, 0, 1, 1, 0), Uint32Array.of(0, 1, 2), {
    influences,
  });
  const skin = { name: 'legs', joints, inverseBindMatrices: joints.map(identityMatrix) };
  const body = createNode('body', { mesh: { name: 'body', primitives: [primitive] }, skin });
  const keys = { times: Float32Array.of(0, 1), values: Float32Array.of(0, 0, 0, 1, ...turned) };
  const channels = [{ node: joints[1], path: 'rotation', interpolation: 'linear', ...keys }];
  const roots = [createNode('hips', { children: joints }), body];
  return createScene('legs', { roots, clips: [{ name: 'step', frameRate: 30, channels }] });
}

describeWith(['blender'], 'the Blender add-on', () => {
  let folder: string;
  let seen: ReturnType<typeof JSON.parse>;
  const bytesOf = (...path: string[]) => readFileSync(join(folder, ...path));
  const open = async (copy: string, path: string, options = {}) =>
    (await load(path, { files: diskFiles(join(folder, copy)), ...options })).scene;
  const stageOf = (path: string) => readStage(readLz(bytesOf(GAME, path)).content);
  const changedIn = (copy: string) =>
    filesIn(join(folder, copy)).filter(
      (file) => !filesIn(join(folder, 'before')).includes(file) || !bytesOf(copy, file).equals(bytesOf('before', file)),
    );

  beforeEach(needBuild);
  beforeAll(async () => {
    if (import.meta.env.MODE === 'unit') return;
    folder = mkdtempSync(join(tmpdir(), 'relicmesh '));
    const game = join(folder, GAME);
    for (const [to, from] of Object.entries(EXAMPLES))
      cpSync(join(ROOT, 'examples', from), join(game, to), { recursive: true });
    writeFileSync(join(game, 'mod/init.lua'), MOD);
    writeFileSync(join(game, 'mod/mod.conf'), 'name = mod');
    writeFileSync(join(game, 'damaged.b3d'), bytesOf(GAME, MOB).subarray(0, 20));
    writeFileSync(join(game, 'swatches.glb'), (await save(swatches(), 'swatches.glb')).files[0].bytes);
    writeFileSync(join(game, 'legs.glb'), (await save(legs(), 'legs.glb')).files[0].bytes);
    cpSync(game, join(folder, 'before'), { recursive: true });
    const user = join(folder, 'blender');
    mkdirSync(user);
    const env = {
      ...process.env,
      ...Object.fromEntries(['RESOURCES', 'SCRIPTS', 'CONFIG'].map((kind) => [`BLENDER_USER_${kind}`, user])),
      // A distribution's Blender takes the first Python on PATH for its own.
      PATH: dirname(BLENDER) + delimiter + process.env.PATH,
    };
    const steps = join(ROOT, 'test/blender/steps.py');
    for (const [program, ...args] of [
      [process.execPath, COMMAND, 'blender-addon', '-o', 'relicmesh.zip'],
      [BLENDER, '--background', '--factory-startup', '--python-exit-code', '1', '--python', steps, '--', folder],
    ]) {
      const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8' });
      expect(status, stdout.slice(-1000) + stderr).toBe(0);
    }
    seen = JSON.parse(bytesOf('seen.json').toString());
  }, 900_000);
  afterAll(() => folder && rmSync(folder, { recursive: true, force: true }));

  test('unedited, a stage of each game, a level and a LOD change no file', () => {
    expect(changedIn('unedited').filter((file) => file !== MOB)).toEqual([]);
  });

  test("a mob gets its mod's skin, and keeps its frames, surfaces and poses", async () => {
    expect(seen.images.join()).toContain('stinger');
    const [before, after] = [await open('before', MOB), await open('unedited', MOB)];
    const [was, is] = await Promise.all(['before', 'unedited'].map((copy) => inspect(bytesOf(copy, MOB))));
    const outline = ({ clips, materials }) => [
      clips.map(({ name, frames, frameRate }) => [name, frames, frameRate]),
      materials.map(({ name, textures }) => [name, textures]),
    ];
    expect(outline(is)).toEqual(outline(was));
    for (const [clip, frame] of [
      [0, 0],
      [0, 11],
      [0, 36],
      [1, 23],
      [1, 60],
    ]) {
      const [ours, theirs] = [after, before].map((scene) => measureScene(scene, frame / 30, clip));
      expect(ours.box).toEqual(theirs.box.map((x) => expect.closeTo(x, 3)));
    }
  });

  test('a model that is not in its bind pose keeps its pose, and the vertices between its root bones', async () => {
    const back = await open(GAME, 'legs-back.glb');
    for (const seconds of [undefined, 0, 1])
      expect(measureScene(back, seconds).box).toBeNear(measureScene(legs(), seconds).box, 1e-3);
  });

  test("an import has the game's frames, and its helpers apart as wireframes", () => {
    expect([seen.first.frames, seen.mob.frames, seen.lod.frames]).toEqual([
      [60, 0, 480],
      [30, 0, 36],
      [60, 0, 96],
    ]);
    expect(seen.level.helpers).toEqual(
      ['Nave', 'entity boxes', 'helpers', 'window_barrier', 'zone_chapel'].map((x) => `${x} WIRE`),
    );
  });

  test('an export leaves the scene as it was', () => {
    for (const key of ['first', 'second', 'level', 'mob', 'lod']) expect(seen[key].isAsItWas, key).toBe(true);
  });

  test('added objects and edited values reach a stage of each game', () => {
    const first = stageOf('smb1/STAGE201.lz');
    expect(first.groups[0].goals.at(-1)).toMatchObject({ position: [1, 3, -2], flags: 'R'.charCodeAt(0) << 8 });
    expect(first.groups[1].conveyor).toEqual([Math.fround(0.1), 0, 0]);
    const { groups } = stageOf('smb2/STAGE400.lz');
    expect(groups[2]).toMatchObject({ flags: 2, seesaw: [1.5, 7, 20] });
    expect(groups[0].switches.at(-1)).toMatchObject({ position: [0, 0, -1], flags: 1, id: groups[1].id });
  });

  test('added entities and edited values reach a level', async () => {
    const scene = await open(GAME, 'chapel.pkm');
    const values = Object.fromEntries(
      allNodes(scene).map(({ name, extras }) => [name, extras?.painkiller?.entity?.values]),
    );
    expect(values.Urn_001.Pos).toEqual(['Vector', -3, 1.7, 3]);
    expect(values.PlayerRespawn_blue).toMatchObject({ BaseObj: 'PlayerRespawn.CArea', Team: 1, Note: 'by the altar' });
    expect(scene.extras.painkiller.fog.end).toBe(60);
    // What the object overrules is not offered.
    expect(seen.lightValues).toEqual(['BaseObj', 'Range', 'StartFalloff', 'IsDynamic']);
    expect(seen.badKey).toContain('"a b" is not a name');
  });

  test('a second write of an edited scene changes nothing more', () => {
    expect(seen.again).toEqual(Array(4).fill(expect.stringContaining('No file was replaced')));
  });

  test.each([
    [MOB, {}, 2],
    ['reef/REEF.DGC', { select: 'JELLY.TLOD' }, 2],
    ['scaled/jellyfish.b3d', {}, 1],
  ])('%s has the width that it was given, whatever the scale of the import', async (path, options, factor) => {
    const widthIn = async (copy: string) => {
      const { box } = measureScene(await open(copy, path, options));
      return box[3] - box[0];
    };
    expect((await widthIn(GAME)) / (await widthIn('before'))).toBeCloseTo(factor, 1);
  });

  test('a write that would lose models is refused with its remedies, and a write can be taken back', async () => {
    expect(seen.loss).toMatch(/would lose 3 models.*OUTPUT_WOULD_LOSE.*--merge/);
    expect(seen.remedies).toEqual(['merge', 'force']);
    expect((await inspect(bytesOf('merged/other.gma'))).models).toEqual(['ISLET', 'PALM', 'BALL', 'Cube']);
    expect(changedIn(GAME).filter((file) => file.startsWith('gma/'))).toEqual([]);
    expect(seen.entry).toContain('cannot be written into "chapel.pkm"');
  });

  test('Cycles draws layers, lightmaps and glows as the games do', () => {
    const { data } = PNG.sync.read(bytesOf('swatches.png'));
    const colorAt = (x: number) => [...data.subarray((4 * 16 + x) * 4).subarray(0, 3)];
    // Half of each texture, times the light, times 2.
    const errors = [...colorAt(3), ...colorAt(12)].map((value, i) => Math.abs(value - [150, 75, 0, 150, 75, 160][i]));
    expect(Math.max(...errors), String(errors)).toBeLessThan(8);
  });

  test('an export has the materials as they came, with the images of their layers', async () => {
    const floor = allMaterials(await open(GAME, 'swatches-back.glb')).find(({ name }) => name === 'floor');
    const images = [floor.textures.baseColor, floor.textures.occlusion, ...floor.layers].map(({ image }) => image);
    const reds = await Promise.all(images.map(async (image) => (await pixelsOf(image)).data[0]));
    expect(reds).toEqual([200, 128, 100, 128]);
    expect(floor).toMatchObject({ unlit: false, emissive: [0, 0, 0], lightmapScale: 2 });
    expect(bytesOf(GAME, 'swatches-back.glb').includes('relicmesh_import')).toBe(false);
  });

  test('plain keys come back as they are, and do not count as skipped frames', async () => {
    const [{ channels }] = (await open(GAME, 'swatches-back.glb')).clips;
    expect([...channels[0].times]).toEqual([0, 1, 2]);
    expect(seen.swatchCodes).not.toContain('GLTF_FRAMES_SKIPPED');
  });

  test('a failure names its cause', () => {
    expect(seen.damaged).toMatch(/\[[A-Z0-9_]+\] \w/);
    expect(seen.badOption).toContain('It must be a positive number');
    expect(seen.noCommand).toMatch(/command was not found at .*absent\.cjs.*Preferences/);
    expect(seen.isUnregistered).toBe(true);
  });
});
