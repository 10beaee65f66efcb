import type { RangedFile } from 'relicmesh';

export function blobOf(bytes: Uint8Array, type = 'application/octet-stream'): Blob {
  // The cast rules out shared memory, which relicmesh never uses.
  return new Blob([bytes as Uint8Array<ArrayBuffer>], { type });
}

export function rangesOfBlob(blob: Blob): RangedFile {
  return {
    size: blob.size,
    read: async (offset, length) => new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
  };
}
