// Which records name an id, in an archive and in those beside it. The search is by bytes, so opaque records count too.

import { type ByteOrder, ByteReader } from '../../../core/binary/byte-reader.js';
import { hasMagic, viewOf } from '../../../core/binary/bytes.js';
import { listFolder } from '../../../core/files/file-source.js';
import { extensionOf, folderOf, foldPath, joinPath } from '../../../core/files/paths.js';
import { attempt } from '../../../core/recover.js';
import { BANNER_SIZE, HEADER_SIZE, MAGIC, RECORD_HEADER_SIZE } from '../document/container.js';
import type { OpaqueResource } from '../document/types.js';
import type { DgcJob } from '../options.js';

/** A record that has one of the ids that were sought, or names some. */
export interface Mention {
  /** The path of its archive. */
  archive: string;
  typeId: number;
  id: number;
  names: Set<number>;
}

export function findMentions(
  records: OpaqueResource[],
  ids: Set<number>,
  order: ByteOrder,
  archive: string,
): Mention[] {
  const lowHalves = new Uint8Array(0x10000);
  for (const id of ids) lowHalves[id & 0xffff] = 1;
  return records.flatMap(({ typeId, id, payload }) => {
    const view = viewOf(payload);
    const names = new Set<number>();
    for (let at = 0; at + 4 <= payload.length; at++) {
      const word = view.getUint32(at, order === 'little');
      if (lowHalves[word & 0xffff] && word !== id && ids.has(word)) names.add(word);
    }
    return names.size > 0 || ids.has(id) ? { archive, typeId, id, names } : [];
  });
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

/** In the archives of `with`, and in those beside the job's that are for its platform. A damaged one is passed over. */
export async function mentionsNearby(ids: Set<number>, order: ByteOrder, job: DgcJob): Promise<Mention[]> {
  const folder = folderOf(job.path);
  const extension = extensionOf(job.path);
  const beside = (await listFolder(job.files, folder, [extension])).filter((name) => extensionOf(name) === extension);
  const paths = [
    ...(job.options.with ?? []).map((path) => joinPath(path)),
    ...beside.sort().map((name) => joinPath(folder, name)),
  ];
  const mentions: Mention[] = [];
  for (const path of new Set(paths)) {
    job.signal?.throwIfAborted();
    if (foldPath(path) === foldPath(job.path)) continue;
    const records = await attempt(async () => {
      const bytes = await job.files.read(path);
      return bytes && hasMagic(bytes, MAGIC) ? rawRecordsOf(bytes, order) : undefined;
    });
    for (const mention of findMentions(records ?? [], ids, order, path)) mentions.push(mention);
  }
  return mentions;
}
