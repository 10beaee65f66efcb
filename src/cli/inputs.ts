// From the arguments to the files that they mean.

import { readdirSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { CORE } from '../core/codes.js';
import { type Diagnostic, quote, RelicmeshError } from '../core/diagnostics.js';
import type { Format } from '../formats/format.js';
import type { Options } from '../formats/table.js';
import { diskFiles, reasonOf, toSourcePath } from '../node/disk.js';
import { statOf } from '../node/stat.js';
import { createJob, identify } from '../pipeline/open.js';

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

/** Links to folders are not followed, since they can form circles. */
function walk(folder: string, inputs: Inputs): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? walk(join(folder, entry.name), inputs) : join(folder, entry.name),
    );
  } catch (error) {
    const { diagnostic } = new RelicmeshError(CORE.FILE_UNREADABLE, `The folder cannot be listed: ${reasonOf(error)}.`);
    inputs.faults.push({ input: folder, diagnostic });
    return [];
  }
}

async function search(argument: string, inputs: Inputs): Promise<{ base: string; paths: string[] } | undefined> {
  if (statOf(argument)?.isDirectory()) return { base: argument, paths: walk(argument, inputs) };
  const parts = argument.replaceAll(sep, '/').split('/');
  const firstPattern = parts.findIndex((part) => GLOB_SIGN.test(part));
  if (firstPattern < 0) return undefined;
  const base = resolve(
    parts
      .slice(0, firstPattern)
      .map((part) => `${part}/`)
      .join(''),
  );
  const { glob } = await import('tinyglobby');
  const paths = await glob(parts.slice(firstPattern).join('/'), {
    cwd: base,
    absolute: true,
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
  });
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
      relative: from.replaceAll(sep, '/'),
      isNamed: !root,
      root,
      size: stats.size,
    });
  };
  for (const argument of args) {
    if (statOf(argument)?.isFile()) {
      add(argument, basename(argument));
      continue;
    }
    const found = await search(argument, inputs);
    for (const path of found?.paths.sort() ?? [])
      add(path, relative(found?.base ?? '', path), toSourcePath(found?.base ?? ''));
    if (found) continue;
    const { diagnostic } = new RelicmeshError(CORE.FILE_NOT_FOUND, `No file matches ${quote(argument)}.`);
    inputs.faults.push({ input: argument, diagnostic });
  }
  return inputs;
}

/** The format that a file will be taken for. For a wrapper, that of what it holds. */
export function formatOfInput({ path }: InputFile, { limits }: Options): Promise<Format | undefined> {
  return identify(createJob(path, { limits, files: diskFiles('.', { limits }) }));
}

/** An input's textures are looked for all through the folder that it was found in, unless the user names another. */
export function optionsFor({ root }: InputFile, options: Options): Options {
  return { ...(root && { root }), ...options };
}
