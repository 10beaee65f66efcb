// The files that a reader sees: those of one game, within limits of size and time.

import { contentKey } from '../../core/binary/bytes.js';
import { getOrCreate } from '../../core/collections.js';
import type { Context } from '../../core/context.js';
import { plural, Reporter } from '../../core/diagnostics.js';
import { type FileSource, memoryFiles, openRanges } from '../../core/files/file-source.js';
import { foldPath, joinPath } from '../../core/files/paths.js';
import { readStart } from '../../core/files/ranges.js';
import type { Limits } from '../../core/limits.js';
import { attempt } from '../../core/recover.js';
import { decodeTextFile } from '../../core/text/text.js';
import { GAME_DATA } from '../../games/codes.js';
import type { GameFiles } from '../../games/game-data.js';
import type { Scene } from '../../scene/types.js';
import type { GameSite } from './types.js';

const MOST_MILLISECONDS = 4000;
const LARGEST_FILE = 8 * 2 ** 20;
const MOST_BYTES = 128 * 2 ** 20;

/** The milliseconds that all threads have spent on a processor. A browser tells only those that have passed. */
function processorTime(): number {
  const usage = (globalThis as { process?: { cpuUsage?(): { user: number; system: number } } }).process?.cpuUsage?.();
  return usage ? (usage.user + usage.system) / 1000 : performance.now();
}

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
  /** What `reportAbout` gave. */
  readonly reporters = new Map<string, Reporter>();
  readonly #signal?: AbortSignal;
  readonly #exact: Set<string>;
  readonly #folded: Map<string, string>;
  /** Files that are too large or unreadable, so that a loop cannot read one again and again. */
  readonly #refused = new Set<string>();
  #bytesRead = 0;
  /** Set when a reader first asks for the time. */
  #start?: { wall: number; processor: number };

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
    return this.#start !== undefined && this.timeLeft() === 0;
  }

  readonly timeLeft = (): number => {
    this.#signal?.throwIfAborted();
    this.#start ??= { wall: performance.now(), processor: processorTime() };
    // Other programs add to the first, and other threads to the second. The reader has used no more than either.
    const used = Math.min(performance.now() - this.#start.wall, processorTime() - this.#start.processor);
    return Math.max(0, MOST_MILLISECONDS - used);
  };

  readonly reportAbout = (path: string): Reporter => getOrCreate(this.reporters, path, () => new Reporter());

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
      if (this.#start) this.#start.wall += performance.now() - start;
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

  readonly readScene = async (path: string): Promise<Scene | undefined> => {
    const [bytes, { load }] = [await this.read(path), await import('../../pipeline/load.js')];
    const options = { files: memoryFiles(bytes && [[path, bytes]]), limits: this.limits, signal: this.#signal };
    return (await attempt(() => load(path, options)))?.scene;
  };
}
