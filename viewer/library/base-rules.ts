// The rules that give the command what the page does unasked: its defaults, and the flags that it was started with.

import type { RecipeRule } from 'relicmesh';
import { declaredOptions, FORMATS, isSameJson, mapOptionPaths } from 'relicmesh/toolkit';
import type { Library } from './library.js';

const EVERY_MODEL = '**';

/** The extensions of the formats that take an option; none for an option of every format. */
const takersOf = (name: string): string[] =>
  FORMATS.filter(({ options }) => options?.[name]).flatMap(({ extensions }) => extensions);

const ruleForTakers = (name: string, value: unknown): RecipeRule => ({
  match: takersOf(name).map((end) => `**/*${end}`),
  [name]: value,
});

/** What the user's rules for the very same models give as this option. */
function valuesGiven({ recipe }: Library, { match }: RecipeRule, name: string): unknown[] {
  const alike = recipe?.rules.filter((rule) => isSameJson(rule.match, match) && !rule.as && name in rule);
  return alike?.map((rule) => Reflect.get(rule, name)) ?? [];
}

/** The rules without the options that `isSettled`, and without those that have none left. */
function unsettled(rules: RecipeRule[], isSettled: (rule: RecipeRule, name: string) => boolean): RecipeRule[] {
  return rules.flatMap((rule) => {
    const left = Object.entries(rule).filter(([name]) => name !== 'match' && !isSettled(rule, name));
    return left.length > 0 ? { match: rule.match, ...Object.fromEntries(left) } : [];
  });
}

/** They go before the user's rules. `place` gives a path from the recipe's folder. */
export function defaultRules(library: Library, place: (path: string) => string): RecipeRule[] {
  const { only, root, options, files } = library;
  const paths = [...files.keys()].map((path) => path.toLowerCase());
  // A rule that matched nothing would be a warning in the command.
  const switches = [...declaredOptions().values()].filter(
    ({ name, inViewer }) => inViewer && takersOf(name).some((end) => paths.some((path) => path.endsWith(end))),
  );
  const rules = [
    ...(only || options.root !== undefined ? [] : [{ match: EVERY_MODEL, root: place(root) }]),
    ...switches.map(({ name }) => ruleForTakers(name, true)),
  ];
  return unsettled(rules, (rule, name) => valuesGiven(library, rule, name).length > 0);
}

/** They go after the user's rules. */
export function flagRules(library: Library, place: (path: string) => string): RecipeRule[] {
  const { limits: _limits, blitz3d, select, ...flags } = library.options;
  const common = { ...flags, ...(library.only && select !== undefined && { select }) };
  const rules = [
    { match: EVERY_MODEL, ...mapOptionPaths(common, place) },
    ...(blitz3d ? [ruleForTakers('blitz3d', blitz3d)] : []),
  ];
  return unsettled(rules, (rule, name) => isSameJson(valuesGiven(library, rule, name).at(-1), Reflect.get(rule, name)));
}
