import { contentKey, hashOfFile } from '../binary/bytes.js';
import { getOrCreate, groupBy, memoized } from '../collections.js';
import { quote } from '../diagnostics.js';
import { attempt } from '../recover.js';
import { keyOfLookup, type Lookup, RunCache } from './cache.js';
import {
  baseNameOf,
  describePath,
  type FileSource,
  type FolderEntry,
  factsOf,
  filterNames,
  listFolder,
  type NameFilter,
  openRanges,
} from './file-source.js';
import { extensionOf, joinPath } from './paths.js';
import { type RangedFile, readRange } from './ranges.js';
import { walkFolder } from './walk.js';

/** The filter of the lookup that opening a file for ranges makes. */
const SIZE = 'size';

/** A game's texture folder has thousands of files, and is searched for each of hundreds of names. */
class Listing {
  #byBaseName?: Map<string, string[]>;

  constructor(readonly names: string[]) {}

  matching(filter: NameFilter | undefined): string[] {
    if (typeof filter !== 'string') return filter ? filterNames(this.names, filter) : this.names;
    this.#byBaseName ??= groupBy(this.names, baseNameOf);
    return this.#byBaseName.get(filter) ?? [];
  }
}

/** Files that list each folder once, and note each lookup in a run's cache. Its methods survive a spread. */
export class CachedFiles implements FileSource {
  readonly open?: FileSource['open'];
  readonly list?: FileSource['list'];
  readonly entries?: FileSource['entries'];
  readonly isHomeOrAbove?: FileSource['isHomeOrAbove'];
  /** @internal */
  readonly isOutput?: FileSource['isOutput'];
  readonly #listings = new Map<string, Promise<Listing>>();
  readonly #found = new Map<string, Promise<[names: string[], lookup: Lookup]>>();

  /** `hashes` has those of the files that were read, by path. */
  constructor(
    readonly source: FileSource,
    readonly cache = new RunCache(),
    readonly side: Lookup['side'] = 'input',
    readonly hashes = new Map<string, string>(),
  ) {
    this.open = source.open && ((path) => this.#open(path));
    this.list = source.list && ((folder) => this.#find('list', folder));
    this.entries = source.entries?.bind(source);
    Object.assign(this, factsOf(source));
  }

  readonly read = async (path: string): Promise<Uint8Array | undefined> => {
    const { cache, side, hashes } = this;
    const lookup: Lookup = { side, kind: 'read', path, answer: 'unreadable' };
    cache.note(lookup);
    const bytes = await this.source.read(path);
    const isHashed = cache.hashesReads && cache.isRecording;
    lookup.answer = !bytes ? '' : isHashed ? getOrCreate(hashes, path, () => contentKey(bytes)) : 'found';
    // A texture is read for each model that shows it, and hashed for the first alone.
    if (bytes && side === 'input' && lookup.answer.startsWith(`${bytes.length}-`)) hashOfFile(bytes, lookup.answer);
    return bytes;
  };

  readonly search = (folder: string, filter: NameFilter): Promise<string[]> => this.#find('list', folder, filter);

  /** The files anywhere below a folder, as paths from there. Hidden folders, such as ".git", are passed over. */
  readonly below = (folder: string, filter?: NameFilter): Promise<string[]> => this.#find('below', folder, filter);

  readonly describe: (path: string) => string = memoized((path) => {
    const shown = describePath(this.source, path);
    this.cache.shownPaths.set(quote(shown), path);
    return shown;
  });

  /** Today's answer to a lookup that was recorded earlier. */
  async answer({ kind, path, filter }: Lookup): Promise<string> {
    if (kind !== 'read') return answerOf(await this.#find(kind, path, filter));
    if (typeof filter === 'string')
      return attempt(
        () => this.#answerToPart(path, filter),
        () => 'unreadable',
      );
    if (this.hashes.has(path)) return this.hashes.get(path) as string;
    return (await this.cache.record(() => attempt(() => this.read(path)))).lookups[0].answer;
  }

  /** Lookups that cover every search so far. One stands for all those in a folder that is empty or not there. */
  async searches(): Promise<Lookup[]> {
    const all = new Map<string, Lookup>();
    for (const found of this.#found.values()) {
      const [, lookup] = await found;
      const listing = await this.#listings.get(`${lookup.kind} ${lookup.path}`);
      const covering = listing?.names.length === 0 ? { ...lookup, filter: undefined } : lookup;
      all.set(keyOfLookup(covering), covering);
    }
    return [...all.values()];
  }

  async #open(path: string): Promise<RangedFile | undefined> {
    const { cache, side } = this;
    const ask = (filter: string): Lookup => {
      const lookup: Lookup = { side, kind: 'read', path, filter, answer: 'unreadable' };
      cache.note(lookup);
      return lookup;
    };
    const opening = ask(SIZE);
    const file = await this.source.open?.(path);
    opening.answer = file ? String(file.size) : '';
    if (!file) return undefined;
    // A range is always hashed: an archive is opened before its run knows whether it keeps a ledger.
    const read = async (offset: number, length: number): Promise<Uint8Array> => {
      const range = `${offset}+${length}`;
      const lookup = cache.isRecording && ask(range);
      const bytes = await file.read(offset, length);
      if (lookup) lookup.answer = getOrCreate(this.hashes, `${path}\0${range}`, () => contentKey(bytes));
      return bytes;
    };
    return { size: file.size, read };
  }

  async #answerToPart(path: string, part: string): Promise<string> {
    const key = `${path}\0${part}`;
    if (!this.hashes.has(key)) {
      const file = await openRanges(this.source, path);
      if (!file || part === SIZE) return String(file?.size ?? '');
      const [offset, length] = part.split('+').map((text) => Number.parseInt(text, 10));
      this.hashes.set(key, contentKey(await readRange(file, offset, length, 'A recorded range')));
    }
    return this.hashes.get(key) as string;
  }

  async #find(kind: 'list' | 'below', path: string, filter?: NameFilter): Promise<string[]> {
    const question = { side: this.side, kind, path, filter };
    const key = keyOfLookup(question);
    const [names, lookup] = await getOrCreate(this.#found, key, async (): Promise<[string[], Lookup]> => {
      const own = kind === 'list' && filter !== undefined && (await this.source.search?.(path, filter));
      const found = own || (await this.#listing(kind, path)).matching(filter);
      return [found, { ...question, answer: answerOf(found) }];
    });
    this.cache.note(lookup, key);
    return names;
  }

  #listing(kind: 'list' | 'below', folder: string): Promise<Listing> {
    const { source } = this;
    // The name tells enough here, and spares reading every file of a source that only lists.
    const byName = async (path: string): Promise<FolderEntry[]> => {
      const entries: FolderEntry[] = [];
      for (const name of await listFolder(source, path)) {
        const isFile = extensionOf(name) !== '' && (await listFolder(source, joinPath(path, name))).length === 0;
        entries.push({ name, kind: isFile ? 'file' : 'folder' });
      }
      return entries;
    };
    const walk = (): Promise<string[]> =>
      walkFolder({ read: this.read, entries: this.entries ?? byName }, folder, {
        skips: (entry) => entry.kind === 'folder' && entry.name.startsWith('.'),
        // What a model then lacks is reported as missing.
        onFault: () => {},
      });
    const list = kind === 'list' ? (): Promise<string[]> => listFolder(source, folder) : walk;
    return getOrCreate(this.#listings, `${kind} ${folder}`, async () => new Listing([...(await list())]));
  }
}

const LONGEST_ANSWER = 120;

function answerOf(names: string[]): string {
  const text = names.toSorted().join('|');
  return text.length > LONGEST_ANSWER ? contentKey(new TextEncoder().encode(text)) : text;
}

export function cachedFiles(files: FileSource): CachedFiles {
  return files instanceof CachedFiles ? files : new CachedFiles(files);
}

/**
 * The same files, with each folder listed once. Jobs that are given one such source also share one index of its
 * images, so keep it only while the files stay as they are. A source that came from here is returned unchanged.
 */
export function withCachedListings(files: FileSource): FileSource {
  return cachedFiles(files);
}
