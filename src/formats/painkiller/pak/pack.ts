import { CORE } from '../../../core/codes.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/file-source.js';
import { checkSize } from '../../../core/limits.js';
import { isContainedPath, joinPath } from '../../../core/paths.js';
import type { ExtractedFolder, Job } from '../../format.js';
import { MANIFEST_NAME } from '../../manifest.js';
import { PAINKILLER } from '../codes.js';
import { foldersAbove, sortKeyOf } from './names.js';
import type { PakEntry } from './types.js';
import { writePak } from './write.js';

function readManifest(manifest: ExtractedFolder['manifest']): { isCompressed: boolean; emptyFolders: string[] } {
  const { compressed = true, emptyFolders = [] } = manifest ?? {};
  const refuse = (fault: string): RelicmeshError => new RelicmeshError(CORE.BAD_JSON, `In ${MANIFEST_NAME}, ${fault}.`);
  if (typeof compressed !== 'boolean') throw refuse('"compressed" must be true or false');
  if (
    !Array.isArray(emptyFolders) ||
    !emptyFolders.every((name) => typeof name === 'string' && isContainedPath(name))
  ) {
    throw refuse('"emptyFolders" must be a list of paths within the archive');
  }
  return { isCompressed: compressed, emptyFolders: emptyFolders.map((name) => `${joinPath(name)}/`) };
}

/** As the game's tools do it: an entry for every folder, and all in the order of their upper-cased names. */
export async function packPak({ files, manifest }: ExtractedFolder, job: Job): Promise<OutputFile[]> {
  const { isCompressed, emptyFolders } = readManifest(manifest);
  const entries = new Map<string, PakEntry>();
  const add = (given: string, data: Uint8Array): void => {
    // macOS stores accents as separate characters, which Latin-1 lacks.
    const name = given.normalize();
    const fault = /[^\0-\xff]/.test(name) ? 'is not Latin-1' : entries.has(sortKeyOf(name)) && 'has a namesake';
    if (fault) throw new RelicmeshError(PAINKILLER.ENTRY_NAME_UNUSABLE, `The name ${quote(name)} ${fault}.`);
    entries.set(sortKeyOf(name), { name, data });
  };
  const folders = [...files.keys(), ...emptyFolders].flatMap((name) => foldersAbove(name, job.limits));
  for (const name of new Map(folders.map((name) => [sortKeyOf(name), name])).values()) add(name, new Uint8Array());
  let size = 0;
  for (const [name, read] of files) {
    const data = await read();
    size += data.length;
    checkSize(size, 'The folder', job.limits);
    add(name, data);
  }
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
  return [{ path: job.path, bytes: writePak({ isCompressed, entries: sorted }, job) }];
}
