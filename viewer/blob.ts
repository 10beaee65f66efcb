export function blobOf(bytes: Uint8Array, type = 'application/octet-stream'): Blob {
  // The cast rules out shared memory, which relicmesh never uses.
  return new Blob([bytes as Uint8Array<ArrayBuffer>], { type });
}
