// From the arguments to the files that they mean.

import { resolve, sep } from 'node:path';
import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { isLitter } from '../core/files/paths.js';
import { diskFiles, toSourcePath } from '../node/disk.js';
import { statOf } from '../node/stat.js';
import type { Inputs } from '../run/inputs.js';
import { InputList } from '../run/inputs.js';

const GLOB_SIGN = /[*?[\]{}]/;

/** The files that a glob finds, as paths from the folder that it starts at. */
async function expand(argument: string): Promise<{ base: string; pattern: string; paths: string[] } | undefined> {
  const parts = argument.replaceAll(sep, '/').split('/');
  const folderOfFirst = (count: number): string =>
    resolve(
      parts
        .slice(0, count)
        .map((part) => `${part}/`)
        .join(''),
    );
  const firstPattern = parts.findIndex(
    (part, i) => GLOB_SIGN.test(part) && !statOf(folderOfFirst(i + 1))?.isDirectory(),
  );
  if (firstPattern < 0) return undefined;
  const base = folderOfFirst(firstPattern);
  const { glob } = await import('tinyglobby');
  // Parentheses are a pattern only after one of these signs, as in "@(a|b)".
  const pattern = parts
    .slice(firstPattern)
    .join('/')
    .replace(/(?<![@!+*?\\])\(([^()|]*)\)/g, '\\($1\\)');
  const found = await glob(pattern, { cwd: base, caseSensitiveMatch: false, followSymbolicLinks: false });
  const paths = found.filter((path) => !isLitter(path));
  return paths.length > 0 ? { base, pattern, paths } : undefined;
}

/** A folder that exists is no pattern, even if it is called "My Game (2004) [GOG]". */
export async function findInputs(args: string[]): Promise<Inputs> {
  const list = new InputList();
  for (const argument of args) {
    const stats = statOf(argument);
    if (stats?.isDirectory()) await list.addFolder(diskFiles(), toSourcePath(argument));
    else if (stats?.isFile()) {
      // A shell's own globs, and dropping a selection on the command, bring litter along.
      if (args.length === 1 || !isLitter(argument)) list.addFile(toSourcePath(argument));
    } else {
      const found = await expand(argument);
      const { diagnostic } = new RelicmeshError(CORE.FILE_NOT_FOUND, `No file matches ${quote(argument)}.`);
      if (found) list.add({ path: toSourcePath(found.base), isFolder: true, pattern: found.pattern }, found.paths);
      else list.inputs.faults.push({ input: argument, diagnostic });
    }
  }
  return list.inputs;
}
