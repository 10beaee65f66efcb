import { hasMagic } from '../../../core/bytes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { adapted, list, struct } from '../../../core/layout.js';
import { columns, countedText, f32 } from '../../../core/layout-values.js';
import { PAINKILLER } from '../codes.js';
import { MATRIX_FLOATS, openReader, openWriter, readUnused } from '../fields.js';
import type { AniDocument, AniTrack } from './types.js';
import { ANI_MAGIC } from './types.js';

const TRACK = adapted(
  // Unlike every other name, a bone's has no final NUL here.
  struct({ bone: countedText, keys: columns({ times: 1, matrices: MATRIX_FLOATS }) }),
  ({ bone, keys }): AniTrack => ({ bone, ...keys }),
  ({ bone, ...keys }) => ({ bone, keys }),
);

const CLIP = struct({ duration: f32, tracks: list(TRACK) });

/** Reads one clip of a skinned model. */
export function readAni(bytes: Uint8Array, options?: DocumentOptions): AniDocument {
  const reader = openReader(bytes, options);
  if (!hasMagic(bytes, ANI_MAGIC)) reader.fail(PAINKILLER.BAD_MAGIC, `The file does not start with "${ANI_MAGIC}".`);
  return { ...CLIP.read(reader.seek(ANI_MAGIC.length)), ...readUnused(reader) };
}

/** Writes one clip. An unedited document gives the bytes that it was read from. */
export function writeAni(document: AniDocument, options?: DocumentOptions): Uint8Array {
  const writer = openWriter(options).ascii(ANI_MAGIC);
  CLIP.write(writer, document);
  return writer.bytes(document.unused ?? new Uint8Array()).finish();
}
