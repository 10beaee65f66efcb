// Maps/MOPPCode/<map>.mpk has a file for each mesh, named by the mesh's name and vertex count.
import { viewOf } from '../../../core/binary/bytes.js';
import { areEqual, groupBy } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { describePath, listFolder } from '../../../core/files/file-source.js';
import { fileNameOf, folderOf, joinPath } from '../../../core/files/paths.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import { textOf } from '../../../formats/painkiller/document/fields.js';
import type { MpkDocument, MpkMesh } from '../../../formats/painkiller/document/mpk.js';
import { boundsOf } from '../../../scene/geometry/vertices.js';
import { layoutOf, spellFolder } from './layout.js';
import { findLevel } from './level-file.js';

type CacheJob = Pick<Job, 'files' | 'path' | 'report'>;

// A cache file starts with the least corner of its mesh's box, this number over the box's longest side, and the size
// of the rest. The box is in the game's units, with a margin.
const HEADER_SIZE = 20;
const GRID = 254 * 65_536;
const MARGIN = 0.05;
const TOLERANCE = 0.02;

async function cacheFolderOf({ files, path }: CacheJob): Promise<string> {
  return (await spellFolder(files, folderOf(path), `MOPPCode/${fileNameOf(path)}`))[0];
}

function reportStale(cache: string, { files, report }: CacheJob): void {
  report.add(PAINKILLER.COLLISION_CACHE_STALE, `${quote(describePath(files, cache))} is out of date.`);
}

/** The game keys its cache by a mesh's name and vertex count, so it does not notice that the mesh has moved. */
export async function warnOfStaleCache(bytes: Uint8Array, job: Job): Promise<void> {
  const { files, path } = job;
  const cache = await cacheFolderOf(job);
  if ((await listFolder(files, cache)).length === 0) return;
  const before = await files.read(path);
  if (!before || !areEqual(before, bytes)) reportStale(cache, job);
}

function hasMoved({ name, vertices }: MpkMesh, cached: Uint8Array, mapScale: number): boolean {
  const view = viewOf(cached);
  // The game may keep a mesh that physics moves around a centre of its own.
  if (
    cached.length < HEADER_SIZE ||
    view.getUint32(16, true) !== cached.length - HEADER_SIZE ||
    /phys/i.test(textOf(name))
  )
    return false;
  const { min, max } = boundsOf(vertices.positions);
  const longest = Math.max(...max.map((value, axis) => value - min[axis])) * mapScale + 2 * MARGIN;
  const differs = (a: number, b: number): boolean => Math.abs(a - b) > TOLERANCE + 1e-5 * Math.abs(b);
  return (
    differs(GRID / view.getFloat32(12, true), longest) ||
    min.some((value, axis) => differs(view.getFloat32(axis * 4, true), value * mapScale - MARGIN))
  );
}

/** Warns of a cache that has a mesh which the map at `job.path` lacks or, where its scale is known, has elsewhere. */
export async function checkCache({ meshes }: MpkDocument, mapScale: number | undefined, job: CacheJob): Promise<void> {
  const cache = await cacheFolderOf(job);
  const byFile = groupBy(meshes, ({ name, vertices }) =>
    `${textOf(name)}${vertices.positions.length / 3}.mopp`.toLowerCase(),
  );
  for (const name of await listFolder(job.files, cache, ['.mopp'])) {
    const [namesakes = [], bytes] = [byFile.get(name.toLowerCase()), await job.files.read(joinPath(cache, name))];
    if (namesakes.every((mesh) => bytes && mapScale && hasMoved(mesh, bytes, mapScale))) return reportStale(cache, job);
  }
}

/** As `checkCache`, at the scale of the level that uses the map. The map is read only if it has a cache. */
export async function checkCacheOfMap(
  read: () => MpkDocument | undefined | Promise<MpkDocument | undefined>,
  job: CacheJob,
): Promise<void> {
  if ((await listFolder(job.files, await cacheFolderOf(job), ['.mopp'])).length === 0) return;
  const [document, level] = [await read(), await findLevel(job.files, layoutOf(job.path, ['Maps']).data, job.path)];
  if (document) await checkCache(document, level?.scale, job);
}
