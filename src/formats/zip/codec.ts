import { quote } from '../../core/diagnostics.js';
import { folderOf, isLitter, joinPath, pathSegments } from '../../core/files/paths.js';
import type { RangedFile } from '../../core/files/ranges.js';
import { checkDepth } from '../../core/limits.js';
import type { ArchiveCodec, Job, Mount } from '../format.js';
import { ZIP } from './codes.js';
import { readZip } from './document/read.js';

/** Only the file itself, since zip.js cannot read its directory synchronously. */
interface ZipDocument {
  file: Uint8Array | RangedFile;
}

/** A ZIP lies over the folder that it stands in, as if unpacked there. Of two entries that share a name, the later counts. */
async function mountZip({ file }: ZipDocument, job: Job): Promise<Mount> {
  const entries: Mount['entries'] = new Map();
  for (const { name, isLink, unpack } of await readZip(file, job, job.options.textEncoding)) {
    const path = joinPath(name);
    // Some Windows tools end a folder's name with a backslash.
    if (name.endsWith('\\') || isLitter(path)) continue;
    checkDepth(pathSegments(path).length, job.limits);
    if (entries.has(path)) job.report.add(ZIP.ENTRY_SKIPPED, `${quote(name)} occurs twice.`);
    if (isLink) job.report.add(ZIP.ENTRY_SKIPPED, `${quote(name)} is a symbolic link.`);
    else entries.set(path, unpack);
  }
  return { folder: folderOf(job.path), entries };
}

export const zipCodec: ArchiveCodec<ZipDocument> = {
  read: (file) => ({ file }),
  open: async (file) => ({ file }),
  mount: mountZip,
};
