// From rows of the gallery to the assets of a run.

import type { Asset, FileSource, Recipe, RecipeRule } from 'relicmesh';
import type { ModelRef } from 'relicmesh/toolkit';
import {
  attempt,
  groupBy,
  literalPattern,
  lookOf,
  ModelBrowser,
  mapOptionPaths,
  relativePath,
} from 'relicmesh/toolkit';

/** A row, with the variant that it is. Without one it stands for a whole file or entry, with all its variants. */
interface Wish extends ModelRef {
  variant?: string;
}

export interface Picked {
  /** With a variant for each model that is picked from a file of several. */
  recipe: Recipe;
  picks(asset: Asset): boolean;
}

function isWished({ entry, variant }: Asset, wish: Wish): boolean {
  const { select = entry } = wish;
  const isInEntry = entry === undefined || select === entry || select?.startsWith(`${entry}#`) === true;
  return isInEntry && (wish.variant === undefined || wish.variant === variant);
}

/** `assets` are those of a run with this recipe. */
export async function pickRows(rows: ModelRef[], assets: Asset[], files: FileSource, recipe: Recipe): Promise<Picked> {
  const browser = new ModelBrowser(files);
  const place = (path: string): string => relativePath(recipe.folder, path) ?? path;
  const entries = new Set(assets.map(({ path, entry }) => JSON.stringify([path, entry])));
  const rules: RecipeRule[] = [];
  const variantOf = async (row: ModelRef): Promise<string | undefined> => {
    if (row.select === undefined || entries.has(JSON.stringify([row.path, row.select]))) return undefined;
    const look = lookOf(row.select.replace(/^.*#(?=\()/, ''));
    if (look) return look;
    // A file that cannot be opened is converted whole, which tells why.
    const { target } = (await attempt(() => browser.open(row, recipe))) ?? {};
    if (!target?.as) return undefined;
    const { path, archive, as, choice = {} } = target;
    const match = literalPattern(place(path));
    rules.push({ match, archive: archive ? place(archive) : false, as, ...mapOptionPaths(choice, place) });
    return as;
  };
  const wishes: Wish[] = [];
  for (const row of rows) wishes.push({ ...row, variant: await variantOf(row) });
  const byPath = groupBy(wishes, ({ path }) => path);
  return {
    recipe: { ...recipe, rules: [...recipe.rules, ...rules] },
    picks: (asset) => (byPath.get(asset.path) ?? []).some((wish) => isWished(asset, wish)),
  };
}
