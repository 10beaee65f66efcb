import { areEqual } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { describePath, listFolder } from '../../../core/files/file-source.js';
import { fileNameOf, folderOf } from '../../../core/files/paths.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import { spellFolder } from './layout.js';

/** The game keys its cache by a mesh's name and vertex count, so it does not notice that the mesh has moved. */
export async function warnOfStaleCache(bytes: Uint8Array, { files, path, report }: Job): Promise<void> {
  const [cache] = await spellFolder(files, folderOf(path), `MOPPCode/${fileNameOf(path)}`);
  if ((await listFolder(files, cache)).length === 0) return;
  const before = await files.read(path);
  if (before && areEqual(before, bytes)) return;
  report.add(PAINKILLER.COLLISION_CACHE_STALE, `${quote(describePath(files, cache))} is out of date.`);
}
