import type { Context } from '../../../core/context.js';
import { quote } from '../../../core/diagnostics.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  isContainedPath,
  joinPath,
  pathSegments,
  stemOf,
} from '../../../core/files/paths.js';
import { checkDepth } from '../../../core/limits.js';
import type { Job, Mount } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import type { OpenedArchive } from '../../../formats/painkiller/document/pak.js';
import { isFolderName, loadEntry, sortKeyOf, unpackEntry } from '../../../formats/painkiller/document/pak.js';
import { parseLevelFile } from './level-file.js';

type LazyFiles = Map<string, () => Promise<Uint8Array>>;

/** The files of an archive, each unpacked when it is asked for. Of two that share a name, the later counts. */
export function filesOf(archive: OpenedArchive, { limits, report }: Context): LazyFiles {
  const kept = new Map<string, OpenedArchive['entries'][number]>();
  for (const entry of archive.entries) {
    if (isFolderName(entry.name)) continue;
    checkDepth(pathSegments(entry.name).length, limits);
    const key = sortKeyOf(joinPath(entry.name));
    if (kept.has(key)) report.add(PAINKILLER.ENTRY_SKIPPED, `${quote(entry.name)} occurs twice.`);
    if (isContainedPath(entry.name)) kept.set(key, entry);
    else report.add(PAINKILLER.ENTRY_SKIPPED, `${quote(entry.name)} leads outside the archive.`);
  }
  return new Map(
    [...kept.values()].map((entry) => [
      joinPath(entry.name),
      async () => unpackEntry(archive, await loadEntry(entry), limits),
    ]),
  );
}

/** The map that the archive's level files name, if it is there and is the only one. Others are skies or items. */
async function findMainMap(files: LazyFiles): Promise<string | undefined> {
  const withExtension = (extension: string): string[] =>
    [...files.keys()].filter((name) => extensionOf(name) === extension);
  const named = new Set<string>();
  for (const name of withExtension('.clevel')) {
    named.add(parseLevelFile((await files.get(name)?.()) as Uint8Array).map.toLowerCase());
  }
  const maps = [...withExtension('.mpk'), ...withExtension('.dat')].filter((name) =>
    named.has(fileNameOf(name).toLowerCase()),
  );
  return maps.length === 1 ? maps[0] : undefined;
}

/** A PKM is laid over the Data folder that it stands in; "Textures2.pak" over that folder's Textures. */
export function mountFolderOf(path: string): string {
  const data = folderOf(path);
  return extensionOf(path) === '.pak' ? joinPath(data, stemOf(path).replace(/\d{1,3}$/, '')) : data;
}

export async function mountPak(archive: OpenedArchive, job: Job): Promise<Mount> {
  const entries = filesOf(archive, job);
  const levels = [...entries.keys()].filter((name) => extensionOf(name) === '.clevel');
  const mainPart = await findMainMap(entries);
  return { folder: mountFolderOf(job.path), entries, main: levels.length === 1 ? levels[0] : mainPart, mainPart };
}
