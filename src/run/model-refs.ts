// How the viewer's gallery names a model, and which of a recipe's variants that is.

import { isSameJson } from '../core/collections.js';
import { safeFileName, stemOf } from '../core/files/paths.js';
import { UniqueNames } from '../core/text/names.js';
import { splitWrapper } from '../pipeline/detect.js';
import { declaredOptions } from '../pipeline/options.js';
import type { LoadOptions } from '../pipeline/table.js';
import { type Recipe, rulesFor, type Variant, variantsInGame } from './recipe.js';
import type { RuleOptions } from './recipe-format.js';

/** A file or an archive's entry, and perhaps one of the models in that. */
export interface ModelRef {
  path: string;
  /** A model's name; or in brackets, the switch that has the game assemble one, or "look" and a variant's name. An entry's model is "entry#model". */
  select?: string;
}

/** A model inside a file. */
export interface InnerModel {
  select: string;
  name: string;
  /** The folder or the entry that it is in. */
  place: string;
  /** The id of its format, where that is not its file's. */
  format?: string;
}

/** What the game's own data says of one option. */
export interface LearntOption {
  name: string;
  value: unknown;
  /** The file and the line that state it. */
  source: string;
  isOverridden: boolean;
}

/** A model as a recipe's rules know it. */
export interface ModelTarget {
  /** Of its file, or of its entry where the archive is mounted. */
  path: string;
  archive?: string;
  /** As a `ModelRef` has it, without the entry. */
  select?: string;
  /** The variant that it is, or that a rule for it would make. */
  as?: string;
  /** What such a rule needs, so that its variant is the model that is shown. */
  choice?: RuleOptions;
  hasVariants: boolean;
  learnt: LearntOption[];
}

/** The rules for a file or an entry. */
export interface RuleScope {
  path: string;
  archive?: string;
  recipe: Recipe;
  learnt?: Recipe;
}

/** The switch that a `select` in brackets means. */
export function switchOf(select = ''): string | undefined {
  const name = /^\((\w+)\)$/.exec(select)?.[1] ?? '';
  return declaredOptions().has(name) ? name : undefined;
}

/** The name of the variant that a `select` such as "(look cow_brown)" means. */
export const lookOf = (select = ''): string | undefined => /^\(look (.+)\)$/.exec(select)?.[1];

/** The options that single out a model of a file. */
export function choiceOf(select: string | undefined): LoadOptions {
  if (select === undefined || lookOf(select)) return {};
  return { [switchOf(select) ?? 'select']: switchOf(select) ? true : select };
}

const variantsIn = ({ learnt, recipe, path, archive }: RuleScope): Variant[] =>
  variantsInGame(learnt, recipe, path, {}, archive);

/** The further variant that a `select` shows, if a rule makes one. */
function variantShownBy(select: string | undefined, variants: Variant[]): Variant | undefined {
  if (select === undefined) return undefined;
  const look = lookOf(select);
  const choice = Object.entries(choiceOf(select));
  return variants.find(
    ({ as, options }) =>
      as && (look ? as === look : choice.every(([name, value]) => Reflect.get(options, name) === value)),
  );
}

/** A file's looks and further variants, but for those that one of its `models` shows. */
export function variantRows(scope: RuleScope, models: InnerModel[] = []): InnerModel[] {
  const variants = variantsIn(scope).filter(({ as }) => as);
  const shown = new Set(models.map(({ select }) => variantShownBy(select, variants)));
  return variants.flatMap((variant) =>
    variant.as && !shown.has(variant) ? { select: `(look ${variant.as})`, name: variant.as, place: '' } : [],
  );
}

function learntOptions({ learnt, path }: RuleScope, { as, options }: Variant): LearntOption[] {
  if (!learnt) return [];
  const rules = rulesFor(learnt, path);
  const rule = rules.find((each) => each.as === as) ?? rules.find((each) => !each.as);
  const look = variantsInGame(learnt, undefined, path).find((variant) => variant.as === rule?.as);
  const { fromGame: _fromGame, ...given } = look?.options ?? {};
  return Object.entries(given).map(([name, value]) => ({
    name,
    value,
    source: rule?.comment ?? '',
    isOverridden: !isSameJson(value, Reflect.get(options, name)),
  }));
}

/** The options from rules with `variants: false`. A model of the file is shown with them, so a new variant for it needs them. */
function fileOnlyOptions(scope: RuleScope, { options }: Variant): RuleOptions {
  const rules = scope.recipe.rules.filter(({ variants }) => variants !== false);
  const [{ options: inherited }] = variantsIn({ ...scope, recipe: { ...scope.recipe, rules } });
  const names = Object.keys({ ...inherited, ...options }).filter(
    (name) => name !== 'fromGame' && !isSameJson(Reflect.get(inherited, name), Reflect.get(options, name)),
  );
  return Object.fromEntries(names.map((name) => [name, Reflect.get(options, name) ?? null]));
}

function newVariantName(path: string, select: string, variants: Variant[]): string {
  const names = new UniqueNames();
  for (const { as } of variants) if (as) names.take(as);
  const name = switchOf(select) ? `${stemOf(splitWrapper(path).inner)}_${switchOf(select)}` : select;
  return lookOf(select) ?? names.take(safeFileName(name));
}

/** The model's options, and how a rule would name it. A model that is skipped is still shown. */
export function resolveModel(given: RuleScope, select?: string): { options: LoadOptions; target: ModelTarget } {
  const { path, archive, recipe } = given;
  const rules = recipe.rules.some(({ skip }) => skip) && recipe.rules.map((rule) => ({ ...rule, skip: false }));
  const scope = rules ? { ...given, recipe: { ...recipe, rules } } : given;
  const variants = variantsIn(scope);
  const shown = variantShownBy(select, variants) ?? variants[0];
  const isNew = select !== undefined && !shown.as;
  const target = {
    path,
    archive,
    select,
    as: isNew ? newVariantName(path, select, variants) : shown.as,
    choice: { ...(isNew && fileOnlyOptions(scope, shown)), ...choiceOf(select) },
    hasVariants: variants.length > 1,
    learnt: learntOptions(scope, shown),
  };
  return { options: shown.options, target };
}
