// Which records name an id, in an archive and in those near it. The search is by bytes, so opaque records count too.

import type { ByteOrder } from '../../../core/binary/byte-reader.js';
import { viewOf } from '../../../core/binary/bytes.js';
import type { OpaqueResource } from '../document/types.js';
import type { DgcJob } from '../options.js';
import { archivesNearby, rawRecordsAt } from '../rules/shared-archives.js';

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

/** In the archives of `with`, and in those near the job's. */
export async function mentionsNearby(ids: Set<number>, order: ByteOrder, job: DgcJob): Promise<Mention[]> {
  const mentions: Mention[] = [];
  for (const path of await archivesNearby(job)) {
    for (const mention of findMentions(await rawRecordsAt(path, order, job), ids, order, path)) mentions.push(mention);
  }
  return mentions;
}
