import { expect, test } from 'vitest';
import { readRecipe, variantsInGame, variantsOf } from '../../src/run/recipe.js';
import { amendRecipe } from '../../src/run/recipe-edit.js';
import { literalPattern } from '../../src/run/recipe-format.js';

const recipeOf = (text: string) => readRecipe(Buffer.from(text), 'recipe.json');
const wrapped = (rules: string) => `{ "version": 1, "rules": [${rules}] }`;

const OWN = `{
  "$schema": "./recipe.schema.json",
  "version": 1,
  "comment": "The pond",
  "rules": [
    // Fish
    { "match": "a.x", "tint": false, /* by eye */ "scale": 2 },
    { "match": "b.x", "nearest": true } // Plants
  ]
}
`;

test('values go into the rule for the same model, new rules after the last comment, and defaults first', () => {
  const overrides = [
    { match: 'A.x', scale: 3, nearest: true },
    { match: 'c.x', tint: false },
  ];
  const expected = `{
  "$schema": "./recipe.schema.json",
  "version": 1,
  "comment": "The pond",
  "rules": [
    {"match":"**","root":"."},
    // Fish
    { "match": "a.x", "tint": false, /* by eye */ "scale": 3, "nearest": true },
    { "match": "b.x", "nearest": true }, // Plants
    {"match":"c.x","tint":false}
  ]
}
`;
  expect(amendRecipe(OWN, [{ match: '**', root: '.' }], overrides)).toBe(expected);
  expect(amendRecipe(expected, [], overrides)).toBe(expected);
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  expect(amendRecipe(crlf(OWN), [{ match: '**', root: '.' }], overrides)).toBe(crlf(expected));
});

test.each([
  ['no rules', ''],
  ['only a comment', ' // none yet\n'],
  ['a trailing comma', '{ "match": "b.x" } /* , */ ,'],
  ['a comma in a comment', '{ "match": "b.x" } /* , */'],
  ['a later glob that would win', '{ "match": "a.x", "scale": 2 }, { "match": "*.x", "scale": 4 }'],
  ["a rule of the game's", '{ "match": "a.x", "scale": 2, "fromGame": true }'],
])("with %s, the change is in force as the user's, and is added once", (_, rules) => {
  const change = [{ match: 'a.x', scale: 3 }];
  const text = amendRecipe(wrapped(rules), [{ match: '**', tint: false }], change);
  expect(variantsOf(recipeOf(text), 'a.x')).toEqual([{ options: { scale: 3, tint: false } }]);
  expect(amendRecipe(text, [], change)).toBe(text);
});

test('a rule can be for a model without its variants, and for one variant that a glob made', () => {
  const rules = [
    { match: '*.x', as: '{name}_gold', scale: 2 },
    { match: 'a.x', variants: false, tint: false },
    { match: 'a.x', as: 'a_gold', nearest: true },
  ];
  expect(variantsOf({ folder: '', rules }, 'a.x')).toEqual([
    { options: { tint: false } },
    { as: 'a_gold', options: { scale: 2, nearest: true } },
  ]);
});

test('a rule can be for the entry of one archive, or for the file that is in none', () => {
  const rules = [
    { match: 'Maps/a.mpk', archive: 'One.pkm', scale: 2 },
    { match: 'Maps/a.mpk', archive: false, scale: 3 },
  ];
  const scaleIn = (archive) =>
    variantsInGame(undefined, { folder: '/g', rules }, '/g/Maps/a.mpk', {}, archive)[0].options.scale;
  expect(['/g/one.pkm', '/g/two.pkm', undefined].map(scaleIn)).toEqual([2, undefined, 3]);
});

test.each([
  ['duck[1].x', 'duck1.x'],
  ['[old] ducks/a (2).x', 'o ducks/a (2).x'],
  ['{a,b}.x', 'a.x'],
  ['../up/a*?.x', '../up/abc.x'],
])('the pattern for %s does not match %s', (path, other) => {
  const recipe = { folder: '/g', rules: [{ match: literalPattern(path), scale: 2 }] };
  expect([path, other].map((each) => variantsOf(recipe, `/g/${each}`)[0].options.scale)).toEqual([2, undefined]);
});
