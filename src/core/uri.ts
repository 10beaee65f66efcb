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
