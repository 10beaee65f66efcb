import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspect, readRecipe, unmatchedRules, variantsOf } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { declaredOptions } from '../../src/pipeline/options.js';
import { recipeJson, recipeSchema } from '../../src/run/recipe-format.js';
import { ROOT } from '../support/command.js';
import { refusalOf } from '../support/scenes.js';

const parse = (json: unknown, path = 'game/r.json') => readRecipe(new TextEncoder().encode(JSON.stringify(json)), path);
const recipeOf = (...rules: object[]) => parse({ version: 1, rules });

test.each([
  ['models/*.x', 'game/Models/A.X', true],
  ['models/*.x', 'game/models/deep/a.x', false],
  ['*.x', 'other/a.x', false],
  ['models\\**\\*.{x,b3d}', 'game/models/a.b3d', true],
  ['**/a.x', '/elsewhere/a.x', true],
  ['**/a.x', '../a.x', true],
  ['../other/*.x', 'other/a.x', true],
  ['./guard [1].x', 'game/guard [1].x', true],
  ['**/guard (a+b)*.x', 'game/m/Guard (a+b) 2.x', true],
  ['!a*.x', 'game/b.x', false],
  [['b.x', 'a.x'], 'game/a.x', true],
])('%j on %s: %s', (match, path, isMatch) => {
  expect(unmatchedRules(recipeOf({ match }), [path]).map(({ code }) => code)).toEqual(
    isMatch ? [] : ['RULE_UNMATCHED'],
  );
});

test("signs of globs in the recipe's own folder are no wildcards", () => {
  expect(unmatchedRules(parse({ version: 1, rules: [{ match: '*.x' }] }, 'C:/g [1]/r.json'), ['c:/g [1]/a.x'])).toEqual(
    [],
  );
});

test("later rules win, null takes back, overrides win over all, and paths start at the recipe's folder", () => {
  const recipe = recipeOf(
    { match: '**', texture: 'tex/{name}.png', scale: 2, nearest: true, tint: false, texturePaths: ['{folder}/t'] },
    { match: 'm/a.x', scale: 3, nearest: null, colorKey: '000000' },
  );
  expect(variantsOf(recipe, 'game/m/a.x', { colorKey: 'ffffff', tint: undefined })).toEqual([
    { options: { texture: 'game/tex/a.png', scale: 3, tint: false, texturePaths: ['game/m/t'], colorKey: 'ffffff' } },
  ]);
});

test('as adds a variant, and skip leaves out what came before it', () => {
  const red = { match: '*.x', as: '{name}_red', scale: 2 };
  const skip = { match: 'a.x', skip: true };
  const variant = { as: 'a_red', options: { scale: 2, nearest: true } };
  const made = (...rules: object[]) => variantsOf(recipeOf({ match: '*.x', nearest: true }, ...rules), 'game/a.x');
  expect(made(red)).toEqual([{ options: { nearest: true } }, variant]);
  expect(made(skip, red)).toEqual([variant]);
  expect(made(red, skip)).toEqual([]);
});

test.each([
  [{ version: 2, rules: [], more: 1 }, 'version'],
  [{ version: 1 }, 'rules'],
  [{ version: 1, rules: [{ nearest: true }] }, 'rules[0].match'],
  [{ version: 1, rules: [{ match: 'a' }, { match: 'a', nearst: true }] }, 'rules[1].nearst'],
  [{ version: 1, rules: [{ match: 'a', clips: { walk: [9, 1] } }] }, 'rules[0].clips.walk'],
  [{ version: 1, rules: [{ match: 'a', as: '../b' }] }, 'rules[0].as'],
  [[], undefined],
])('%j is refused at %s', async (json, field) => {
  const { code, place } = await refusalOf(() => parse(json));
  expect([code, place?.field]).toEqual(['BAD_JSON', field]);
});

test('rules that are written out read back equal', () => {
  const rules = [{ match: 'a.x', clips: { walk: [1, 2] }, texture: { '#0': 'a.png' }, tint: false }];
  expect(readRecipe(new TextEncoder().encode(recipeJson(rules)), 'r.json')).toEqual({ folder: '', rules });
});

test('the JSON Schema describes the values of every option', () => {
  const { properties } = recipeSchema().properties.rules.items;
  const vague = [...declaredOptions().keys()].filter((name) => Object.keys(properties[name].anyOf[0]).length === 0);
  expect(vague).toEqual([]);
});

test('the example gives each model its texture and clips', async () => {
  const files = diskFiles(join(ROOT, 'examples'));
  const recipe = readRecipe(await files.read('pond/recipe.json'), 'pond/recipe.json');
  const made = [];
  for (const path of ['pond/models/carp.x', 'pond/models/plants/lily.x']) {
    for (const { as, options } of variantsOf(recipe, path)) {
      const { materials, clips } = await inspect(path, { root: 'pond', ...options, files });
      made.push([as, materials[0].alphaMode, ...materials[0].textures, ...clips.map(({ name }) => name)]);
    }
  }
  expect(made).toEqual([
    [undefined, 'opaque', 'carp.png', 'swim', 'leap'],
    ['golden_carp', 'opaque', 'carp_gold.png', 'swim', 'leap'],
    [undefined, 'mask', 'lily.bmp'],
  ]);
});

const readText = (text: string) => readRecipe(new TextEncoder().encode(text), 'r.json');
const withRule = (rule: string) => `{\r\n"version": 1, "rules": [\r\n  ${rule}\r\n]}`;

test('a recipe may have comments and trailing commas', () => {
  const rule = String.raw`{ "match": "a//b.x", /* why */ "texture": "t\\new.png", "comment": "a\nb", }, // last`;
  expect(readText(withRule(rule)).rules).toStrictEqual([{ match: 'a//b.x', texture: 't\\new.png', comment: 'a\nb' }]);
});

test.each([
  ['{ "match": "a.x" "scale": 2 }', 20, /comma is missing/],
  ['{ "match": “a.x” }', 14, /straight double quotes/],
  ['{ "match": "a.x", "scale": "big" }', 30, /rules\[0\].scale must be/],
  ['{ "match": "a.x", "scael": 2 }', 30, /no such key/],
  ['{ "scale": 2 }', 3, /match must be given/],
  [String.raw`{ "match": "models\a.x" }`, 14, /single backslash/],
  [String.raw`{ "match": "models\tree.x" }`, 14, /single backslash/],
  [String.raw`{ "match": "a.x", "texture": "art\new.png" }`, 32, /single backslash/],
  [String.raw`{ "match": "a.x", "texture": "C:\users.png" }`, 32, /single backslash/],
  [String.raw`{ "root": "art\" }`, 13, /single backslash/],
])('the error in %s has its line, its column and its cause', async (rule, column, cause) => {
  expect(await refusalOf(() => readText(withRule(rule)))).toMatchObject({
    code: 'BAD_JSON',
    message: expect.stringMatching(cause),
    place: { line: 3, column },
  });
});

test('a recipe that nests without end is refused', async () => {
  expect((await refusalOf(() => readText('['.repeat(100_000)))).code).toBe('LIMIT_EXCEEDED');
});
