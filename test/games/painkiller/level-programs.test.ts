// Whole levels in the command, in Lua and in Blender.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BLENDER, LUA } from '../../../scripts/programs.js';
import { save } from '../../../src/index.js';
import { createNode } from '../../../src/scene/create.js';
import { filesIn, ROOT, relicmesh, scratchFolder } from '../../support/command.js';
import { corpusBytes, corpusFiles, corpusPath, describeWith } from '../../support/outside.js';
import { nodeNamed } from './helpers.js';
import { arena, exported, LEVEL, writeBack, yard } from './level-fixtures.js';

const contentsOf = (folder: string) =>
  Object.fromEntries(
    filesIn(folder)
      .filter((file) => !file.includes('.relicmesh'))
      .map((file) => [file, readFileSync(join(folder, file), 'latin1')]),
  );
const differing = (a, b) =>
  Object.keys({ ...a, ...b })
    .filter((file) => a[file] !== b[file])
    .sort();
const run = (folder: string, ...args: string[]) => expect(relicmesh(folder, ...args)).toMatchObject({ status: 0 });

test('undo brings back the files that a write removed', async () => {
  const files = await yard();
  const scene = await exported(files);
  scene.roots = scene.roots.filter(({ name }) => name !== 'torch');
  nodeNamed(scene, 'tower').name = 'keep';
  const folder = scratchFolder({ ...files, 'edited.glb': (await save(scene, 'a.glb')).files[0].bytes });
  const before = contentsOf(folder);
  run(folder, 'convert', 'edited.glb', '-o', LEVEL);
  expect(Object.keys(before).filter((file) => !(file in contentsOf(folder)))).toEqual([
    'Data/Levels/DM_Yard/CLight/torch.CLight',
    'Data/Levels/DM_Yard/MapEntities/tower.EMesh',
  ]);
  run(folder, 'undo', LEVEL);
  expect(differing(before, contentsOf(folder))).toEqual([]);
});

// As the game does, it runs each file on an object whose class has given it its tables.
const LOADER = `
for _, name in ipairs{'Vector', 'VectorA', 'Color', 'Quaternion'} do
  _G[name] = { New = function(_, ...) return table.concat({...}, ' ') end }
end
local function show(prefix, values)
  for key, value in pairs(values) do
    if type(value) == 'table' then show(prefix .. key .. '.', value) else print(prefix .. key .. '=' .. tostring(value)) end
  end
end
for _, path in ipairs(arg) do
  o = { Points = {}, Size = {}, DirLight = {}, DestPoint = {} }
  dofile(path)
  show(path:match('([%w_]+)%.%w+$') .. ':', o)
end`;

describeWith(['lua'], 'the files of a new level', () => {
  test("run in Lua 5.1, and give the scene's values", async () => {
    const sound = { painkiller: { entity: { class: 'CSound', values: { Sound: 'bells\\"noon"' } } } };
    const scene = arena(
      createNode('PlayerRespawn_red', { translation: [1, 2, 3], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] }),
      createNode('JumpPad.001', { translation: [-4, 0, 1e-4], rotation: [0, 0.6, 0, 0.8] }),
      createNode('gate.CBox', { scale: [1, 2, 3] }),
      createNode('bell', { extras: sound }),
      createNode('lamp', {
        light: { type: 'spot', color: [1, 0, 0.2158], intensity: 50 * Math.PI, range: 10, cone: [0, Math.PI / 6] },
      }),
      createNode('Sun', { light: { type: 'directional', color: [1, 1, 1], intensity: Math.PI / 2 } }),
    );
    const files = {};
    await writeBack(files, scene, {}, 'Data/Levels/DM_New/DM_New.CLevel');
    const folder = scratchFolder({ ...files, 'loader.lua': LOADER });
    const scripts = Object.keys(files).filter((path) => path.includes('Levels'));
    expect(execFileSync(LUA, ['loader.lua', ...scripts], { cwd: folder, encoding: 'utf8' }).split(/\r?\n/)).toEqual(
      expect.arrayContaining([
        ...[
          'Map=DM_New.mpk',
          'Scale=1',
          'Pos=1 2 3',
          'Ang=90 0 0',
          'DirLight.Dir=0 0 -1',
          'DirLight.Intensity=0.5',
        ].map((line) => `DM_New:${line}`),
        ...['BaseObj=PlayerRespawn.CArea', 'Team=1', 'Points.1=1 2 3 1.570796'].map(
          (line) => `PlayerRespawn_red:${line}`,
        ),
        ...['BaseObj=JumpPad.CItem', 'Pos=-4 0 0.0001', 'Rot=0.8 0 -0.6 0'].map((line) => `JumpPad_001:${line}`),
        ...['Type=3', 'Range=10', 'Intensity=2', 'ConeAngle=30', 'Color=255 0 128 0', 'Direction=0 0 -1'].map(
          (line) => `lamp:${line}`,
        ),
        'gate:Size.Depth=6',
        'bell:Sound=bells\\"noon"',
      ]),
    );
  });
});

const BLENDER_SCRIPT = `
import bpy, numpy
if not hasattr(numpy, 'bool'): numpy.bool = bool
def load(name):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=name)
def store(name):
    bpy.ops.export_scene.gltf(filepath=name, export_extras=True, export_lights=True)
for name in ['chapel', 'psycho', 'jump']:
    load(name + '.glb')
    store(name + '-same.glb')
bpy.data.objects['JumpPad_001'].location.z += 10
bpy.ops.object.light_add(type='POINT', location=(0, -60, 20))
bpy.ops.object.empty_add(location=(10, -60, 10))
bpy.context.object.name = 'PlayerRespawn'
store('jump-edited.glb')`;

describeWith(['corpus', 'blender'], 'levels through Blender', () => {
  test('change only the files of what was edited', { timeout: 600_000 }, () => {
    const game = corpusFiles('painkiller-levels/Data', /./).map((file) => [
      `game/Data/${file}`,
      corpusBytes('painkiller-levels/Data', file),
    ]);
    const chapel = readFileSync(join(ROOT, 'examples/painkiller/chapel.pkm'));
    const folder = scratchFolder({ ...Object.fromEntries(game), 'game/chapel.pkm': chapel });
    const levels = {
      chapel: 'game/chapel.pkm',
      psycho: 'game/Data/Levels/RACE_Psycho/RACE_Psycho.CLevel',
      jump: 'game/Data/Levels/DM_JumpMap_01/DM_JumpMap_01.CLevel',
    };
    const before = contentsOf(join(folder, 'game'));
    for (const [name, path] of Object.entries(levels)) run(folder, 'convert', path, '-o', `${name}.glb`);
    writeFileSync(join(folder, 'edit.py'), BLENDER_SCRIPT);
    execFileSync(BLENDER, ['--background', '--python-exit-code', '1', '--python', 'edit.py'], {
      cwd: folder,
      // Blender takes its working folder from this variable.
      env: { ...process.env, PWD: folder },
      stdio: 'pipe',
    });
    for (const [name, path] of Object.entries(levels)) run(folder, 'convert', `${name}-same.glb`, '-o', path);
    expect(differing(before, contentsOf(join(folder, 'game')))).toEqual([]);
    run(folder, 'convert', 'jump-edited.glb', '-o', levels.jump);
    expect(differing(before, contentsOf(join(folder, 'game')))).toEqual(
      ['CArea/PlayerRespawn_002.CArea', 'CItem/JumpPad_001.CItem', 'CLight/Point.CLight'].map(
        (file) => `Data/Levels/DM_JumpMap_01/${file}`,
      ),
    );
  });
});

describeWith(['corpus'], 'a real mod whose map is in another', () => {
  test('has its map with --root, and goes back unchanged', () => {
    const mods = ['painkiller', 'painkiller-plus-plus'];
    const folder = scratchFolder({ 'race.pkm': corpusBytes(...mods, 'RACE_JumpMap_01_001.pkm') });
    const before = contentsOf(folder)['race.pkm'];
    run(folder, 'convert', 'race.pkm', '-o', 'race.glb', '--root', corpusPath(...mods));
    expect(contentsOf(folder)['race.glb'].includes('"name":"pcubeshape1"')).toBe(true);
    run(folder, 'convert', 'race.glb', '-o', 'race.pkm', '--root', corpusPath(...mods));
    expect(contentsOf(folder)['race.pkm'] === before).toBe(true);
  });
});
