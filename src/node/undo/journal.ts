// The record of writes in one ".relicmesh" folder, with the bytes that they replaced. docs/guides/undo.md describes it.

import { createHash } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  constants,
  copyFileSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import * as v from 'valibot';
import { quote, RelicmeshError } from '../../core/diagnostics.js';
import { isContainedPath, joinPath, RECORDS_FOLDER, relativePath } from '../../core/files/paths.js';
import { UNDO } from '../codes.js';
import { displayPath } from '../disk.js';
import { statOf } from '../stat.js';
import { journalPathOf, removeIfEmpty } from './folders.js';

const VERSION = 1;

/** A file's hash before and after a write. One is absent where there was no file. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

/** One model's or one archive's files. Its paths are whole in memory, and start at the journal's folder on disk. */
export interface RecordedWrite {
  /** When its run began, in milliseconds since 1970. */
  run: number;
  /** The file or folder that the run was told to write. */
  output: string;
  files: FileChange[];
  /** The folders that it created. */
  folders: string[];
}

// A journal may have come with a download, so it has no say outside its own folder.
const contained = v.pipe(v.string(), v.check(isContainedPath));
const hash = v.optional(v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)));
const LINE = v.object({
  version: v.literal(VERSION),
  run: v.number(),
  output: v.string(),
  files: v.array(v.object({ path: contained, before: hash, after: hash })),
  folders: v.array(contained),
});

/** SHA-256, read in pieces, since a file may be a whole disc. Undefined where there is no file. */
export function hashOfFile(path: string): string | undefined {
  if (!statOf(path)?.isFile()) return undefined;
  const [sum, piece, file] = [createHash('sha256'), Buffer.allocUnsafe(1 << 18), openSync(path, 'r')];
  try {
    for (let size = readSync(file, piece); size > 0; size = readSync(file, piece)) sum.update(piece.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return sum.digest('hex');
}

function mapPaths({ run, output, files, folders }: RecordedWrite, change: (path: string) => string): RecordedWrite {
  return {
    run,
    output: change(output),
    files: files.map((file) => ({ ...file, path: change(file.path) })),
    folders: folders.map(change),
  };
}

/** Undefined for a line that a cut-off run left unfinished. */
function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

export class Journal {
  /** The oldest first. */
  writes: RecordedWrite[];
  readonly #path: string;
  readonly #keptFolder: string;
  /** The hashes that a write has named. Other files in the folder may be those of a damaged line, and are never deleted. */
  readonly #known: Set<string | undefined>;

  /** `folder` holds the ".relicmesh". A journal that cannot be understood is an error, since saving it would lose files. */
  constructor(readonly folder: string) {
    this.#path = journalPathOf(folder);
    this.#keptFolder = joinPath(folder, RECORDS_FOLDER, 'kept');
    const lines = statOf(this.#path) ? readFileSync(this.#path, 'utf8').split('\n').map(parseLine) : [];
    const { success, output } = v.safeParse(
      v.array(LINE),
      lines.filter((line) => line !== undefined),
    );
    if (!success) throw new RelicmeshError(UNDO.JOURNAL_UNREADABLE, `${quote(displayPath(this.#path))} is not valid.`);
    this.writes = output.map((write) => mapPaths(write, (path) => joinPath(folder, path)));
    this.#known = new Set(this.writes.flatMap(({ files }) => files.map(({ before }) => before)));
  }

  /** Where the bytes with this hash are kept. */
  keptPath(hash: string): string {
    return joinPath(this.#keptFolder, hash);
  }

  /** Copies the files that the write is about to replace, and then records it. */
  add(write: RecordedWrite): void {
    mkdirSync(this.#keptFolder, { recursive: true });
    for (const { path, before } of write.files) {
      this.#known.add(before);
      if (before === undefined || hashOfFile(this.keptPath(before)) === before) continue;
      rmSync(this.keptPath(before), { force: true });
      copyFileSync(path, this.keptPath(before), constants.COPYFILE_FICLONE);
    }
    appendFileSync(this.#path, this.#lineOf(write));
    this.writes.push(write);
  }

  /** Writes the journal anew from `writes`, or removes it if there are none. */
  save(): void {
    if (this.writes.length === 0) rmSync(this.#path, { force: true });
    else {
      writeFileSync(`${this.#path}.tmp`, this.writes.map((write) => this.#lineOf(write)).join(''));
      renameSync(`${this.#path}.tmp`, this.#path);
    }
    this.prune();
    removeIfEmpty(this.#keptFolder);
    removeIfEmpty(joinPath(this.folder, RECORDS_FOLDER));
  }

  /** Deletes all kept bytes but each file's original and its last version. */
  prune(): void {
    const versions = new Map<string, (string | undefined)[]>();
    for (const { path, before } of this.writes.flatMap(({ files }) => files))
      versions.set(path, [(versions.get(path) ?? [before])[0], before]);
    const needed = new Set([...versions.values()].flat());
    for (const old of this.#known) if (old && !needed.has(old)) rmSync(this.keptPath(old), { force: true });
  }

  /** It starts with its line break, which ends any unfinished line before it. */
  #lineOf(write: RecordedWrite): string {
    return `\n${JSON.stringify({ version: VERSION, ...mapPaths(write, (path) => relativePath(this.folder, path) || '.') })}`;
  }
}
