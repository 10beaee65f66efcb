// From the input files to the models that a run works on: archives are opened, and a recipe gives each its options.

import { groupBy } from '../core/collections.js';
import { type Diagnostic, Reporter } from '../core/diagnostics.js';
import { bytesOfContent, type FileContent } from '../core/files/file-source.js';
import { joinPath, relativePath } from '../core/files/paths.js';
import { attempt } from '../core/recover.js';
import type { Format, OpenFile } from '../formats/format.js';
import { selectedNames } from '../formats/select.js';
import { ZIP } from '../formats/zip/codes.js';
import { type MountedArchive, mountOf, openModel } from '../pipeline/archive.js';
import { formatsWithExtension, splitWrapper } from '../pipeline/detect.js';
import { forkJob } from '../pipeline/open.js';
import type { Options } from '../pipeline/table.js';
import { type InputFile, isNamed } from './inputs.js';
import type { Variant } from './recipe.js';

/** One model to load or convert. It is plain data. */
export interface Asset {
  /** Differs from that of every other asset of the run. */
  id: string;
  /** Of its file, or of the archive that holds it. */
  path: string;
  /** Its name in that archive. */
  entry?: string;
  /** The name that a recipe gives a further variant of the model. */
  variant?: string;
  /** The run's options over the recipe's. */
  options: Options;
  /** @internal The code page of the names in its archive. */
  archiveEncoding?: Options['textEncoding'];
}

/** What became of an asset, or of an input that gave none. A failure is a diagnostic of severity "error". */
export interface AssetResult {
  input: string;
  entry?: string;
  /** The model first. */
  outputs: string[];
  diagnostics: Diagnostic[];
  /** The files that it replaced, apart from the run's own unedited outputs and a glTF that was named. */
  replaced?: string[];
  /** Whether the outputs of an earlier run were still right, so that nothing was converted. */
  wasUpToDate?: boolean;
  /** The converted model has UVs, but shows no image. */
  isUntextured?: boolean;
}

export function createAsset(asset: Omit<Asset, 'id'>): Asset {
  return { ...asset, id: JSON.stringify([asset.path, asset.entry, asset.variant]) };
}

/** What the finder asks of its run. */
export interface AssetSource {
  /** `path` is that of `file`, or of an entry of the `archive` that it is. */
  variantsOf(path: string, file: InputFile, archive?: MountedArchive): Promise<Variant[]>;
  /** The options for an archive that stands for one of its models, with that model's usual look. */
  optionsOfWhole(archive: Asset): Promise<Options>;
  openFile(path: string, textEncoding: Options['textEncoding']): Promise<OpenFile>;
}

/** Which files a command has a use for. */
export interface AssetChoice {
  takes(format: Format | undefined): boolean;
  /** Whether each model of such an archive is an asset, and not the archive as a whole. */
  opens(archive: Format): boolean | Promise<boolean>;
}

export class AssetFinder {
  /** Loose models come before the entries of archives, and so have the first choice of names. */
  readonly #loose = new Map<Asset, InputFile>();
  readonly #entries = new Map<Asset, InputFile>();
  /** Files and entries that are not for this command. */
  readonly passedOver: string[] = [];
  /** What was wrong with archives. */
  readonly problems: AssetResult[] = [];
  /** The paths that the recipe was asked about. */
  readonly asked: string[] = [];

  constructor(
    private readonly source: AssetSource,
    private readonly choice: AssetChoice,
  ) {}

  /** Each asset with the file that it came from. */
  get found(): Map<Asset, InputFile> {
    return new Map([...this.#loose, ...this.#entries]);
  }

  async add(file: InputFile, format: Format | undefined): Promise<void> {
    if (!isNamed(file) && !this.choice.takes(format)) return void this.passedOver.push(file.path);
    const isOpened = format?.kind === 'archive' && (await this.choice.opens(format));
    for (const { as, options } of await this.#variantsOf(file.path, file.path, file)) {
      const whole = createAsset({ path: file.path, variant: as, options });
      for (const asset of isOpened ? await this.#assetsOfArchive(whole, file) : [whole]) {
        if (asset === whole && format?.holdsAnything) whole.options = await this.source.optionsOfWhole(whole);
        (isOpened ? this.#entries : this.#loose).set(asset, file);
      }
    }
  }

  async #variantsOf(path: string, shown: string, file: InputFile, archive?: MountedArchive): Promise<Variant[]> {
    this.asked.push(path);
    const variants = await this.source.variantsOf(path, file, archive);
    if (variants.length === 0) this.passedOver.push(shown);
    return variants;
  }

  /** All its models, or those that a repeated `select` names. With one selected model, the archive itself is the asset. */
  async #assetsOfArchive(whole: Asset, file: InputFile): Promise<Asset[]> {
    const wishes = selectedNames(whole.options);
    if (wishes.length === 1 || (wishes.length > 0 && whole.variant)) return [whole];
    if (whole.variant) return [];
    const tell = (diagnostics: Diagnostic[]): Asset[] => {
      if (diagnostics.length > 0) this.problems.push({ input: whole.path, outputs: [], diagnostics });
      return [];
    };
    const passOver = (): Asset[] => {
      this.passedOver.push(whole.path);
      return [];
    };
    const list = async (): Promise<Asset[]> => {
      const opened = await this.source.openFile(whole.path, whole.options.textEncoding);
      const archive = (await mountOf(opened)) as MountedArchive;
      if (archive.models.length === 0) {
        if (isNamed(file) || archive.faults.length > 0) await openModel(opened);
        return passOver();
      }
      if (!isNamed(file) && (await isLocked(archive, archive.models))) return passOver();
      const selected = wishes.length > 0 ? await selectEntries(opened, archive, wishes) : undefined;
      const entries = selected ?? new Map((await this.#takenEntries(archive, file)).map((entry) => [entry, undefined]));
      const assets: Asset[] = [];
      for (const [entry, select] of entries) {
        for (const { as, options } of await this.#variantsOf(joinPath(archive.folder, entry), entry, file, archive)) {
          assets.push(
            createAsset({
              path: whole.path,
              entry,
              variant: as,
              options: { ...whole.options, ...options, ...(selected && { select }) },
              archiveEncoding: whole.options.textEncoding,
            }),
          );
        }
      }
      tell(opened.job.report.diagnostics);
      return selected?.size === 1 ? [whole] : assets;
    };
    return attempt(list, ({ code, diagnostic }) =>
      code === ZIP.ENCRYPTED.code && !isNamed(file) ? passOver() : tell([diagnostic]),
    );
  }

  async #takenEntries(archive: MountedArchive, file: InputFile): Promise<string[]> {
    const { entries, models, nested, format } = archive;
    const formatOf = (entry: string): Format => formatsWithExtension(splitWrapper(entry).inner)[0] ?? format;
    const wanted = models.filter((entry) => this.choice.takes(formatOf(entry)));
    // A user who names an archive that holds only glTF files means those.
    const taken = new Set(isNamed(file) && wanted.length === 0 ? models : wanted);
    for (const inner of nested.values()) {
      const isSpare = inner.models.length < models.length && (await isLocked(archive, inner.models));
      for (const entry of isSpare ? inner.models : []) taken.delete(entry);
    }
    // The other files of a ZIP are counted as those of a folder are.
    for (const entry of format.holdsAnything ? entries : [])
      if (!taken.has(entry) && !nested.has(entry)) this.passedOver.push(entry);
    return [...taken];
  }
}

/** Whether all these entries need a password. Games keep their own data in such ZIPs, under any extension. */
async function isLocked({ format, contents }: MountedArchive, entries: string[]): Promise<boolean> {
  if (!format.holdsAnything) return false;
  for (const entry of entries) {
    const outcome = await attempt(
      () => bytesOfContent(contents.get(entry) as FileContent),
      ({ code }) => code,
    );
    if (outcome !== ZIP.ENCRYPTED.code) return false;
  }
  return true;
}

/** The entries that the wishes mean, each with the models that are selected within it. */
async function selectEntries(
  file: OpenFile,
  { folder }: MountedArchive,
  wishes: string[],
): Promise<Map<string, string[] | undefined>> {
  const chosen: { entry: string; models: string[] }[] = [];
  for (const select of wishes) {
    const job = forkJob(file.job, { report: new Reporter(), options: { ...file.job.options, select } });
    const { path, wrapperExtension, options } = (await openModel({ ...file, job })).job;
    chosen.push({ entry: relativePath(folder, path + wrapperExtension) as string, models: selectedNames(options) });
  }
  return new Map(
    [...groupBy(chosen, ({ entry }) => entry)].map(([entry, all]) => [
      entry,
      all.some(({ models }) => models.length === 0) ? undefined : all.flatMap(({ models }) => models),
    ]),
  );
}
