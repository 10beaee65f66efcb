// A web server as a FileSource. It cannot list folders, so every place where a texture may lie costs a request.
import type { Loader } from 'three';
import { getOrCreate } from '../core/collections.js';
import type { FileSource } from '../core/file-source.js';
import { extensionOf, fileNameOf, folderOf, joinPath, stemOf } from '../core/paths.js';
import { decodeUriPath, encodeUriPath } from '../core/uri.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';

const MOST_MISSES_PER_NAME = 12;

/** A URL as its scheme and host, if it has them, and a path of the library's kind. */
export function splitUrl(url: string): { origin: string; path: string } {
  if (/^(blob|data):/i.test(url)) return { origin: '', path: '' };
  const [, origin = '', path] = /^((?:[a-z][a-z0-9+.-]*:)?\/\/[^/?#]*)?([^?#]*)/i.exec(url) as RegExpExecArray;
  return { origin, path: decodeUriPath(path) };
}

async function fetchFile(url: string, loader: Loader): Promise<Uint8Array | undefined> {
  const credentials = loader.withCredentials ? 'include' : 'same-origin';
  try {
    const response = await fetch(loader.manager.resolveURL(url), { headers: loader.requestHeader, credentials });
    // Hosts of single-page apps answer every unknown path with their page.
    const isPage = response.headers.get('content-type')?.startsWith('text/html');
    if (response.ok && !isPage) return new Uint8Array(await response.arrayBuffer());
    await response.body?.cancel();
  } catch {
    // From another origin, a "not found" mostly lacks CORS headers, and so arrives as a network error.
  }
  return undefined;
}

export function urlFiles(origin: string, loader: Loader): FileSource {
  const requests = new Map<string, Promise<Uint8Array | undefined>>();
  const misses = new Map<string, number>();

  async function search(path: string): Promise<Uint8Array | undefined> {
    const name = stemOf(path).toLowerCase();
    const missed = misses.get(name) ?? 0;
    // "wall.bmp.png" is worth a look in a listing, but not a request, unless the model itself names it.
    const isFarFetched = IMAGE_EXTENSIONS.has(extensionOf(name)) && misses.has(stemOf(name));
    const isImage = IMAGE_EXTENSIONS.has(extensionOf(path));
    if (isImage && (isFarFetched || missed >= MOST_MISSES_PER_NAME)) return undefined;
    // Models from Windows often name in capitals a file that is stored in small letters.
    const spellings = missed > 0 ? [path] : [path, joinPath(folderOf(path), fileNameOf(path).toLowerCase())];
    for (const spelling of new Set(spellings)) {
      const bytes = await fetchFile(origin + encodeUriPath(spelling), loader);
      if (bytes) return bytes;
      if (isImage) misses.set(name, (misses.get(name) ?? 0) + 1);
    }
    return undefined;
  }

  return {
    read: (path) => getOrCreate(requests, path, () => search(path)),
    describe: (path) => origin + path || '.',
  };
}
