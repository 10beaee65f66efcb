// What a run makes of each model: its game's looks, then the recipe's rules, then the run's own options.

import { withGameDefaults } from '../pipeline/options.js';
import type { Options } from '../pipeline/table.js';
import type { AssetSource } from './assets.js';
import { type GameFinder, isRootOf } from './game-data/finder.js';
import type { InputFile } from './inputs.js';
import type { Recipe } from './recipe.js';
import type { Workspace } from './workspace.js';

interface Wishes {
  recipe?: Recipe;
  options?: Options;
  workingFolder?: string;
}

export function variantSource(
  { files, settings }: Workspace,
  { recipe, options = {}, workingFolder = '' }: Wishes,
  games: GameFinder | undefined,
): AssetSource['variantsOf'] {
  const learntAround = ({ path, argument }: InputFile): Promise<Recipe | undefined> | undefined => {
    if (isRootOf(options.root, path)) return games?.inFolder(files, options.root);
    if (!argument.isFolder) return undefined;
    const known = (): string[] => settings.inputs.files.map((file) => file.path);
    return games?.inFolder(files, argument.path, argument.pattern === undefined ? known : undefined);
  };
  return async (path, file, archive) => {
    const learnt = await (archive ? games?.inArchive(archive) : learntAround(file));
    const variants =
      learnt || recipe ? (await import('./recipe.js')).variantsInGame(learnt, recipe, path, options) : [{ options }];
    // Textures are sought all through the folder that a file was found in.
    const root = file.argument.isFolder && { root: file.argument.path };
    return variants.map((variant) => ({
      ...variant,
      options: withGameDefaults({ ...root, ...variant.options }, workingFolder),
    }));
  };
}
