// A ZIP as the place of a run's outputs. Each file is packed as it comes and handed to the browser, which keeps large
// blobs on the disk, so a whole game never has to fit in memory.

import { Uint8ArrayReader, ZipWriter } from '@zip.js/zip.js';
import type { OutputFile, OutputTarget } from 'relicmesh';
import { RelicmeshError } from 'relicmesh';
import {
  concatBytes,
  fileNameOf,
  folderOf,
  foldersAbove,
  getOrCreate,
  isContainedPath,
  isLitter,
  joinPath,
  OUTPUT,
  quote,
  relativePath,
} from 'relicmesh/toolkit';

/** A file is stored, with nothing after its bytes, so that they can be read back from the end of its part. */
const STORED = { level: 0, dataDescriptor: false, useWebWorkers: false };

export class ZipTarget implements OutputTarget {
  readonly #parts: Blob[] = [];
  readonly #pending: Uint8Array[] = [];
  readonly #writer = new ZipWriter(new WritableStream({ write: (chunk) => void this.#pending.push(chunk) }), STORED);
  readonly #files = new Map<string, Blob>();
  readonly #folders = new Map<string, Set<string>>();

  /** The run knows the ZIP's top by the path `place`. */
  constructor(private readonly place: string) {}

  get isEmpty(): boolean {
    return this.#files.size === 0;
  }

  describe(path: string): string {
    return relativePath(this.place, path) ?? path;
  }

  async read(path: string): Promise<Uint8Array | undefined> {
    const blob = this.#files.get(joinPath(path));
    return blob && new Uint8Array(await blob.arrayBuffer());
  }

  async list(folder: string): Promise<string[]> {
    return [...(this.#folders.get(joinPath(folder)) ?? [])];
  }

  /** The ledger is left out: it serves a later run into the same place, and a ZIP has none. */
  async write(files: OutputFile[]): Promise<void> {
    const kept = files.filter(({ path }) => !isLitter(path));
    const outside = kept.map(({ path }) => this.describe(path)).find((name) => !isContainedPath(name));
    if (outside) throw new RelicmeshError(OUTPUT.FAILED, `${quote(outside)} lies outside the ZIP.`);
    for (const { path, bytes } of kept) {
      await this.remove(path);
      await this.#writer.add(this.describe(path), new Uint8ArrayReader(bytes));
      const part = await this.#endPart();
      this.#files.set(path, part.slice(part.size - bytes.length));
      for (const each of [path, ...foldersAbove(folderOf(path))].filter(fileNameOf))
        getOrCreate(this.#folders, folderOf(each), () => new Set()).add(fileNameOf(each));
    }
  }

  async remove(path: string): Promise<void> {
    if (!this.#files.delete(path)) return;
    this.#writer.remove(this.describe(path));
    this.#folders.get(folderOf(path))?.delete(fileNameOf(path));
  }

  async close(): Promise<Blob> {
    await this.#writer.close();
    await this.#endPart();
    return new Blob(this.#parts, { type: 'application/zip' });
  }

  async #endPart(): Promise<Blob> {
    // Firefox moves only the blob of a response to the disk.
    const part = await new Response(concatBytes(this.#pending.splice(0)) as Uint8Array<ArrayBuffer>).blob();
    this.#parts.push(part);
    return part;
  }
}
