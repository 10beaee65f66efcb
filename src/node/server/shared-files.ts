// Which of the user's files the page may have. A request is looked up in a table, and is never joined to a path.

import { type Dirent, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { LoadOptions } from '../../formats/table.js';
import { pathsInOptions } from '../../pipeline/options.js';
import { toSourcePath } from '../disk.js';
import { statOf } from '../stat.js';
import { traceModel } from './needs.js';
import type { Listing, Needs } from './types.js';

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Hidden entries are passed over, and links to folders are not followed. */
export function filesBelow(folder: string): string[] {
  return entriesOf(folder)
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => (entry.isDirectory() ? filesBelow(join(folder, entry.name)) : join(folder, entry.name)));
}

export class SharedFiles {
  /** For each path that may be asked for, the file that it led to when it was allowed. */
  readonly #allowed = new Map<string, string>();
  /** Textures from an archive that is not itself served. */
  readonly #unpacked = new Map<string, Uint8Array>();
  readonly #folder: string;
  readonly #realFolder: string;
  readonly #only?: string;

  /** `target` is a file or a folder that exists. */
  constructor(
    target: string,
    private readonly options: LoadOptions,
  ) {
    const path = toSourcePath(target);
    this.#only = statOf(path)?.isDirectory() ? undefined : path;
    this.#folder = this.#only ? dirname(path) : path;
    this.#realFolder = realpathSync(this.#folder);
  }

  /** Looks at the disk afresh, so that reloading the page shows new files. */
  list(): Pick<Listing, 'name' | 'root' | 'paths' | 'only' | 'options'> {
    const { options } = this;
    const found = this.#only ? [] : filesBelow(this.#folder).map(toSourcePath);
    const named = [...(this.#only ? [this.#only] : []), ...pathsInOptions(options)];
    const paths = [...new Set([...found.filter((path) => this.#isInside(path)), ...named])];
    return {
      name: basename(this.#only ?? this.#folder) || this.#folder,
      root: this.#folder,
      paths: paths.filter((path) => this.#allow(path)),
      only: this.#only,
      options,
    };
  }

  /** Allows a model's companions inside the folder, and its textures anywhere. */
  async needsOf(path: string, select?: string): Promise<Needs | undefined> {
    if (!this.#locate(path)) return undefined;
    const { read, textures, lightmapScale } = await traceModel(path, { ...this.options, select });
    const needed = [...read].filter((file) => textures.has(file) || this.#isInside(file));
    const unpacked = needed.length < read.size ? [...textures].filter(([file]) => !read.has(file)) : [];
    for (const [file, bytes] of unpacked) this.#unpacked.set(file, bytes);
    return { paths: [...needed.filter((file) => this.#allow(file)), ...unpacked.map(([file]) => file)], lightmapScale };
  }

  /** The place on the disk of a file that may be served, or its bytes. */
  contentOf(path: string): string | Uint8Array | undefined {
    return this.#locate(path) ?? this.#unpacked.get(path);
  }

  /** Where an allowed file is. One that has since been replaced by a link is allowed no longer. */
  #locate(path: string): string | undefined {
    const real = this.#allowed.get(path);
    return real !== undefined && real === realPathOf(path) ? real : undefined;
  }

  #isInside(path: string): boolean {
    const real = realPathOf(path);
    if (real === undefined) return false;
    const below = relative(this.#realFolder, real);
    // ".." starts with a dot, as hidden entries do.
    return !isAbsolute(below) && !below.split(sep).some((name) => name.startsWith('.'));
  }

  #allow(path: string): boolean {
    const real = realPathOf(path);
    if (real === undefined || !statOf(real)?.isFile()) return false;
    this.#allowed.set(path, real);
    return true;
  }
}
