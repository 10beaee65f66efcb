// A web server as a FileSource. It cannot list folders, so every place where a texture may lie costs a request.
import type { Loader } from 'three';
import { getOrCreate } from '../core/collections.js';
import type { FileSource } from '../core/files/file-source.js';
import { openOverHttp } from '../core/files/http-ranges.js';
import {
  decodeUriPath,
  encodeUriPath,
  extensionOf,
  fileNameOf,
  folderOf,
  joinPath,
  stemOf,
} from '../core/files/paths.js';
import { type RangedFile, readStart } from '../core/files/ranges.js';
import type { Limits } from '../core/limits.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';

const MOST_MISSES_PER_NAME = 9;
const MOST_MISSES_PER_FOLDER = 36;
/** These seldom stand in for another extension, so they are asked for only where a model names them. */
const RARE_EXTENSIONS = ['.pcx', '.ppm', '.webp'];

/** A URL as its scheme and host, if it has them, and a path of the library's kind. */
export function splitUrl(url: string): { origin: string; path: string } {
  if (/^(blob|data):/i.test(url)) return { origin: '', path: '' };
  const [, origin = '', path] = /^((?:[a-z][a-z0-9+.-]*:)?\/\/[^/?#]*)?([^?#]*)/i.exec(url) as RegExpExecArray;
  return { origin, path: decodeUriPath(path) };
}

async function fetchResponse(url: string, loader: Loader, more = {}): Promise<Response | undefined> {
  const headers = { ...loader.requestHeader, ...more };
  const credentials = loader.withCredentials ? 'include' : 'same-origin';
  try {
    const response = await fetch(loader.manager.resolveURL(url), { headers, credentials });
    // Hosts of single-page apps answer every unknown path with their page.
    const isPage = response.headers.get('content-type')?.startsWith('text/html');
    if (response.ok && !isPage) return response;
    await response.body?.cancel();
  } catch {
    // From another origin, a "not found" mostly lacks CORS headers, and so arrives as a network error.
  }
  return undefined;
}

async function fetchFile(url: string, loader: Loader): Promise<Uint8Array | undefined> {
  const buffer = await (await fetchResponse(url, loader))?.arrayBuffer().catch(() => undefined);
  return buffer && new Uint8Array(buffer);
}

export function openUrl(url: string, loader: Loader, limits: Limits): Promise<RangedFile | undefined> {
  return openOverHttp((headers) => fetchResponse(url, loader, headers), url, limits);
}

/** Decides which guesses at a texture's place are worth a request. */
class Guesses {
  readonly #missesByName = new Map<string, number>();
  readonly #missesByFolder = new Map<string, number>();
  /** The extension under which each name was first asked for. */
  readonly #namedExtensions = new Map<string, string>();
  /** Folders that the caller gave, or that have held a texture. They are always tried. */
  readonly #likelyFolders: Set<string>;

  constructor(folders: string[]) {
    this.#likelyFolders = new Set(folders);
  }

  /** The spellings of a path to ask for, if any. */
  spellingsOf(path: string): string[] {
    const folder = folderOf(path);
    const name = stemOf(path).toLowerCase();
    const misses = this.#missesByName.get(name) ?? 0;
    const isWornOut =
      misses >= MOST_MISSES_PER_NAME || (this.#missesByFolder.get(folder) ?? 0) >= MOST_MISSES_PER_FOLDER;
    // Such as "wall.bmp.png", after "wall.bmp".
    const isFarFetched = IMAGE_EXTENSIONS.has(extensionOf(name)) && this.#missesByName.has(stemOf(name));
    const extension = extensionOf(path);
    const isStandIn = getOrCreate(this.#namedExtensions, name, () => extension) !== extension;
    if (isStandIn && RARE_EXTENSIONS.includes(extension)) return [];
    if (isFarFetched || (isWornOut && !this.#likelyFolders.has(folder))) return [];
    // Models from Windows often name in capitals a file that is stored in small letters.
    return misses > 0 ? [path] : [...new Set([path, joinPath(folder, fileNameOf(path).toLowerCase())])];
  }

  record(path: string, wasFound: boolean): void {
    const count = (misses: Map<string, number>, key: string): void => void misses.set(key, (misses.get(key) ?? 0) + 1);
    if (wasFound) this.#likelyFolders.add(folderOf(path));
    else {
      count(this.#missesByName, stemOf(path).toLowerCase());
      count(this.#missesByFolder, folderOf(path));
    }
  }
}

/** `folders` are where textures are likely to be. `opened` has the files that are open for ranges already, by path. */
export function urlFiles(
  origin: string,
  folders: string[],
  loader: Loader,
  limits: Limits,
  opened = new Map<string, Promise<RangedFile | undefined>>(),
): FileSource {
  const reads = new Map<string, Promise<Uint8Array | undefined>>();
  const guesses = new Guesses(folders);
  const request = (path: string): Promise<Uint8Array | undefined> => fetchFile(origin + encodeUriPath(path), loader);

  async function readImage(path: string): Promise<Uint8Array | undefined> {
    for (const spelling of guesses.spellingsOf(path)) {
      const bytes = await request(spelling);
      guesses.record(spelling, bytes !== undefined);
      if (bytes) return bytes;
    }
    return undefined;
  }

  async function readWhole(path: string): Promise<Uint8Array | undefined> {
    if (!opened.has(path)) return IMAGE_EXTENSIONS.has(extensionOf(path)) ? readImage(path) : request(path);
    const file = await opened.get(path);
    return file && readStart(file, file.size);
  }

  return {
    read: (path) => getOrCreate(reads, path, () => readWhole(path)),
    open: (path) => getOrCreate(opened, path, () => openUrl(origin + encodeUriPath(path), loader, limits)),
    describe: (path) => origin + path || '.',
  };
}
