import { decodeUriPath, foldPath } from '../../../core/files/paths.js';
import { parseJsonFile } from '../../../core/json.js';
import type { GltfDocument } from './types.js';

/** Whether a .gltf file has a buffer in a file of this name. One that cannot be read has none. */
export function hasBuffer(gltf: Uint8Array, name: string): boolean {
  try {
    const { buffers = [] } = parseJsonFile(gltf, 'The glTF') as GltfDocument['json'];
    return buffers.some(({ uri = '' }) => foldPath(decodeUriPath(uri)) === foldPath(name));
  } catch {
    return false;
  }
}
