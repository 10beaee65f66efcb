// Which of a run's files are converted, and where each model goes.

import {
  folderOf,
  foldersAbove,
  foldPath,
  isBelow,
  joinPath,
  portablePath,
  withoutExtension,
} from '../../core/files/paths.js';
import type { Format } from '../../formats/format.js';
import { selectedNames } from '../../formats/select.js';
import { extensionFor, isGltf, targetOf, withoutExtensions } from '../../pipeline/detect.js';
import type { Options } from '../../pipeline/table.js';
import type { Asset, AssetChoice } from '../assets.js';
import { type Argument, type InputFile, type Inputs, isNamed } from '../inputs.js';
import type { RunKey } from '../ledger/format.js';
import { nameModels } from './names.js';

export interface Destination {
  asset: Asset;
  output: string;
  /** The user named this very file, and so it is replaced without `force`. */
  isNamed?: boolean;
  /** Set if a file that may be the user's own has the output's name: where to write, should that file differ. */
  fallback?: { taken: string; output: string };
  /** The output folder, if the model stands in it as it stood in the input's. */
  tree?: string;
  run: RunKey;
  /** The folders whose ledgers are to record it. */
  ledgerFolders: string[];
}

/** Whether a file was found in an output folder that lies within the folder which was searched. */
export function isInOutputFolder({ path, argument }: InputFile, output: string | undefined): boolean {
  return argument.isFolder && output !== undefined && isBelow(argument.path, output) && isBelow(output, path);
}

/** A folder of shared textures has a ledger too, since other runs must learn from that folder what it holds. */
function ledgerFoldersOf({ options: { texturesTo } }: Asset, home?: string): string[] {
  const shared = texturesTo === undefined ? undefined : joinPath(texturesTo);
  const isCovered = shared === undefined || (home !== undefined && foldersAbove(shared).includes(home));
  return [home ?? [], isCovered ? [] : shared].flat();
}

/** How the assets of a conversion get their outputs. */
export interface Placement extends AssetChoice {
  /** The keys of the command's arguments. */
  runs: RunKey[];
  /** Of the files that were found, those that are no inputs although they are models. */
  leftAlone(files: Map<InputFile, Format | undefined>): Set<InputFile>;
  destinations(assets: Map<Asset, InputFile>): Destination[];
}

/** One named model goes to one named file. A recipe's further variants go beside it. */
export function toFile(path: string, [argument]: Argument[]): Placement {
  const run = { input: argument.path, output: path, choice: '' };
  const extension = path.slice(withoutExtensions(path).length);
  return {
    runs: [],
    takes: () => true,
    opens: () => false,
    leftAlone: () => new Set(),
    destinations: (assets) =>
      [...assets.keys()].map((asset) => ({
        asset,
        output: asset.variant ? joinPath(folderOf(path), asset.variant + extension) : path,
        isNamed: !asset.variant,
        run,
        ledgerFolders: ledgerFoldersOf(asset),
      })),
  };
}

/** The outputs mirror the inputs in a folder; or without one, each goes beside its input. */
export class ToFolder implements Placement {
  readonly runs: RunKey[];
  readonly #target: Format;
  readonly #extension: string;
  /** The found files that would be their own outputs, by their folded paths. */
  readonly #inPlace = new Map<string, InputFile>();

  constructor(
    private readonly folder: string | undefined,
    private readonly to: string,
    private readonly inputs: Inputs,
    private readonly options: Options,
  ) {
    this.#target = targetOf('', to).format;
    this.#extension = extensionFor(to);
    this.runs = inputs.arguments.map((argument) => this.#runOf(argument));
  }

  takes(format: Format | undefined): boolean {
    if (!format || (isGltf(format) && isGltf(this.#target))) return false;
    return format.kind !== 'companion' || format === this.#target;
  }

  /** An archive that is to stay such an archive is converted as a whole. */
  async opens(archive: Format): Promise<boolean> {
    return (await archive.load()) !== (await this.#target.load());
  }

  /** Files of the target's format that lie where the outputs go are no inputs, even where no ledger lists them. */
  leftAlone(files: Map<InputFile, Format | undefined>): Set<InputFile> {
    const alike = [...files].flatMap(([file, format]) => (!isNamed(file) && format === this.#target ? file : []));
    const alone = new Set(alike.filter((file) => isInOutputFolder(file, this.folder)));
    for (const file of alike.filter((each) => !alone.has(each))) {
      const output = withoutExtensions(this.#placeOf(file)) + this.#extension;
      if (foldPath(output) === foldPath(file.path) && !isGltf(this.#target)) this.#inPlace.set(foldPath(output), file);
    }
    const taken = [...files].filter(([file, format]) => !alone.has(file) && (isNamed(file) || this.takes(format)));
    // If there are only such files, the user means them, and is told that they cannot replace themselves.
    return this.#inPlace.size < taken.length ? new Set([...alone, ...this.#inPlace.values()]) : alone;
  }

  destinations(assets: Map<Asset, InputFile>): Destination[] {
    const models = [...assets].map(([asset, file]) => ({
      asset,
      file,
      variant: asset.variant,
      place: this.#placeOfAsset(asset, file),
    }));
    const isBatch = models.length > 1 || models.some(({ asset, file }) => !isNamed(file) || asset.entry !== undefined);
    return nameModels(models, this.#extension).map((output, i) => {
      const { asset, file, place } = models[i];
      const run = this.#runOf(file.argument);
      const taken = this.#inPlace.get(foldPath(output));
      return {
        asset: { ...asset, options: { ...asset.options, to: this.to } },
        output,
        fallback: taken && taken !== file ? { taken: taken.path, output: place + this.#extension } : undefined,
        tree: this.folder,
        run,
        ledgerFolders: ledgerFoldersOf(asset, isBatch ? run.output : undefined),
      };
    });
  }

  #runOf({ path, isFolder, pattern = '' }: Argument): RunKey {
    const choice = [pattern, this.#extension, ...selectedNames(this.options)].join(' ').trim();
    return { input: path, output: this.folder ?? (isFolder ? path : folderOf(path)), choice };
  }

  #placeOf(file: InputFile): string {
    return this.folder === undefined ? file.path : joinPath(this.folder, file.relative);
  }

  #placeOfAsset({ entry }: Asset, file: InputFile): string {
    const place = this.#placeOf(file);
    if (entry === undefined) return place;
    const isAlone = this.inputs.files.length === 1 && this.folder !== undefined;
    return joinPath(isAlone ? folderOf(place) : withoutExtension(place), portablePath(entry));
  }
}
