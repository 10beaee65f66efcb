import { sumOf } from '../../../core/collections.js';
import type { Json } from '../../../scene/types.js';
import type { ArchiveCodec } from '../../format.js';
import { PAINKILLER } from '../codes.js';
import { mountPak } from './mount.js';
import { isFolderName } from './names.js';
import { readDirectory } from './read.js';
import type { PackedArchive } from './types.js';

// The writers are loaded on use, since they bring a deflate library with them.
export const pakCodec: ArchiveCodec<PackedArchive> = {
  read: readDirectory,
  rewrite: async (archive, job) => [{ path: job.path, bytes: (await import('./write.js')).writePacked(archive, job) }],
  mount: mountPak,
  manifest: async (...args) => (await import('./pack.js')).manifestOfPak(...args),
  entrySkipped: PAINKILLER.ENTRY_SKIPPED,
  pack: async (folder, job) => (await import('./pack.js')).packPak(folder, job),
  async describe({ isCompressed, entries }): Promise<Record<string, Json>> {
    const files = entries.filter(({ name }) => !isFolderName(name));
    return {
      compressed: isCompressed,
      files: files.length,
      folders: entries.length - files.length,
      unpackedBytes: sumOf(files, ({ size }) => size),
      entries: entries.map(({ name, size, packed }) => ({ name, size, packedSize: packed.length })),
    };
  },
};
