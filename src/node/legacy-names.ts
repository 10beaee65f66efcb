// On Linux a file's name is any bytes, and unpacking an old archive leaves names in its code page. Node cannot open
// such a file by a string. Here it gets the name that a model's text would, and that name leads back to the bytes.

import { isUtf8 } from 'node:buffer';
import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs';
import { chooseEncoding, decodeText } from '../core/text/text.js';

/** A path as the system takes it. */
export type SystemPath = string | Buffer;

export interface DiskEntry {
  name: string;
  path: SystemPath;
  type: Pick<Dirent | Stats, 'isFile' | 'isDirectory' | 'isSymbolicLink'>;
}

const NOT_ASCII = /[^\0-\x7f]/;
const REPLACEMENT = '\ufffd';

function below(folder: SystemPath, name: SystemPath): SystemPath {
  if (typeof folder === 'string' && typeof name === 'string') return `${folder}/${name}`;
  return Buffer.concat([folder, '/', name].map((part) => Buffer.from(part)));
}

/**
 * Folders whose names read alike count as one, since outputs beside a model go to the folder's name in UTF-8.
 * A file whose name is taken is called by its bytes, as in "%8A%F7.x".
 */
export function readFolder(folder: SystemPath): DiskEntry[] {
  const found = readdirSync(folder, { withFileTypes: true });
  const entries = found.map((type): DiskEntry => ({ name: type.name, path: below(folder, type.name), type }));
  if (process.platform === 'win32' || !entries.some(({ name }) => name.includes(REPLACEMENT))) return entries;
  const stored = readdirSync(folder, 'buffer').sort((a, b) => Number(isUtf8(b)) - Number(isUtf8(a)) || a.compare(b));
  const taken = new Set<string>();
  return stored.map((bytes) => {
    const path = below(folder, bytes);
    const type = lstatSync(path);
    const text = decodeText(bytes, chooseEncoding([bytes]));
    const escaped = bytes.toString('latin1').replace(/[\x80-\xff\\]/g, (byte) => `%${hexOf(byte)}`);
    // A backslash would be taken for a separator.
    const name = !isUtf8(bytes) && (text.includes('\\') || (taken.has(text) && !type.isDirectory())) ? escaped : text;
    taken.add(name);
    return { name, path, type };
  });
}

const hexOf = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase();

const mayBeLegacy = (name: string): boolean => NOT_ASCII.test(name) || /%[89A-F][\dA-F]/.test(name);

function pathsCalled(name: string, folder: SystemPath): SystemPath[] {
  if (!mayBeLegacy(name)) return [below(folder, name)];
  try {
    const entries = readFolder(folder === '' ? '/' : folder);
    const named = entries.filter((entry) => entry.name === name);
    // A glob gives the name with replacement characters.
    const alike = name.includes(REPLACEMENT) ? entries.filter(({ path }) => String(path).endsWith(`/${name}`)) : [];
    const paths = (named.length === 0 && alike.length === 1 ? alike : named).map(({ path }) => path);
    if (paths.length > 0) return paths;
  } catch {
    // A folder that cannot be listed may still be passed through.
  }
  return [below(folder, name)];
}

/** Where an absolute path may lead. There are several places only below folders whose names read alike. */
export function systemPathsOf(path: string): SystemPath[] {
  if (process.platform === 'win32' || !mayBeLegacy(path)) return [path];
  const names = path.split('/').slice(1);
  return names.reduce<SystemPath[]>((folders, name) => folders.flatMap((folder) => pathsCalled(name, folder)), ['']);
}
