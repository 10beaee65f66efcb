import { ByteWriter } from '../../../core/byte-writer.js';
import { createContext, type DocumentOptions } from '../../../core/limits.js';
import { encodeLatin1 } from '../../../core/text.js';
import { MATRIX_FLOATS, sized } from '../fields.js';
import { writeColumn } from '../rows.js';
import { ANI_MAGIC, type AniDocument, KEY_FLOATS } from './types.js';

/** Writes one clip. An unedited document gives the bytes that it was read from. */
export function writeAni({ duration, tracks, unused }: AniDocument, options?: DocumentOptions): Uint8Array {
  const { report } = createContext(options);
  const writer = new ByteWriter().ascii(ANI_MAGIC).f32(duration).u32(tracks.length);
  tracks.forEach(({ bone, times, matrices }, index) => {
    const [name, keys] = [encodeLatin1(bone, report), new Float32Array(times.length * KEY_FLOATS)];
    sized(matrices, times.length * MATRIX_FLOATS, `tracks[${index}].matrices`);
    writeColumn(keys, KEY_FLOATS, 0, 1, times);
    writeColumn(keys, KEY_FLOATS, 1, MATRIX_FLOATS, matrices);
    writer.u32(name.length).bytes(name).u32(times.length).array(keys);
  });
  if (unused) writer.bytes(unused);
  return writer.finish();
}
