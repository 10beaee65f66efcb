/// <reference path="./picomatch.d.ts" />
import picomatch from 'picomatch';
import { getOrCreate } from '../core/collections.js';
import { type Diagnostic, quote, Reporter } from '../core/diagnostics.js';
import { foldName } from '../core/files/file-source.js';
import { fileNameOf, folderOf, isAbsolutePath, joinPath, pathSegments, stemOf } from '../core/files/paths.js';
import { splitWrapper } from '../pipeline/detect.js';
import { mapOptionPaths } from '../pipeline/options.js';
import type { Options } from '../pipeline/table.js';
import { EVERY_MATERIAL, mergeOptions, texturesByTarget } from '../scene/edit-options.js';
import { PORTING } from '../scene/porting-codes.js';
import { GLOB_SIGN, keyOfOptions, type RecipeRule } from './recipe-format.js';
import { parseRecipe } from './recipe-text.js';

/** Options model by model. It is plain data, and must not be changed once it has been used. */
export interface Recipe {
  /** Where its paths start, among the same files as the models. */
  folder: string;
  rules: RecipeRule[];
}

/** One output to make of a model. */
export interface Variant {
  /** The name of a further variant's file, without an extension. The model itself has none. */
  as?: string;
  options: Options;
}

/** `path` is where the file stands among the models' files. */
export function readRecipe(bytes: Uint8Array, path: string): Recipe {
  return { folder: folderOf(path), rules: parseRecipe(bytes, quote(fileNameOf(path))) };
}

/** Returns the matching rules' indices in ascending order. */
type Matcher = (path: string) => number[];

const GLOB_OPTIONS = { nocase: true, dot: true, windows: false, nonegate: true, noextglob: true };

const keyOf = (path: string): string => foldName(pathSegments(path).join('/'));
const fromFolder = (folder: string, path: string): string =>
  isAbsolutePath(path) ? joinPath(path) : joinPath(folder, path);

/** Whether the key of a path fits a pattern. The part before the first wildcard is a folder, compared as it stands. */
function globMatcher(folder: string, pattern: string): (key: string) => boolean {
  const parts = pattern.split(/[\\/]/);
  const firstWild = parts.findIndex((part) => GLOB_SIGN.test(part));
  // Names such as "Guard (armed).x" are common, and picomatch would read them as regular expressions.
  const fits = picomatch(keyOf(parts.slice(firstWild).join('/')).replace(/[()|+]/g, '\\$&'), GLOB_OPTIONS);
  // A pattern that starts with "**" also reaches models outside the recipe's folder.
  if (parts[0] === '**') return (key) => fits(key.replace(/^(\.\.\/)+/, ''));
  const base = keyOf(fromFolder(folder, parts.slice(0, firstWild).join('/')));
  const prefix = base && `${base}/`;
  return (key) => key.startsWith(prefix) && fits(key.slice(prefix.length));
}

/** A generated recipe has a rule for each of thousands of models, so plain paths are looked up and not compared. */
function createMatcher({ folder, rules }: Recipe): Matcher {
  const byPath = new Map<string, number[]>();
  const globs: { rule: number; fits: (key: string) => boolean }[] = [];
  for (const [rule, { match }] of rules.entries()) {
    for (const pattern of [match].flat()) {
      getOrCreate(byPath, keyOf(fromFolder(folder, pattern)), () => []).push(rule);
      if (GLOB_SIGN.test(pattern)) globs.push({ rule, fits: globMatcher(folder, pattern) });
    }
  }
  return (path) => {
    const key = keyOf(joinPath(path));
    const matched = [...(byPath.get(key) ?? []), ...globs.filter(({ fits }) => fits(key)).map(({ rule }) => rule)];
    return [...new Set(matched)].sort((a, b) => a - b);
  };
}

const matchers = new WeakMap<Recipe, Matcher>();

function rulesMatching(recipe: Recipe, path: string): number[] {
  const matcher = matchers.get(recipe) ?? createMatcher(recipe);
  matchers.set(recipe, matcher);
  return matcher(path);
}

/** The rules for the model at `path`, which is an entry of `archive` if that is given. */
export function rulesFor(recipe: Recipe, path: string, archive?: string): RecipeRule[] {
  const place = archive !== undefined && keyOf(joinPath(archive));
  return rulesMatching(recipe, path)
    .map((index) => recipe.rules[index])
    .filter(
      (rule) =>
        rule.archive === undefined || place === (rule.archive && keyOf(fromFolder(recipe.folder, rule.archive))),
    );
}

const withoutNulls = (options: object): object =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined && value !== null));

/** Drops a game's `surfaces`, which would win over a user's `texture` for all. `fromGame` then names only options that remain. */
function withUserTextureFirst({ fromGame, ...options }: Options): Options {
  const marked = Array.isArray(fromGame) ? fromGame : [];
  const coversAll = EVERY_MATERIAL in texturesByTarget(options.texture) && !marked.includes('texture');
  if (coversAll && marked.includes('surfaces')) delete options.surfaces;
  const left = marked.filter((name) => name in options);
  return left.length > 0 ? { ...options, fromGame: left } : options;
}

/**
 * What to make of the model at `path`: itself, then its further variants, without those that are skipped. Later rules
 * win, and `overrides` win over all.
 *
 * ```ts
 * for (const { as, options } of variantsOf(recipe, path)) await convert(path, `out/${as ?? name}.glb`, { ...options, files });
 * ```
 */
export function variantsOf(recipe: Recipe, path: string, overrides: Options = {}): Variant[] {
  return variantsUnder([recipe], path, overrides);
}

/** As `variantsOf`, with the rules that a game's data gave before those of the user's recipe, unless that refuses them. */
export function variantsInGame(
  learnt: Recipe | undefined,
  recipe: Recipe | undefined,
  path: string,
  overrides: Options = {},
  archive?: string,
): Variant[] {
  const own = variantsUnder(recipe ? [recipe] : [], path, overrides, archive);
  if (!learnt || own.some(({ as, options }) => !as && options.gameData === false)) return own;
  const seen = new Set<string>();
  // The user's options can make two looks equal, as one texture for all does.
  return variantsUnder(recipe ? [learnt, recipe] : [learnt], path, overrides, archive).filter(({ as, options }) => {
    const key = keyOfOptions(options);
    const isNeeded = !seen.has(key) || own.some((variant) => variant.as === as);
    seen.add(key);
    return isNeeded;
  });
}

function variantsUnder(recipes: Recipe[], path: string, overrides: Options, archive?: string): Variant[] {
  const withName = (text: string): string => text.replaceAll('{name}', () => stemOf(splitWrapper(path).inner));
  const resolve = (recipe: Recipe, given: string): string => {
    const [beside, rest] = given.split(/^\{folder\}/);
    return rest === undefined
      ? fromFolder(recipe.folder, withName(beside))
      : joinPath(folderOf(path), `.${withName(rest)}`);
  };
  const rules = recipes.flatMap((recipe) =>
    rulesFor(recipe, path, archive).map((rule) => ({
      ...mapOptionPaths(rule, (given) => resolve(recipe, given)),
      as: rule.as && withName(rule.as),
    })),
  );
  return [...new Set([undefined, ...rules.map((rule) => rule.as)])].flatMap((variant): Variant[] => {
    const own = rules.filter((rule) => rule.as === variant || (rule.as === undefined && rule.variants !== false));
    // A variant is made even of a model that an earlier rule skips.
    const sets = [...own.map((rule) => (rule.as ? { skip: false, ...rule } : rule)), withoutNulls(overrides)];
    const merged = mergeOptions(sets as RecipeRule[]);
    const {
      match: _match,
      archive: _archive,
      as: _as,
      variants: _variants,
      comment: _comment,
      skip,
      ...given
    } = merged;
    const options = withUserTextureFirst(withoutNulls(given));
    return skip ? [] : [{ ...(variant && { as: variant }), options }];
  });
}

/** A warning about the rules that match none of these models, if there are any. */
export function unmatchedRules(recipe: Recipe, paths: Iterable<string>): Diagnostic[] {
  const matched = new Set([...paths].flatMap((path) => rulesMatching(recipe, path)));
  const report = new Reporter();
  for (const [rule, { match }] of recipe.rules.entries()) {
    const field = `rules[${rule}].match`;
    const message = `No model matches ${quote([match].flat().join(', '))} of rules[${rule}].`;
    if (!matched.has(rule)) report.add(PORTING.RULE_UNMATCHED, message, { place: { field } });
  }
  return report.diagnostics;
}
