import type { GLTF } from '@gltf-transform/core';

/** A glTF file's JSON, and a GLB's binary chunk. */
export interface GltfDocument {
  json: GLTF.IGLTF;
  binary?: Uint8Array;
}

export const GLB_CHUNK = { json: 0x4e4f534a, binary: 0x004e4942 };
export const NEAREST = 9728;
export const NEAREST_MIPMAP_NEAREST = 9984;

export const WRAP_MODES = { repeat: 10497, clamp: 33071, mirror: 33648 } as const;

export const INTERPOLATIONS = { linear: 'LINEAR', step: 'STEP', cubic: 'CUBICSPLINE' } as const;

/** The key under which a table above has `value`. */
export function keyOf<Key extends string>(table: Record<Key, unknown>, value: unknown): Key | undefined {
  return (Object.keys(table) as Key[]).find((key) => table[key] === value);
}
