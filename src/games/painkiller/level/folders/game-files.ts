// A level's map, models, textures and templates may lie in any archive of the game's folder, or of the root.

import { getOrCreate } from '../../../../core/collections.js';
import { Reporter } from '../../../../core/diagnostics.js';
import { isInReach } from '../../../../core/files/boundary.js';
import {
  type FileSource,
  type FoundFile,
  findFile,
  listFolder,
  memoryFiles,
  type NameFilter,
  openRanges,
  overlayFiles,
} from '../../../../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  foldPath,
  isContainedPath,
  joinPath,
  relativePath,
} from '../../../../core/files/paths.js';
import { attempt } from '../../../../core/recover.js';
import type { Job } from '../../../../formats/format.js';
import { openDirectory } from '../../../../formats/painkiller/document/pak.js';
import { spellFolder } from '../../folders/layout.js';
import { filesOf, mountFolderOf } from '../../folders/mount.js';
import {
  MOUNTED_FILES,
  type MountedFiles,
  type PackedFolder,
  warnUnreadable,
  withGameArchives,
} from '../../folders/neighbours.js';

/** An archive that cannot be read has no files. It may be any mod in the folder, so it does not stop the level. */
async function mountArchive(given: Job, path: string): Promise<MountedFiles> {
  const [job, report] = [{ ...given, report: new Reporter() }, new Reporter()];
  const open = async (): Promise<Omit<MountedFiles, 'diagnostics'> | undefined> => {
    const file = await openRanges(job.files, path);
    const entries = file ? [...filesOf(await openDirectory(file, job), job)] : [];
    const files = memoryFiles(entries.map(([name, content]) => [joinPath(mountFolderOf(path), name), content]));
    return { files, bytes: job.files.open && !job.archive ? 0 : (file?.size ?? 0) };
  };
  const mounted = await attempt(open, warnUnreadable(report, fileNameOf(path)));
  return { bytes: 0, ...mounted, diagnostics: report.diagnostics };
}

/** What is below `from` in `files`, as if it were below `to`. */
function moved(files: FileSource, from: string, to: string): FileSource {
  const locate = (path: string): string | undefined => {
    const relative = relativePath(to, path);
    return relative === undefined || /^\.\.(\/|$)/.test(relative) ? undefined : joinPath(from, relative);
  };
  const search = async (folder: string, filter?: NameFilter): Promise<string[]> => {
    const located = locate(folder);
    return located === undefined ? [] : listFolder(files, located, filter);
  };
  const read = async (path: string): Promise<Uint8Array | undefined> => {
    const located = locate(path);
    return located === undefined ? undefined : files.read(located);
  };
  return { read, list: search, search };
}

/** The game's Data folder with all that is mounted on it. Loose files come first, then the game's PAKs, then mods. */
export class GameFiles {
  readonly #folders = new Map<PackedFolder, Promise<FileSource>>();
  readonly #archives = new Map<string, Promise<FileSource>>();

  /** `own` are the entries of the archive that is being written, which come before all else. */
  constructor(
    private readonly job: Job,
    readonly data: string,
    private readonly own?: { files: FileSource; standsAlone: boolean },
  ) {}

  /** Files in which this folder of `data` is complete. */
  with(folder: PackedFolder): Promise<FileSource> {
    return getOrCreate(this.#folders, folder, () => this.#mount(folder));
  }

  /** The file that a level or an entity names. A name that leads out of its folder counts only by its last part. */
  async find(folder: PackedFolder, name: string): Promise<FoundFile | undefined> {
    const relative = isContainedPath(name) ? name : fileNameOf(name);
    return isContainedPath(relative)
      ? findFile(await this.with(folder), this.data, `${folder}/${relative}`)
      : undefined;
  }

  async #mount(folder: PackedFolder): Promise<FileSource> {
    const { job, data, own } = this;
    if (own?.standsAlone && (folder === 'Maps' || folder === 'Textures'))
      return overlayFiles(own.files, memoryFiles(), job.files);
    const layers = [own?.files ?? [], await this.#layersOf(data, folder), await this.#rootLayers(folder)].flat();
    return layers.reduceRight((lower, upper) => overlayFiles(upper, lower, job.files));
  }

  async #layersOf(data: string, folder: PackedFolder): Promise<FileSource[]> {
    const { job } = this;
    const layers = [await withGameArchives(job, data, folder)];
    const opened = [job.path, job.archive?.path ?? ''].map(foldPath);
    const names = isInReach(job, data) ? await listFolder(job.files, data, ['.pkm']) : [];
    for (const path of names.map((name) => joinPath(data, name)).sort()) {
      if (extensionOf(path) === '.pkm' && !opened.includes(foldPath(path))) layers.push(await this.#archive(path));
    }
    return layers;
  }

  /** The root may be the game's folder, its Data folder, a folder of mods, or one archive. */
  async #rootLayers(folder: PackedFolder): Promise<FileSource[]> {
    const { files, options } = this.job;
    if (options.root === undefined) return [];
    const root = joinPath(options.root);
    if (/\.(pak|pkm)$/i.test(root)) return [moved(await this.#archive(root), folderOf(root), this.data)];
    const layers: FileSource[] = [];
    for (const data of [...(await spellFolder(files, root, 'Data')), root].filter((each) => each !== this.data)) {
      for (const layer of await this.#layersOf(data, folder)) layers.push(moved(layer, data, this.data));
    }
    return layers;
  }

  #archive(path: string): Promise<FileSource> {
    return getOrCreate(this.#archives, path, async () => {
      const { cache, limits, report } = this.job;
      const mounted = await cache.bounded(MOUNTED_FILES, [limits.maxBytes, path], () => mountArchive(this.job, path));
      report.addAll(mounted.diagnostics);
      return mounted.files ?? memoryFiles();
    });
  }
}
