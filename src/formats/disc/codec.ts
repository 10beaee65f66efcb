import { sumOf } from '../../core/collections.js';
import { quote } from '../../core/diagnostics.js';
import { folderOf } from '../../core/files/paths.js';
import { type RangedFile, rangesOfBytes } from '../../core/files/ranges.js';
import { checkSize } from '../../core/limits.js';
import type { Json } from '../../scene/types.js';
import type { ArchiveCodec, Job, Mount } from '../format.js';
import { type Disc, openDisc, titleOf } from './document/disc.js';

/** A disc cannot be read synchronously, so that is done on first use. */
class DiscDocument {
  readonly #file: RangedFile;
  #disc?: Promise<Disc>;

  constructor(file: RangedFile) {
    this.#file = file;
  }

  open(job: Job): Promise<Disc> {
    this.#disc ??= openDisc(this.#file, job);
    return this.#disc;
  }
}

/** A disc's files lie over the folder that it stands in, as those of a ZIP do. */
async function mount(document: DiscDocument, job: Job): Promise<Mount> {
  const entries: Mount['entries'] = new Map();
  for (const [path, file] of (await document.open(job)).files) {
    entries.set(path, () => {
      checkSize(file.size, quote(path), job.limits);
      return file.read(0, file.size);
    });
  }
  return { folder: folderOf(job.path), entries };
}

async function describe(document: DiscDocument, job: Job): Promise<Record<string, Json>> {
  const { boot, files } = await document.open(job);
  return {
    gameId: boot.id,
    gameTitle: titleOf(boot),
    disc: boot.discNumber + 1,
    revision: boot.revision,
    files: files.size,
    bytes: sumOf([...files.values()], ({ size }) => size),
    entries: [...files].map(([name, { size }]) => ({ name, size })),
  };
}

export const discCodec: ArchiveCodec<DiscDocument> = {
  read: (bytes) => new DiscDocument(rangesOfBytes(bytes)),
  open: async (file) => new DiscDocument(file),
  mount,
  describe,
  extract: async (document, job, folder) =>
    (await import('./folder/extract.js')).extractDisc(await document.open(job), job, folder),
  pack: async (folder, job) => (await import('./folder/pack.js')).packDisc(folder, job),
};
