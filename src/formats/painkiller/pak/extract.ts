import { CORE } from '../../../core/codes.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/file-source.js';
import { extensionOf, isContainedPath, joinPath } from '../../../core/paths.js';
import type { Job } from '../../format.js';
import { MANIFEST_NAME, manifestFile } from '../../manifest.js';
import { PAINKILLER } from '../codes.js';
import { filesOf } from './mount.js';
import { foldersAbove, isFolderName } from './names.js';
import { checkUnpackedSize } from './read.js';
import type { PackedArchive } from './types.js';

export async function extractPak(archive: PackedArchive, job: Job): Promise<OutputFile[]> {
  const names = archive.entries.map(({ name }) => name);
  const unsafe = names.find((name) => !isContainedPath(name));
  if (unsafe !== undefined)
    throw new RelicmeshError(CORE.UNSAFE_PATH, `The archive has an entry called ${quote(unsafe)}.`);
  checkUnpackedSize(archive, job.limits);
  const files: OutputFile[] = [];
  for (const [path, unpack] of filesOf(archive, job)) {
    if (path.toLowerCase() !== MANIFEST_NAME) files.push({ path, bytes: unpack() });
    else job.report.add(PAINKILLER.ENTRY_SKIPPED, `${quote(path)} is the name of the manifest.`);
  }
  // Only files are written, so the manifest lists the folders that hold none.
  const filled = new Set(files.flatMap(({ path }) => foldersAbove(path, job.limits)));
  const folders = names.filter(isFolderName).map((name) => `${joinPath(name)}/`);
  const content = { compressed: archive.isCompressed, emptyFolders: folders.filter((name) => !filled.has(name)) };
  return [manifestFile(extensionOf(job.path) === '.pkm' ? 'pkm' : 'pak', content), ...files];
}
