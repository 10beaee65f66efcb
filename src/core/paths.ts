// Paths inside the library use "/" on every platform, and accept "\" as the same.

export function pathSegments(path: string): string[] {
  return path.split(/[\\/]+/).filter((segment) => segment !== '' && segment !== '.');
}

/** Joins paths and resolves "." and "..". The leading slashes of the first are kept. */
export function joinPath(...paths: string[]): string {
  const joined = paths.filter(Boolean).join('/');
  const root = (/^[\\/]{0,2}/.exec(paths.find(Boolean) ?? '')?.[0] ?? '').replaceAll('\\', '/');
  const segments: string[] = [];
  for (const segment of pathSegments(joined)) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else segments.push(segment);
  }
  return root + segments.join('/');
}

export function folderOf(path: string): string {
  return joinPath(path, '..');
}

export function fileNameOf(path: string): string {
  return pathSegments(path).at(-1) ?? '';
}

/** In lower case, with its dot; empty when there is none. */
export function extensionOf(path: string): string {
  return /(?<=[^\\/])\.[^.\\/]+$/.exec(path)?.[0].toLowerCase() ?? '';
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

/** Turns untrusted text into one file name that is legal on Windows, macOS and Linux. */
export function safeFileName(name: string): string {
  const legal = name
    .replace(/[\p{Cc}<>:"/\\|?*]/gu, '_')
    .slice(-120)
    .replace(/[. ]+$/, '');
  return legal === '' || /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(legal) ? `_${legal}` : legal;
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
