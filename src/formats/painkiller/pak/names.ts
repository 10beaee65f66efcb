import { checkDepth, type Limits } from '../../../core/limits.js';

/** Scrambles the name of the `index`-th entry, or unscrambles it. */
export function toggleScrambling(name: Uint8Array, index: number): Uint8Array {
  return name.map((byte, at) => byte ^ (2 * (name.length + at) + (name.length % 5) + index));
}

export function isFolderName(name: string): boolean {
  return /[\\/]$/.test(name);
}

/** The game's tools sort and compare names in ASCII upper case, which puts "_" after the letters. */
export function sortKeyOf(name: string): string {
  return name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}

/** The names of the folder entries that lead to an entry: "a/" and "a/b/" for "a/b/c" and for "a/b/". */
export function foldersAbove(name: string, limits: Limits): string[] {
  const slashes = [...name.matchAll(/\//g)];
  checkDepth(slashes.length, limits);
  return slashes.map(({ index }) => name.slice(0, index + 1));
}
