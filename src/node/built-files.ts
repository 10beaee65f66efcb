/** A file of the build, by its path in dist/. This module runs one folder down: in dist/node, or bundled in dist/command. */
export function builtFile(path: string): URL {
  return new URL(`../${path}`, import.meta.url);
}
