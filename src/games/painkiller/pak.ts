import * as v from 'valibot';
import { CORE } from '../../core/codes.js';
import { sumOf } from '../../core/collections.js';
import { quote, RelicmeshError } from '../../core/diagnostics.js';
import { memoryFiles, type OutputFile } from '../../core/files/file-source.js';
import { extensionOf, isContainedPath, joinPath } from '../../core/files/paths.js';
import { checkJson } from '../../core/json.js';
import { checkSize } from '../../core/limits.js';
import { attempt } from '../../core/recover.js';
import type { ArchiveCodec, ExtractedFolder, Job, WrittenFiles } from '../../formats/format.js';
import { MANIFEST_NAME, manifestFile } from '../../formats/manifest.js';
import { PAINKILLER } from '../../formats/painkiller/codes.js';
import {
  checkUnpackedSize,
  foldersAbove,
  isFolderName,
  loadEntry,
  type OpenedArchive,
  openDirectory,
  type PakEntry,
  readDirectory,
  sortKeyOf,
} from '../../formats/painkiller/document/pak.js';
import type { Json } from '../../scene/types.js';

import { mountPak } from './folders/mount.js';

const MANIFEST = v.object({
  compressed: v.optional(v.boolean(), true),
  emptyFolders: v.optional(v.array(v.pipe(v.string(), v.check(isContainedPath, 'a path within the archive'))), []),
});

// The writers are loaded on use, since they bring a deflate library with them.
const loadWriters = (): Promise<typeof import('../../formats/painkiller/document/pak-write.js')> =>
  import('../../formats/painkiller/document/pak-write.js');

const asFolder = (name: string): string => `${joinPath(name)}/`;

async function manifestOfPak(archive: OpenedArchive, paths: string[], job: Job): Promise<OutputFile> {
  const names = archive.entries.map(({ name }) => name);
  const unsafe = names.find((name) => !isContainedPath(name));
  if (unsafe !== undefined)
    throw new RelicmeshError(CORE.UNSAFE_PATH, `The archive has an entry called ${quote(unsafe)}.`);
  checkUnpackedSize(archive, job.limits);
  // Only files are written, so the manifest lists the folders that hold none.
  const filled = new Set(paths.flatMap((path) => foldersAbove(path, job.limits)));
  const emptyFolders = names
    .filter(isFolderName)
    .map(asFolder)
    .filter((name) => !filled.has(name));
  return manifestFile(extensionOf(job.path) === '.pkm' ? 'pkm' : 'pak', {
    compressed: archive.isCompressed,
    emptyFolders,
  });
}

/** The game would load a stale collision cache from the archive as it does from a folder. */
async function checkCaches(entries: PakEntry[], { limits, report }: Job): Promise<void> {
  if (!entries.some(({ name }) => extensionOf(name) === '.mopp')) return;
  const { checkCacheOfMap } = await import('./folders/collision-cache.js');
  const { readMpk } = await import('../../formats/painkiller/document/mpk.js');
  const files = memoryFiles(
    entries.flatMap(({ name, data }): [string, Uint8Array][] => (isFolderName(name) ? [] : [[name, data]])),
  );
  for (const { name, data } of entries.filter((entry) => extensionOf(entry.name) === '.mpk'))
    await checkCacheOfMap(() => attempt(() => readMpk(data, { limits })), { files, path: name, report });
}

/** As the game's tools do it: an entry for every folder, and all in the order of their upper-cased names. */
async function packPak({ files, manifest = {} }: ExtractedFolder, job: Job): Promise<WrittenFiles> {
  const { compressed: isCompressed, emptyFolders } = checkJson(MANIFEST, manifest, MANIFEST_NAME);
  const entries = new Map<string, PakEntry>();
  const add = (given: string, data: Uint8Array): void => {
    // macOS stores accents as separate characters, which Latin-1 lacks.
    const name = given.normalize();
    const fault = /[^\0-\xff]/.test(name) ? 'is not Latin-1' : entries.has(sortKeyOf(name)) && 'has a namesake';
    if (fault) throw new RelicmeshError(PAINKILLER.ENTRY_NAME_UNUSABLE, `The name ${quote(name)} ${fault}.`);
    entries.set(sortKeyOf(name), { name, data });
  };
  const folders = [...files.keys(), ...emptyFolders.map(asFolder)].flatMap((name) => foldersAbove(name, job.limits));
  for (const name of new Map(folders.map((name) => [sortKeyOf(name), name])).values()) add(name, new Uint8Array());

  for (const [name, read] of files) {
    const data = await read();
    job.budget.spend(data.length, quote(name));
    add(name, data);
  }
  await checkCaches([...entries.values()], job);
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
  const { writePak } = await loadWriters();
  return [{ path: job.path, bytes: writePak({ isCompressed, entries: sorted }, job) }];
}

async function rewritePak({ isCompressed, entries }: OpenedArchive, job: Job): Promise<WrittenFiles> {
  checkSize(
    sumOf(entries, ({ packed }) => packed.length),
    'The archive',
    job.limits,
  );
  const archive = { isCompressed, entries: await Promise.all(entries.map(loadEntry)) };
  return [{ path: job.path, bytes: (await loadWriters()).writePacked(archive, job) }];
}

export const pakCodec: ArchiveCodec<OpenedArchive> = {
  read: readDirectory,
  open: openDirectory,
  rewrite: rewritePak,
  mount: mountPak,
  manifest: manifestOfPak,
  entrySkipped: PAINKILLER.ENTRY_SKIPPED,
  pack: packPak,
  fromScene: async (scene, job) => (await import('./level/from-scene/mod.js')).sceneToMod(scene, job),
  keepsUnedited: true,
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
