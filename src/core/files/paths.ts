// Paths inside the library use "/" on every platform, and accept "\" as the same.

import { memoized } from '../collections.js';

export function pathSegments(path: string): string[] {
  return path.split(/[\\/]+/).filter((segment) => segment !== '' && segment !== '.');
}

/** Whether a path is only a Windows drive, as `folderOf('C:/a.x')` is. It then means that drive's root. */
export function isDrive(path: string): boolean {
  return /^[a-z]:$/i.test(path);
}

// No backslash, no empty segment, and none that starts with a dot. A run joins thousands of such paths.
const TIDY = /^\/?[^\\/.][^\\/]*(?:\/[^\\/.][^\\/]*)*$/;

export const isTidy = (path: string): boolean => TIDY.test(path);

/** Joins paths and resolves "." and "..". The leading slashes of the first are kept, and so is its drive. */
export function joinPath(...paths: string[]): string {
  let joined = '';
  for (const path of paths) if (path) joined = joined === '' ? path : `${joined}/${path}`;
  if (isTidy(joined)) return joined;
  const root = (/^[\\/]{0,2}/.exec(paths.find(Boolean) ?? '')?.[0] ?? '').replaceAll('\\', '/');
  const segments: string[] = [];
  for (const segment of pathSegments(joined)) {
    const climbs = segment === '..' && segments.length > 0 && segments.at(-1) !== '..';
    if (climbs && !(segments.length === 1 && isDrive(segments[0]))) segments.pop();
    else segments.push(segment);
  }
  return root + segments.join('/');
}

export function folderOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash > 0 && isTidy(path) ? path.slice(0, slash) : joinPath(path, '..');
}

export function fileNameOf(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return name === '' || name === '.' || name.includes('\\') ? (pathSegments(path).at(-1) ?? '') : name;
}

/** In lower case, with its dot; empty when there is none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  const nameStart = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
  return dot > nameStart && dot < path.length - 1 ? path.slice(dot).toLowerCase() : '';
}

export function withoutExtension(path: string): string {
  return path.slice(0, path.length - extensionOf(path).length);
}

export function stemOf(path: string): string {
  return withoutExtension(fileNameOf(path));
}

export function isAbsolutePath(path: string): boolean {
  return /^([\\/]|[a-z][a-z0-9+.-]*:)/i.test(path);
}

/** Whether a path from a file stays inside the folder that it is joined to, on every platform. */
export function isContainedPath(path: string): boolean {
  const segments = pathSegments(path);
  const leaves = (segment: string): boolean => /^[. ]+$|[:\0]/.test(segment);
  return !isAbsolutePath(path) && segments.length > 0 && !segments.some(leaves);
}

/** The same for all spellings that Windows or macOS take for one path. */
export const foldPath: (path: string) => string = memoized((path) => joinPath(path).normalize().toLowerCase());

/** The drive, the network share or the slash that a path starts with, in lower case. */
export const rootOf = (path: string): string => /^(\/\/[^/]+\/[^/]+|\/|[a-z]:)?/i.exec(foldPath(path))?.[0] ?? '';

/** The way from a folder to a path. Undefined where there is none, as between two drives. */
export function relativePath(folder: string, path: string): string | undefined {
  if (folder !== '' && path[folder.length] === '/' && path.startsWith(folder) && isTidy(path))
    return path.slice(folder.length + 1);
  if (folder === path) return '';
  const from = pathSegments(joinPath(folder));
  const to = pathSegments(joinPath(path));
  const isWindows = rootOf(folder).length > 1;
  const fold = (segment = ''): string => (isWindows ? segment.toLowerCase() : segment);
  let shared = 0;
  while (shared < from.length && fold(from[shared]) === fold(to[shared])) shared++;
  if (rootOf(folder) !== rootOf(path) || from.includes('..', shared)) return undefined;
  return [...from.slice(shared).fill('..'), ...to.slice(shared)].join('/');
}

/** Whether a path lies below a folder, at any depth. */
export function isBelow(folder: string, path: string): boolean {
  // Most paths that are elsewhere differ in more than their spelling.
  if (isTidy(folder) && !foldPath(path).startsWith(foldPath(folder))) return false;
  return !/^(\.\.(\/|$)|$)/.test(relativePath(folder, path) ?? '');
}

/** The folder in which relicmesh keeps its records. */
export const RECORDS_FOLDER = '.relicmesh';

/** What macOS and Windows leave in the folders that they show, copy or zip, and our records. It may be any part of the path. */
export function isLitter(path: string): boolean {
  return /(^|[\\/])(\._|(\.relicmesh|\.DS_Store|__MACOSX|Thumbs\.db|desktop\.ini)([\\/]|$))/i.test(path);
}

/** Turns untrusted text into one file name that is legal on Windows, macOS and Linux. */
export function safeFileName(name: string): string {
  return legalName(name.slice(-120));
}

function legalName(name: string): string {
  const legal = name.replace(/[\p{Cc}<>:"/\\|?*]/gu, '_').replace(/[. ]+$/, '');
  return legal === '' || /^(con|prn|aux|nul|(com|lpt)[\d¹²³]|conin\$|conout\$) *(\.|$)/i.test(legal)
    ? `_${legal}`
    : legal;
}

/** A path in an archive as one that every system can hold: "tex/aux.dds" becomes "tex/_aux.dds". */
export function portablePath(path: string): string {
  return pathSegments(path).map(legalName).join('/');
}

/** A path as the path of a URL. */
export function encodeUriPath(path: string): string {
  // encodeURIComponent throws on half of a surrogate pair, which a damaged name may hold.
  return path.replace(/\p{Surrogate}/gu, '\ufffd').replace(/[^/]+/g, encodeURIComponent);
}

/** Some writers leave a "%" in a file's name as it is. */
export function decodeUriPath(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/** A folder, and those above it as far as its path names them. */
export const foldersAbove: (folder: string) => readonly string[] = memoized((folder) => {
  const path = joinPath(folder);
  const isTop = path === '' || fileNameOf(path) === '..' || foldPath(path) === rootOf(path);
  return isTop ? [path] : [path, ...foldersAbove(folderOf(path))];
});
