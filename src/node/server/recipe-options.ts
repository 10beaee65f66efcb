// What a recipe says about one model of the gallery. The server and the page share it, so that they read the same files.
import { joinPath } from '../../core/files/paths.js';
import { type Archive, mountOf } from '../../pipeline/archive.js';
import { forkJob, type OpenFile } from '../../pipeline/open.js';
import { declaredOptions } from '../../pipeline/options.js';
import type { LoadOptions } from '../../pipeline/table.js';
import { type Recipe, type Variant, variantsOf } from '../../run/recipe.js';

/** A model as rules know it: a file or an archive's entry, and perhaps one of the models in that. */
export interface RuleTarget {
  path: string;
  select?: string;
}

/** In place of a model's name: the character that a file's parts make, with its skeleton and motions. */
export const CHARACTER = '(character)';

/** The options that single out a model of a file. */
export function choiceOf(select: string): LoadOptions {
  return select === CHARACTER ? { character: true } : { select };
}

/** A model inside a file has the variant that selects it, if there is one. A model that is skipped is still shown. */
export function optionsIn(recipe: Recipe, { path, select }: RuleTarget): LoadOptions {
  const chooses = (options: LoadOptions): boolean =>
    select === CHARACTER ? options.character === true : options.select === select;
  const among = (variants: Variant[]): Variant | undefined =>
    variants.find(({ as, options }) => as && select !== undefined && chooses(options)) ??
    variants.find(({ as }) => !as);
  const unskipped = (): Recipe => ({ ...recipe, rules: recipe.rules.map((rule) => ({ ...rule, skip: false })) });
  return (among(variantsOf(recipe, path)) ?? among(variantsOf(unskipped(), path)))?.options ?? {};
}

/** The entry of an archive that the gallery's `select` means. */
export function entryOf({ models, main }: Archive, select: string | undefined): string | undefined {
  return models.find((name) => name === select) ?? models.find((name) => select?.startsWith(`${name}#`)) ?? main;
}

/** The file with the options of the model that is meant, and `overrides` over those. */
export async function withRules(
  file: OpenFile,
  wanted: RuleTarget,
  recipe: Recipe,
  overrides: LoadOptions = {},
): Promise<{ file: OpenFile; target: RuleTarget }> {
  const archive = await mountOf(file);
  const entry = archive && entryOf(archive, wanted.select);
  const target = entry
    ? { path: joinPath(archive.folder, entry), select: wanted.select?.slice(entry.length + 1) || undefined }
    : wanted;
  const own =
    target.select === CHARACTER ? { character: true, select: entry } : wanted.select && { select: wanted.select };
  const switches = [...declaredOptions().values()].filter(({ inViewer }) => inViewer).map(({ name }) => [name, true]);
  const options = {
    ...Object.fromEntries(switches),
    ...file.job.options,
    ...optionsIn(recipe, target),
    ...overrides,
    ...own,
  };
  return { file: { ...file, job: forkJob(file.job, { options }) }, target };
}
