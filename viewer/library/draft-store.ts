// Keeps the work on each library in the browser, so that it survives a reload, and tabs on one library share it.

import type { DraftState } from './recipe-draft.js';

const DATABASE = 'relicmesh';
const TABLE = 'drafts';

function resultOf<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}

async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open(DATABASE, 1);
  request.onupgradeneeded = (): void => void request.result.createObjectStore(TABLE);
  return resultOf(request);
}

export class DraftStore {
  /** Undefined where the browser keeps nothing for this page. */
  readonly #database = openDatabase().catch(() => undefined);
  /** What the database has not taken, or not yet. */
  readonly #unwritten = new Map<string, DraftState>();
  readonly #tabs = new BroadcastChannel(DATABASE);

  /** `onForeignSave` is told the key that another tab has saved under. */
  constructor(onForeignSave: (key: string) => void) {
    this.#tabs.onmessage = ({ data }): void => onForeignSave(data);
  }

  async load(key: string): Promise<DraftState | undefined> {
    const database = await this.#database;
    const read = async (): Promise<DraftState | undefined> =>
      database && resultOf(database.transaction(TABLE).objectStore(TABLE).get(key));
    return this.#unwritten.get(key) ?? read().catch(() => undefined);
  }

  /** It rejects if the browser's storage is full. */
  async save(key: string, state: DraftState): Promise<void> {
    this.#unwritten.set(key, state);
    const transaction = (await this.#database)?.transaction(TABLE, 'readwrite');
    if (!transaction) return;
    const table = transaction.objectStore(TABLE);
    // A picked recipe with no work on it is opened again from the disk, where it may have been edited.
    if (state.edits.length + state.added.size > 0) table.put(state, key);
    else table.delete(key);
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = (): void => reject(new Error('The browser cannot keep the changes. Download the recipe.'));
      transaction.commit();
    });
    if (this.#unwritten.get(key) === state) this.#unwritten.delete(key);
    this.#tabs.postMessage(key);
  }
}
