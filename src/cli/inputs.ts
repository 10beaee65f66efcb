// From the arguments to the files that they mean.

import { basename, join, resolve, sep } from 'node:path';
import { CORE } from '../core/codes.js';
import { type Diagnostic, quote, RelicmeshError } from '../core/diagnostics.js';
import { isBelow, isLitter } from '../core/files/paths.js';
import { walkFolder } from '../core/files/walk.js';
import type { Format } from '../formats/format.js';
import { diskFiles, toSourcePath } from '../node/disk.js';
import { statOf } from '../node/stat.js';
import { createJob, identify } from '../pipeline/open.js';
import type { Options } from '../pipeline/table.js';

export interface InputFile {
  /** Absolute, with "/". */
  path: string;
  /** From the folder or the glob that found it; the output mirrors this. */
  relative: string;
  /** Named on the command line, rather than found. */
  isNamed: boolean;
  /** The folder that was given, or the base of the glob, that found it. */
  root?: string;
  size: number;
}

export interface Inputs {
  files: InputFile[];
  /** Arguments that found nothing, and folders that could not be listed. */
  faults: { input: string; diagnostic: Diagnostic }[];
}

const GLOB_SIGN = /[*?[\]{}]/;

/** Links to folders are not followed: they would give the same models twice. */
function walk(folder: string, inputs: Inputs): Promise<string[]> {
  return walkFolder(diskFiles(), toSourcePath(folder), {
    skips: ({ kind, link }) => kind === 'other' || link !== undefined,
    onFault: (input, { diagnostic }) => inputs.faults.push({ input, diagnostic }),
  });
}

/** The paths start at `base`. A folder that exists is no pattern, even if it is called "My Game (2004) [GOG]". */
async function search(argument: string, inputs: Inputs): Promise<{ base: string; paths: string[] } | undefined> {
  if (statOf(argument)?.isDirectory()) return { base: argument, paths: await walk(argument, inputs) };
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
  return paths.length > 0 ? { base, paths } : undefined;
}

/** Each file once, in an order that does not depend on the file system. */
export async function findInputs(args: string[]): Promise<Inputs> {
  const inputs: Inputs = { files: [], faults: [] };
  const seen = new Set<string>();
  const add = (path: string, from: string, root?: string): void => {
    const stats = statOf(path);
    if (!stats?.isFile() || seen.has(resolve(path))) return;
    seen.add(resolve(path));
    inputs.files.push({
      path: toSourcePath(path),
      relative: from,
      isNamed: !root,
      root,
      size: stats.size,
    });
  };
  for (const argument of args) {
    if (statOf(argument)?.isFile()) {
      // A shell's own globs, and dropping a selection on the command, bring litter along.
      if (args.length > 1 && isLitter(argument)) continue;
      add(argument, basename(argument));
      continue;
    }
    const found = await search(argument, inputs);
    if (found) {
      for (const path of found.paths.sort()) add(join(found.base, path), path, toSourcePath(found.base));
      continue;
    }
    const { diagnostic } = new RelicmeshError(CORE.FILE_NOT_FOUND, `No file matches ${quote(argument)}.`);
    inputs.faults.push({ input: argument, diagnostic });
  }
  return inputs;
}

/** The format that a file will be taken for. For a wrapper, that of what it holds. */
export function formatOfInput({ path }: InputFile, { limits }: Options): Promise<Format | undefined> {
  return identify(createJob(path, { limits, files: diskFiles('.', { limits }) }));
}

/** Whether a file was found in an output folder that lies within the folder which was searched. */
export function isInOutputFolder({ path, root }: InputFile, output: string | undefined): boolean {
  return root !== undefined && output !== undefined && isBelow(root, output) && isBelow(output, path);
}
