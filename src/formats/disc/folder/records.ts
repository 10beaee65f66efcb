// What an extracted folder records of its disc, beside the original file table in "sys/fst.bin".

import * as v from 'valibot';
import { contentKey } from '../../../core/binary/bytes.js';
import { encodeText } from '../../../core/text/text.js';

export const SYSTEM = 'sys/';
export const FILES = 'files/';
/** The files in "sys" that a disc is built from. Its file table is made anew. */
export const SYSTEM_PARTS = ['boot.bin', 'bi2.bin', 'apploader.img', 'main.dol'];
/** It is apart from the manifest, since it is known only once every file has been streamed. */
export const HASHES_NAME = 'relicmesh-hashes.json';

export const MANIFEST = v.object({
  gameId: v.optional(v.string()),
  /** The image, as a path from the folder. */
  source: v.optional(v.string()),
  fingerprint: v.optional(v.string()),
});
export type Manifest = v.InferOutput<typeof MANIFEST>;

/** Each file's hash as it was extracted, by its path from the folder. */
export const HASHES = v.record(v.string(), v.string());

/** The hash of a file, from the `contentKey` of each piece that `piecesOf` gives. Folders store it, so it must not change. */
export const hashOfKeys = (keys: string[]): string => contentKey(encodeText(keys.join()));

export async function hashOfPieces(pieces: AsyncIterable<Uint8Array>): Promise<string> {
  const keys: string[] = [];
  for await (const piece of pieces) keys.push(contentKey(piece));
  return hashOfKeys(keys);
}
