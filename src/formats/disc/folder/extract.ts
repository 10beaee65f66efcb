// From a disc to the folder that Dolphin boots.

import { contentKey } from '../../../core/binary/bytes.js';
import { quote } from '../../../core/diagnostics.js';
import { type OutputFile, streamedFile } from '../../../core/files/file-source.js';
import { fileNameOf, relativePath } from '../../../core/files/paths.js';
import { piecesOf, type RangedFile } from '../../../core/files/ranges.js';
import { encodeText } from '../../../core/text/text.js';
import type { Job } from '../../format.js';
import { manifestFile } from '../../manifest.js';
import { type Disc, fingerprintOf, systemFilesOf } from '../document/disc.js';
import { FILES, HASHES_NAME, hashOfKeys, hashOfPieces, type Manifest, SYSTEM } from './records.js';

/** `folder` is where the files will be written. */
export async function extractDisc(disc: Disc, job: Job, folder: string): Promise<OutputFile[]> {
  const parts = new Map<string, RangedFile>();
  for (const [name, file] of await systemFilesOf(disc)) parts.set(SYSTEM + name, file);
  for (const [path, file] of disc.files) parts.set(FILES + path, file);
  const hashes = new Map<string, string>();

  async function* streamPart(path: string, file: RangedFile): AsyncGenerator<Uint8Array> {
    const keys: string[] = [];
    for await (const piece of piecesOf(file, quote(path))) {
      keys.push(contentKey(piece));
      yield piece;
    }
    hashes.set(path, hashOfKeys(keys));
  }

  // It comes last, so the disc is decoded only once.
  async function* streamHashes(): AsyncGenerator<Uint8Array> {
    const all: [string, string][] = [];
    for (const [path, file] of parts)
      all.push([path, hashes.get(path) ?? (await hashOfPieces(piecesOf(file, quote(path))))]);
    yield encodeText(`${JSON.stringify(Object.fromEntries(all), null, 2)}\n`);
  }

  const manifest: Manifest = {
    gameId: disc.boot.id,
    source: relativePath(folder, job.path) ?? fileNameOf(job.path),
    fingerprint: await fingerprintOf(disc),
  };
  return [
    manifestFile('iso', manifest),
    ...[...parts].map(([path, file]) => streamedFile(path, () => streamPart(path, file))),
    streamedFile(HASHES_NAME, streamHashes),
  ];
}
