// The rules that a game's data gave, as a part of an ordinary recipe. Each of them matches one path.

import { joinPath, relativePath } from '../core/files/paths.js';
import { mapOptionPaths } from '../pipeline/options.js';
import { type Recipe, rulesFor, variantsOf } from './recipe.js';
import type { RecipeRule } from './recipe-format.js';

/** The same rules, for a recipe in another folder. */
export function movedRules({ folder, rules }: Recipe, to: string): RecipeRule[] {
  const move = (path: string): string => (relativePath(to, joinPath(folder, path)) ?? joinPath(folder, path)) || '.';
  return rules.map((rule) => ({ ...mapOptionPaths(rule, move), match: move(rule.match as string) }));
}

/** The recipe with the looks of these models before its own rules, for a run that cannot read their game's scripts. */
export function withLooks(recipe: Recipe, learnt: Recipe, paths: string[]): Recipe {
  const wanting = paths.filter((path) => variantsOf(recipe, path).some(({ options }) => options.gameData !== false));
  const rules = wanting.flatMap((path) => rulesFor(learnt, path));
  return { ...recipe, rules: [...movedRules({ ...learnt, rules }, recipe.folder), ...recipe.rules] };
}
