import { hasMagic } from '../../core/bytes.js';
import { decodeLatin1, withoutEditorEncoding } from '../../core/text.js';
import type { Format } from '../format.js';

function isGltfJson(file: Uint8Array): boolean {
  if (!/^\s*\{/.test(decodeLatin1(withoutEditorEncoding(file.subarray(0, 256))))) return false;
  return /"asset"\s*:\s*\{/.test(new TextDecoder().decode(withoutEditorEncoding(file)));
}

export const GLTF_FORMATS: Format[] = [
  {
    id: 'glb',
    title: 'glTF binary',
    kind: 'model',
    extensions: ['.glb'],
    keepsHelpers: true,
    sniff: (bytes) => hasMagic(bytes, 'glTF'),
    load: async () => (await import('./codec.js')).glbCodec,
  },
  {
    id: 'gltf',
    title: 'glTF',
    kind: 'model',
    extensions: ['.gltf'],
    keepsHelpers: true,
    sniff: isGltfJson,
    load: async () => (await import('./codec.js')).gltfCodec,
  },
];
