import { FileLoader, Loader } from 'three';
import { createContext } from '../core/context.js';
import { type Diagnostic, quote, RelicmeshError, Reporter } from '../core/diagnostics.js';
import { fileNameOf, folderOf, joinPath } from '../core/files/paths.js';
import type { RangedFile } from '../core/files/ranges.js';
import { attempt } from '../core/recover.js';
import { formatsWithExtension, isGameArchive } from '../pipeline/detect.js';
import { load } from '../pipeline/load.js';
import { mapOptionPaths } from '../pipeline/options.js';
import type { LoadOptions } from '../pipeline/table.js';
import { THREE } from './codes.js';
import { sceneToThree, type ThreeModel } from './scene-to-three.js';
import { openUrl, splitUrl, urlFiles } from './url-files.js';

export interface RelicmeshResult extends ThreeModel {
  /** The id of the file's format. */
  format: string;
  /** What was missing, guessed or repaired. */
  diagnostics: Diagnostic[];
}

/** The options, with each relative path in them starting at `folder`. */
function fromFolder(folder: string, options: LoadOptions): LoadOptions {
  return mapOptionPaths(options, (path) => (path.startsWith('/') ? path : joinPath(folder, path)));
}

/** In a page or a worker, a path is a relative URL. Node has nothing that it could be relative to, and fetches no files. */
function isDiskPath(url: string): boolean {
  const { location, process } = globalThis as { location?: unknown; process?: { versions?: { node?: string } } };
  return Boolean(process?.versions?.node) && !location && !/^(?!file:)[a-z][a-z0-9+.-]+:/i.test(url);
}

/** Of a disc, or of an archive from which a model is selected, only a part is needed. */
function isReadByRange(url: string, { select }: LoadOptions): boolean {
  const { path } = splitUrl(url);
  return (
    isGameArchive(path) || (select !== undefined && formatsWithExtension(path).some(({ sniffLarge }) => sniffLarge))
  );
}

/**
 * Loads a model of any format that relicmesh reads, with its textures and companion files.
 *
 * ```ts
 * const { scene, animations } = await new RelicmeshLoader().loadAsync('models/tiny.x');
 * ```
 */
export class RelicmeshLoader extends Loader<RelicmeshResult> {
  #options: LoadOptions = {};

  /** The options of `load` in `relicmesh`, for the loads that start from now on. Paths start at the model's folder. */
  setOptions(options: LoadOptions): this {
    this.#options = { ...options };
    return this;
  }

  override load(
    url: string,
    onLoad: (result: RelicmeshResult) => void,
    onProgress?: (event: ProgressEvent) => void,
    onError?: (error: unknown) => void,
  ): void {
    const { manager, resourcePath } = this;
    const address = this.path + url;
    const options = this.#options;
    const file = new FileLoader(manager)
      .setResponseType('arraybuffer')
      .setRequestHeader(this.requestHeader)
      .setWithCredentials(this.withCredentials);
    // The model stays an item of the manager until its textures have come too.
    manager.itemStart(address);
    const download = async (): Promise<unknown> => {
      if (!isDiskPath(address) || !isDiskPath(manager.resolveURL(address))) {
        const { limits } = createContext(options);
        // A request that fails is made again by three.js, which then tells the error in its own way.
        const ranges = isReadByRange(address, options) && (await attempt(() => openUrl(address, this, limits)));
        return ranges || file.loadAsync(address, onProgress);
      }
      manager.itemError(address);
      throw new RelicmeshError(
        THREE.NOT_A_URL,
        `${quote(address)} is a path on the disk, which Node cannot fetch. Use load with diskFiles, then sceneToThree.`,
      );
    };
    download()
      .then((data) =>
        this.#parse(data as ArrayBuffer | RangedFile, address, resourcePath, options).catch((error) => {
          manager.itemError(address);
          throw error;
        }),
      )
      .then(onLoad, onError)
      .finally(() => manager.itemEnd(address));
  }

  /** `url` is where the file came from, or its folder with a slash at the end. Companions need the file's own name. */
  parse(
    data: ArrayBuffer | Uint8Array,
    url: string,
    onLoad: (result: RelicmeshResult) => void,
    onError?: (error: unknown) => void,
  ): void {
    this.parseAsync(data, url).then(onLoad, onError);
  }

  parseAsync(data: ArrayBuffer | Uint8Array, url = ''): Promise<RelicmeshResult> {
    return this.#parse(data, url, this.resourcePath, this.#options);
  }

  async #parse(
    data: ArrayBuffer | Uint8Array | RangedFile,
    url: string,
    resourcePath: string,
    options: LoadOptions,
  ): Promise<RelicmeshResult> {
    const own = splitUrl(url).path;
    const name = own === '' || own.endsWith('/') ? 'model' : fileNameOf(own);
    const { origin, path: place } = splitUrl(resourcePath || url);
    const isFolder = resourcePath !== '' || place === '' || place.endsWith('/');
    const folder = isFolder ? joinPath(place) : folderOf(place);
    const placed = fromFolder(folder, options);
    const path = joinPath(folder, name);
    const opened = new Map('read' in data ? [[path, Promise.resolve(data)]] : []);
    const files = urlFiles(
      origin,
      [folder, ...(placed.texturePaths ?? [])],
      this,
      createContext(options).limits,
      opened,
    );
    const { scene, format, diagnostics } = await load('read' in data ? path : data, { ...placed, path, files });
    const report = new Reporter();
    const model = await sceneToThree(scene, { limits: options.limits, report });
    return { ...model, format, diagnostics: [...diagnostics, ...report.diagnostics] };
  }
}
