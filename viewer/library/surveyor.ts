// The gallery's background work, in a worker of its own: thumbnails for what is in view, then looking into every file.
import { Cancelled, WorkerClient, WorkerError } from '../worker/client.js';
import { type Entry, modelEntry } from './entries.js';
import type { Library } from './library.js';

/** The URL of a picture; or why there is none. */
export type Thumbnail = { url: string } | 'nothing' | 'unreadable';

interface Watcher {
  entriesInView(): Entry[];
  onThumbnail(entry: Entry): void;
  onModels(file: Entry): void;
  /** The file only has the extension of a model. */
  onForeign(file: Entry): void;
}

export class Surveyor {
  readonly #worker = new WorkerClient();
  readonly #thumbnails = new Map<Entry, Thumbnail>();
  /** The files that may not have been looked into yet, the next one last. */
  #unsurveyed: Entry[] = [];
  #isWorking = false;

  constructor(private readonly watcher: Watcher) {}

  start(library: Library, files: Entry[]): void {
    this.#worker.setLibrary(library);
    for (const thumbnail of this.#thumbnails.values())
      if (typeof thumbnail === 'object') URL.revokeObjectURL(thumbnail.url);
    this.#thumbnails.clear();
    this.#unsurveyed = files.toReversed();
  }

  thumbnailOf(entry: Entry): Thumbnail | undefined {
    return this.#thumbnails.get(entry);
  }

  /** Works until nothing is left to do. */
  async wake(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    for (let entry = this.#next(); entry; entry = this.#next()) {
      await (entry.models ? this.#paint(entry) : this.#lookInto(entry));
    }
    this.#isWorking = false;
  }

  #next(): Entry | undefined {
    while (this.#unsurveyed.at(-1)?.models) this.#unsurveyed.pop();
    return this.watcher.entriesInView().find((entry) => !this.#thumbnails.has(entry)) ?? this.#unsurveyed.at(-1);
  }

  async #lookInto(file: Entry): Promise<void> {
    try {
      const models = await this.#worker.call('listModels', file.ref.path);
      file.models = models?.map((model) => modelEntry(file, model)) ?? [];
      if (!models) this.watcher.onForeign(file);
      else if (models.length > 0) this.watcher.onModels(file);
    } catch (error) {
      // A damaged file lists nothing, and says what is wrong when it is opened.
      if (!(error instanceof Cancelled)) file.models = [];
    }
  }

  async #paint(entry: Entry): Promise<void> {
    try {
      const blob = await this.#worker.call('thumbnail', entry.ref);
      this.#thumbnails.set(entry, blob ? { url: URL.createObjectURL(blob) } : 'nothing');
    } catch (error) {
      if (error instanceof Cancelled) return;
      this.#thumbnails.set(entry, error instanceof WorkerError && error.isDamage ? 'unreadable' : 'nothing');
    }
    this.watcher.onThumbnail(entry);
  }
}
