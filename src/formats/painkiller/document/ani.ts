import { hasMagic } from '../../../core/binary/bytes.js';
import { adapted, list, struct } from '../../../core/binary/layout.js';
import { columns, countedText, f32 } from '../../../core/binary/layout-values.js';
import type { DocumentOptions } from '../../../core/context.js';
import { PAINKILLER } from '../codes.js';
import { MATRIX_FLOATS, openReader, openWriter, readUnused } from './fields.js';

/** One clip of a skinned model. */
export interface AniDocument {
  /** In seconds, and one frame longer than the span of the keys. */
  duration: number;
  tracks: AniTrack[];
  /** Bytes after the last track. */
  unused?: Uint8Array;
}

export interface AniTrack {
  /** The name of the bone that it moves. */
  bone: string;
  /** In seconds. The clip starts at the first key of its first track, which need not be at 0. */
  times: Float32Array;
  /** 16 floats a key, which replace the bone's matrix. */
  matrices: Float32Array;
}

const ANI_MAGIC = 'skel';
/** A time and a matrix. */
export const KEY_FLOATS = 17;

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
