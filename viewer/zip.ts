// Import it on use, since it brings the ZIP library with it.

import { writeZip } from 'relicmesh/toolkit';
import { blobOf } from './blob.js';

export async function zipOf(files: Iterable<[name: string, bytes: Uint8Array]>): Promise<Blob> {
  return blobOf(await writeZip(files, new Date()), 'application/zip');
}
