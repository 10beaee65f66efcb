// The files that a reader sees: those of one game, within limits of size and time.

import { contentKey } from '../../core/binary/bytes.js';
import type { Context } from '../../core/context.js';
import { plural, type Reporter } from '../../core/diagnostics.js';
import { type FileSource, openRanges } from '../../core/files/file-source.js';
import { foldPath, joinPath } from '../../core/files/paths.js';
import { readStart } from '../../core/files/ranges.js';
import type { Limits } from '../../core/limits.js';
import { attempt } from '../../core/recover.js';
import { decodeTextFile } from '../../core/text/text.js';
import { GAME_DATA } from '../../games/codes.js';
import type { GameFiles } from '../../games/game-data.js';
import type { GameSite } from './types.js';

const MOST_MILLISECONDS = 4000;
const LARGEST_FILE = 8 * 2 ** 20;
const MOST_BYTES = 128 * 2 ** 20;

async function readSmall(files: FileSource, path: string, report: Reporter): Promise<Uint8Array | undefined> {
  const file = await openRanges(files, path);
  if (!file || file.size <= LARGEST_FILE) return file && readStart(file, file.size);
  report.add(GAME_DATA.STOPPED, `The file is larger than ${plural(LARGEST_FILE, 'byte')}.`);
  return undefined;
}

/** Its methods survive a spread. */
export class ScriptFiles implements GameFiles {
  readonly paths: readonly string[];
  readonly report: Reporter;
  readonly limits: Limits;
  /** Of each file that was asked for. It is empty for one that could not be read. */
  readonly hashes = new Map<string, string>();
  readonly #signal?: AbortSignal;
  readonly #exact: Set<string>;
  readonly #folded: Map<string, string>;
  /** Files that are too large or unreadable, so that a loop cannot read one again and again. */
  readonly #refused = new Set<string>();
  #bytesRead = 0;
  /** Set when a reader first asks for the time. */
  #end?: number;

  constructor(
    private readonly site: GameSite,
    { report, limits, signal }: Pick<Context, 'report' | 'limits' | 'signal'>,
  ) {
    this.paths = site.paths.toSorted();
    this.report = report;
    this.limits = limits;
    this.#signal = signal;
    this.#exact = new Set(this.paths);
    this.#folded = new Map(this.paths.toReversed().map((path) => [foldPath(path), path]));
  }

  get isOverdue(): boolean {
    return this.#end !== undefined && performance.now() >= this.#end;
  }

  readonly timeLeft = (): number => {
    this.#signal?.throwIfAborted();
    this.#end ??= performance.now() + MOST_MILLISECONDS;
    return Math.max(0, this.#end - performance.now());
  };

  readonly find = (...parts: string[]): string | undefined => {
    const path = joinPath(...parts.filter((part) => part !== ''));
    return this.#exact.has(path) ? path : this.#folded.get(foldPath(path));
  };

  readonly read = async (given: string): Promise<Uint8Array | undefined> => {
    this.#signal?.throwIfAborted();
    const path = this.find(given);
    if (path === undefined || this.#refused.has(path)) return undefined;
    const report = this.report.forFile(path);
    if (this.#bytesRead > MOST_BYTES) {
      this.report.add(GAME_DATA.STOPPED, `The scripts read more than ${plural(MOST_BYTES, 'byte')}.`);
      return undefined;
    }
    const start = performance.now();
    const bytes = await attempt(
      () => readSmall(this.site.files, joinPath(this.site.folder, path), report),
      ({ message }) => void report.add(GAME_DATA.UNREADABLE, message),
    );
    // Only the first wait for a file is excused, or a script that reads one in a loop would never run out of time.
    if (!this.hashes.has(path)) {
      if (this.#end !== undefined) this.#end += performance.now() - start;
      this.hashes.set(path, bytes ? contentKey(bytes) : '');
    }
    this.#bytesRead += bytes?.length ?? 0;
    if (!bytes) this.#refused.add(path);
    return bytes;
  };

  /** A guessed code page is not reported: most such text is in comments. */
  readonly readText = async (path: string): Promise<string | undefined> => {
    const bytes = await this.read(path);
    return bytes && decodeTextFile(bytes).replace(/\r\n?/g, '\n');
  };
}
