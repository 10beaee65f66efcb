import { ByteReader } from '../../../core/byte-reader.js';
import { hasMagic } from '../../../core/bytes.js';
import { checkSize, createContext, type DocumentOptions } from '../../../core/limits.js';
import { decodeLatin1 } from '../../../core/text.js';
import { PAINKILLER } from '../codes.js';
import { MATRIX_FLOATS, readList, readUnused } from '../fields.js';
import { readColumn, readRows } from '../rows.js';
import { ANI_MAGIC, type AniDocument, type AniTrack, KEY_FLOATS, SMALLEST_TRACK } from './types.js';

function readTrack(reader: ByteReader): AniTrack {
  // Unlike every other name, this one has no final NUL.
  const bone = decodeLatin1(reader.view(reader.count(1, 'characters')));
  const keys = readRows(reader, KEY_FLOATS, 'keys');
  return { bone, times: readColumn(keys, KEY_FLOATS, 0, 1), matrices: readColumn(keys, KEY_FLOATS, 1, MATRIX_FLOATS) };
}

/** Reads one clip of a skinned model. */
export function readAni(bytes: Uint8Array, options?: DocumentOptions): AniDocument {
  const { limits, report } = createContext(options);
  checkSize(bytes.length, 'The file', limits);
  const reader = new ByteReader(bytes);
  if (!hasMagic(bytes, ANI_MAGIC)) reader.fail(PAINKILLER.BAD_MAGIC, `The file does not start with "${ANI_MAGIC}".`);
  const duration = reader.seek(ANI_MAGIC.length).f32();
  const tracks = readList(reader, 'tracks', SMALLEST_TRACK, () => readTrack(reader));
  reader.field = '';
  const unused = readUnused(reader, bytes.length, report);
  return { duration, tracks, ...(unused && { unused }) };
}
