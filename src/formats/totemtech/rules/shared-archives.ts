// The game loads further archives with a level, and only its program says which. They are found by the records they hold.

import { type ByteOrder, ByteReader } from '../../../core/binary/byte-reader.js';
import { hasMagic } from '../../../core/binary/bytes.js';
import { quote } from '../../../core/diagnostics.js';
import { isInReach } from '../../../core/files/boundary.js';
import { listFolder } from '../../../core/files/file-source.js';
import { extensionOf, fileNameOf, folderOf, foldPath, joinPath, stemOf } from '../../../core/files/paths.js';
import { attempt, recover } from '../../../core/recover.js';
import { TOTEM } from '../codes.js';
import { BANNER_SIZE, HEADER_SIZE, MAGIC, RECORD_HEADER_SIZE } from '../document/container.js';
import type { OpaqueResource, Resource } from '../document/types.js';
import type { DgcJob } from '../options.js';
import { addArchiveAt, type Library } from './library.js';
import { missingFor } from './references.js';

/** The one shared archive that is known by name. Trying it first spares reading the levels. */
const isKnownAsShared = (path: string): boolean => stemOf(path).toUpperCase() === 'SPONGE';

/** The other archives for the job's platform: those of `with`, then those in its folder and in the one above. */
export async function archivesNearby(job: DgcJob): Promise<string[]> {
  const [own, extension] = [folderOf(job.path), extensionOf(job.path)];
  const found: string[] = [];
  for (const folder of isInReach(job, folderOf(own)) ? [own, folderOf(own)] : [own]) {
    const names = (await listFolder(job.files, folder, [extension])).filter((name) => extensionOf(name) === extension);
    found.push(...names.sort().map((name) => joinPath(folder, name)));
  }
  const given = (job.options.with ?? []).map((path) => joinPath(path));
  const paths = new Set([...given, ...found.filter(isKnownAsShared), ...found]);
  const skipped = [job.path, job.outputPath ?? job.path].map(foldPath);
  return [...paths].filter((path) => !skipped.includes(foldPath(path)));
}

/** With none of the payloads parsed, since a game has hundreds of megabytes of them. */
function rawRecordsOf(bytes: Uint8Array, order: ByteOrder): OpaqueResource[] {
  const reader = new ByteReader(bytes, order);
  const chunkSize = reader.seek(BANNER_SIZE).u32();
  const records: OpaqueResource[] = [];
  for (
    let start = HEADER_SIZE;
    chunkSize > 0 && start < bytes.length;
    start = Math.max(start + chunkSize, reader.offset)
  ) {
    for (let left = reader.seek(start).count(RECORD_HEADER_SIZE, 'records'); left > 0; left--) {
      const [size, typeId, id, shortId] = reader.u32s(4);
      records.push({
        type: 'opaque',
        typeId,
        id,
        shortId,
        payload: reader.view(Math.max(0, size - RECORD_HEADER_SIZE)),
      });
    }
  }
  return records;
}

/** A file that is no sound archive has none. */
export async function rawRecordsAt(path: string, order: ByteOrder, job: DgcJob): Promise<OpaqueResource[]> {
  job.signal?.throwIfAborted();
  const records = await attempt(async () => {
    const bytes = await job.files.read(path);
    return bytes && hasMagic(bytes, MAGIC) ? rawRecordsOf(bytes, order) : undefined;
  });
  return records ?? [];
}

async function holdsAny(path: string, ids: number[], order: ByteOrder, job: DgcJob): Promise<boolean> {
  const key = ['TotemTech ids', job.archive?.path, job.options.root, path, order];
  const held = await job.cache.once(
    key,
    async () => new Set((await rawRecordsAt(path, order, job)).map(({ id }) => id)),
  );
  return ids.some((id) => held.has(id));
}

/** Adds the archives nearby that hold what these resources need and the library lacks. */
export async function addSharedArchives(library: Library, resources: Resource[], job: DgcJob): Promise<void> {
  const { byteOrder } = library.archives[0];
  let missing = missingFor(resources, library);
  const paths = missing.length > 0 ? await archivesNearby(job) : [];
  for (let at = 0; at < paths.length && missing.length > 0; at++) {
    if (!(await holdsAny(paths[at], missing, byteOrder, job))) continue;
    const [path] = paths.splice(at, 1);
    await recover(async () => {
      await addArchiveAt(path, library, job);
      job.report.add(TOTEM.ARCHIVE_FOUND, `Records come from ${quote(fileNameOf(path))}.`);
    });
    // Its records may need those of an archive that was passed over.
    [missing, at] = [missingFor(resources, library), -1];
  }
}
