// The gallery's background work, in a worker of its own: thumbnails for what is in view, then looking into every file,
// and then, while the filter needs it, reading every model.
import type { Recipe } from 'relicmesh';
import { Cancelled, WorkerClient, WorkerError } from '../worker/client.js';
import { type Entry, isUnlisted, modelEntries } from './entries.js';
import type { Library } from './library.js';

/** The URL of a picture; or why there is none. */
export type Thumbnail = { url: string } | 'nothing' | 'unreadable';

export interface Surroundings {
  recipe(): Recipe;
  isServerLost(): Promise<boolean>;
}

interface Watcher extends Surroundings {
  entriesInView(): Entry[];
  /** Its thumbnail, its traits or its models have become known. */
  onNews(entry: Entry): void;
  /** The file only has the extension of a model. */
  onForeign(file: Entry): void;
}

export class GalleryScanner {
  readonly #worker = new WorkerClient();
  readonly #thumbnails = new Map<Entry, Thumbnail>();
  /** The files that may not have been looked into yet, the next one last. */
  #unlisted: Entry[] = [];
  /** Likewise, the entries whose traits are wanted. */
  #unread: Entry[] = [];
  #wantsTraits = false;
  #isWorking = false;
  #isStalled = false;

  constructor(private readonly watcher: Watcher) {}

  /** How many entries may yet turn out to match the filter, or to hold models that do. */
  get remaining(): number {
    return this.#unlisted.filter(isUnlisted).length + this.#unread.filter(({ traits }) => !traits).length;
  }

  start(library: Library, files: Entry[]): void {
    this.#worker.setLibrary(library, this.#isStalled);
    this.#isStalled = false;
    for (const entry of [...this.#thumbnails.keys()]) this.forget(entry);
    for (const file of files) for (const entry of [file, ...(file.models ?? [])]) entry.traits = undefined;
    this.#unlisted = files.toReversed();
    this.setTraitsWanted(this.#wantsTraits, files);
  }

  setTraitsWanted(areWanted: boolean, files: Entry[]): void {
    this.#wantsTraits = areWanted;
    const listed = areWanted ? files.filter(({ models }) => models) : [];
    this.#unread = listed.flatMap((file) => [file, ...(file.models ?? [])]).reverse();
  }

  thumbnailOf(entry: Entry): Thumbnail | undefined {
    return this.#thumbnails.get(entry);
  }

  /** So that it is drawn again. */
  forget(entry: Entry): void {
    const thumbnail = this.#thumbnails.get(entry);
    if (typeof thumbnail === 'object') URL.revokeObjectURL(thumbnail.url);
    this.#thumbnails.delete(entry);
  }

  /** So that it is read again. A file that failed is also looked into again. */
  renew(entry: Entry): void {
    this.forget(entry);
    if (entry.ref.select === undefined && entry.traits?.includes('failed') && !entry.models?.length)
      entry.models = undefined;
  }

  /** Works until nothing is left to do. */
  async wake(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    for (let work = this.#next(); work; work = this.#next()) await work;
    this.#isWorking = false;
  }

  /** The first look into an archive lists its entries, and the second the models inside those. */
  async lookInto(file: Entry): Promise<void> {
    const { models: before, isPartial = false } = file;
    // A damaged file lists nothing, and says what is wrong when it is opened.
    const found = await this.#worker
      .call('listModels', file.ref.path, this.watcher.recipe(), isPartial)
      .catch(async (error) => ((await this.#isSetback(error)) ? 'later' : 'failed'));
    if (found === 'later' || file.models !== before) return;
    if (found === 'failed') Object.assign(file, { models: before ?? [], isPartial: false });
    else
      Object.assign(file, {
        format: found?.format,
        models: modelEntries(file, found?.models ?? []),
        isPartial: found?.isPartial,
      });
    if (!found) return this.watcher.onForeign(file);
    if (this.#wantsTraits) for (const entry of [file, ...(file.models ?? [])].reverse()) this.#unread.push(entry);
    this.watcher.onNews(file);
  }

  #next(): Promise<void> | undefined {
    if (this.#isStalled) return undefined;
    const inView = this.watcher.entriesInView().find((entry) => !this.#thumbnails.has(entry));
    if (inView) return inView.models ? this.#read(inView, true) : this.lookInto(inView);
    while (this.#unread.at(-1)?.traits) this.#unread.pop();
    this.#unlisted.length = this.#unlisted.findLastIndex(isUnlisted) + 1;
    const unread = this.#unread.at(-1);
    const unlisted = this.#unlisted.at(-1);
    return unread ? this.#read(unread, false) : unlisted && this.lookInto(unlisted);
  }

  /** Whether a failure says nothing about the file. Without a server, the work waits for the next `start`. */
  async #isSetback(error: unknown): Promise<boolean> {
    if (error instanceof Cancelled) return true;
    this.#isStalled = WorkerError.mayBeOffline(error) && (await this.watcher.isServerLost());
    return this.#isStalled;
  }

  async #read(entry: Entry, paints: boolean): Promise<void> {
    let thumbnail: Thumbnail;
    try {
      const { traits, picture } = await this.#worker.call('survey', entry.ref, this.watcher.recipe(), paints);
      entry.traits = traits;
      thumbnail = picture ? { url: URL.createObjectURL(picture) } : 'nothing';
    } catch (error) {
      if (await this.#isSetback(error)) return;
      const hasFailed = !(error instanceof WorkerError && error.isSound);
      entry.traits = hasFailed ? ['failed'] : [];
      thumbnail = hasFailed ? 'unreadable' : 'nothing';
    }
    if (paints) this.#thumbnails.set(entry, thumbnail);
    this.watcher.onNews(entry);
  }
}
