import { expect, test } from 'vitest';
import { parseTexture } from '../../../src/games/luanti/textures.js';
import { looksOf, modsOf } from './game.js';
import { SCRIPTS } from './mods.js';

const MEDIA = ['a.b3d', 'b.x', 'c.b3d']
  .map((name) => `a/models/${name}`)
  .concat([...'pqr'].map((name) => `a/textures/${name}.png`));
const stems = (value: unknown) => JSON.stringify(value ?? []).replace(/a\/\w+\/|\.png|"/g, '');
const summary = ({ model, options }) => `${stems(model)} ${stems(options.surfaces)}`;

test('a mob has a look for each list of textures, with its clips, size and facing', async () => {
  const media = ['farm/models/cow.b3d', 'farm/textures/farm_cow.png', 'wild/textures/deep/farm_spots.png'];
  const { looks, diagnostics } = await looksOf(SCRIPTS, media);
  expect(looks[0]).toEqual({
    model: media[0],
    isUsual: true,
    source: { file: 'farm/cow.lua', line: 6 },
    options: {
      surfaces: [media[1], false],
      alphaMode: 'mask',
      nearest: true,
      tint: false,
      addClips: { walk: { start: 1, end: 3, rate: 20, trim: true } },
      transform: [{ scale: [0.2, 0.3, 0.2] }],
      rotate: [0, -90, 0],
    },
  });
  expect(looks.slice(1).map(({ name, options }) => [name, options.surfaces])).toEqual([
    ['spots_lime', [[media[1], [media[2], { multiply: [0, 0, 0, 1], add: [0, 1, 0, 0] }]]]],
    ['statue_1', [media[2]]],
    ['statue_2', [media[2]]],
  ]);
  expect(diagnostics.map(({ code }) => code)).toEqual([]);
});

test.each([
  ['mobs:register_mob("a:a", { mesh = "a.b3d", textures = { "p.png", "q.png" } })', ['a.b3d [p,q]']],
  [
    'mcl_mobs.register_mob("a:a", { mesh = "a.b3d", textures = { { "p.png" } }, child_texture = { { "q.png" } }, gotten_mesh = "c.b3d", gotten_texture = { "r.png" } })',
    ['a.b3d [p]', 'a.b3d [q]', 'c.b3d [r]'],
  ],
  [
    'creatura.register_mob("a:a", { mesh = "a.b3d", textures = { "p.png", "q.png" }, child_mesh = "c.b3d", child_textures = { "r.png" } })',
    ['a.b3d [p]', 'a.b3d [q]', 'c.b3d [r]'],
  ],
  [
    'creatura.register_mob("a:a", { meshes = { "a.b3d", "b.x" }, mesh_textures = { { "p.png" }, { "q.png", "r.png" } } })',
    ['a.b3d [p]', 'b.x [q]', 'b.x [r]'],
  ],
  ['player_api.register_model("a.b3d", { textures = { "p.png" } })', ['a.b3d [p]']],
  ['trains.register_wagon("w", { mesh = "a.b3d", textures = { "P.PNG" } }, "Wagon")', ['a.b3d [p]']],
  [
    'core.register_entity(":a:a", setmetatable({ textures = { "p.png" } }, { __index = { initial_properties = { mesh = "a.b3d" } } }))',
    ['a.b3d [p]'],
  ],
  [
    'core.register_node("a:a", { drawtype = "mesh", mesh = "a.b3d", tiles = { "p.png" } }) core.override_item("a:a", { tiles = { "q.png" } })',
    ['a.b3d [q]'],
  ],
  ['core.register_entity("a:a", { visual = "sprite", mesh = "a.b3d", textures = { "p.png" } })', []],
  ['core.register_entity("a:a", { mesh = "a.b3d", textures = { "blank.png" } })', []],
])('%s', async (script, expected) => {
  expect((await looksOf(modsOf({ a: script }), MEDIA)).looks.map(summary)).toEqual(expected);
});

test('a library of mobs that is present runs, and its definitions keep their clips', async () => {
  const { looks } = await looksOf(
    {
      ...modsOf({
        mobs: 'mobs = {} function mobs:register_mob(name, def) core.register_entity(name, { mesh = def.mesh }) self.last = "q.png" end',
        a: `mobs:register_mob("a:a", { mesh = "b.x", textures = { "p.png" }, animation = { run_start = 2, run_end = 8, stand_start = 1, stand_end = 1 } })
          player_api.register_model("c.b3d", { textures = { mobs.last }, animations = { sit = { x = 0, y = 5 } } })`,
      }),
      'a/mod.conf': 'depends = mobs',
    },
    MEDIA,
  );
  expect(looks.map((look) => [summary(look), look.options.addClips])).toEqual([
    ['c.b3d [q]', { sit: { start: 1, end: 6, rate: 30, trim: true } }],
    ['b.x [p]', { run: { start: 2, end: 8, rate: 15, trim: true } }],
  ]);
});

test('a modifier that is not applied is reported', async () => {
  const script = 'core.register_entity("a:a", { mesh = "a.b3d", textures = { "p.png^[crack:1:1" } })';
  const { looks, diagnostics } = await looksOf(modsOf({ a: script }), MEDIA);
  expect([looks.map(summary), diagnostics]).toMatchObject([['a.b3d [p]'], [{ code: 'LUANTI_MODIFIER_IGNORED' }]]);
});

test('a file that no mod has is reported, and the rest of the look stays', async () => {
  const script = 'core.register_entity("a:a", { mesh = "a.b3d", textures = { "gone.png", "p.png" } })';
  const { looks, diagnostics } = await looksOf(modsOf({ a: script }), MEDIA);
  expect(looks.map(summary)).toEqual(['a.b3d [null,p]']);
  expect(diagnostics).toMatchObject([{ code: 'GAME_DATA_FILE_MISSING', subjects: ['gone.png'] }]);
});

test.each([
  ['a^b^(c^d)', { image: ['a', 'b', ['c', 'd']], ignored: [] }],
  ['blank.png^a', { image: 'a', ignored: [] }],
  ['a^[opacity:0', { image: false, ignored: [] }],
  ['a^[makealpha:255,0,16', { image: 'a', colorKey: 'ff0010', ignored: [] }],
  ['a^[mask:b\\^c^d', { image: ['a', { mask: ['b', 'c'] }, 'd'], ignored: [] }],
  [
    '[brighten^a^[combine:1x1:0,0=b^[colorize:nocolor^[sheet:2x2:2,0',
    { image: 'a', ignored: ['[combine', '[colorize', '[sheet'] },
  ],
  ['', { image: null, ignored: [] }],
])('the texture string "%s"', (text, expected) => {
  expect(parseTexture(text, (name) => name)).toEqual(expected);
});
