// What a run makes of each model: its game's looks, then the recipe's rules, then the run's own options.

import { Reporter } from '../core/diagnostics.js';
import { attempt } from '../core/recover.js';
import { selectedNames } from '../formats/select.js';
import { mountFor, openModel } from '../pipeline/archive.js';
import { isGameArchive } from '../pipeline/detect.js';
import { forkJob } from '../pipeline/open.js';
import { withGameDefaults } from '../pipeline/options.js';
import type { Options } from '../pipeline/table.js';
import type { Asset, AssetSource } from './assets.js';
import { type GameFinder, isRootOf } from './game-data/finder.js';
import type { InputFile } from './inputs.js';
import type { Recipe } from './recipe.js';
import type { Workspace } from './workspace.js';

interface RunChoices {
  recipe?: Recipe;
  options?: Options;
  workingFolder?: string;
}

export function assetSource(
  workspace: Workspace,
  { recipe, options = {}, workingFolder = '' }: RunChoices,
  games: GameFinder | undefined,
): AssetSource {
  const { files, settings } = workspace;
  const learntAround = ({ path, argument }: InputFile): Promise<Recipe | undefined> | undefined => {
    // A look is of a whole file, and not of a model that is picked from it.
    if (!argument.isFolder && options.select !== undefined) return undefined;
    if (isRootOf(options.root, path)) return games?.inFolder(files, options.root);
    if (!argument.isFolder) return undefined;
    const known = (): string[] => settings.inputs.files.map((file) => file.path);
    return games?.inFolder(files, argument.path, argument.pattern === undefined ? known : undefined);
  };
  const variantsOf: AssetSource['variantsOf'] = async (path, file, archive) => {
    const learnt = await (archive ? games?.inArchive(archive) : learntAround(file));
    const { isFolder, pattern } = file.argument;
    const wholeFolder = isFolder && pattern === undefined ? file.argument.path : undefined;
    games?.take((archive && options.select === undefined ? archive.folder : wholeFolder) ?? path);
    const variants =
      learnt || recipe
        ? (await import('./recipe.js')).variantsInGame(learnt, recipe, path, options, archive?.path)
        : [{ options }];
    // Textures are sought all through the folder that a file was found in.
    const root = isFolder && { root: file.argument.path };
    return variants.map((variant) => ({
      ...variant,
      options: withGameDefaults({ ...root, ...variant.options }, workingFolder),
    }));
  };
  const withUsualLook = async (asset: Asset): Promise<Options | undefined> => {
    const { path, options: given } = asset;
    // `openFile` looks into every entry, which one model of a disc must not wait for.
    const opened =
      games && (await (isGameArchive(path) ? workspace.open(asset) : workspace.openFile(path, given.textEncoding)));
    const archive = opened && (await mountFor(opened, selectedNames(given)));
    const learnt = archive && (await games.inArchive(archive));
    if (!opened || !learnt) return undefined;
    const { job } = await openModel({
      ...opened,
      job: forkJob(opened.job, { report: new Reporter(), options: given }),
    });
    const entry = job.path + job.wrapperExtension;
    games.take(entry);
    const variants = (await import('./recipe.js')).variantsInGame(learnt, recipe, entry, given, archive.path);
    const usual = variants.find(({ as }) => !as);
    return usual && withGameDefaults(usual.options, workingFolder);
  };
  return {
    variantsOf,
    // What is wrong with the archive is told when it is converted.
    optionsOfWhole: async (asset) => (await attempt(() => withUsualLook(asset))) ?? asset.options,
    openFile: (...args) => workspace.openFile(...args),
  };
}
