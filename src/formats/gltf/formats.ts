import { hasMagic } from '../../core/binary/bytes.js';
import { decodeLatin1, withoutEditorEncoding } from '../../core/text/text.js';
import { ALL_FEATURES } from '../../scene/features.js';
import type { Format, ModelCodec } from '../format.js';
import { GLTF_OPTIONS } from './from-scene/options.js';

function isGltfJson(file: Uint8Array): boolean {
  if (!/^\s*\{/.test(decodeLatin1(withoutEditorEncoding(file.subarray(0, 256))))) return false;
  return /"asset"\s*:\s*\{/.test(decodeLatin1(withoutEditorEncoding(file)));
}

export const GLTF_FORMATS = [
  {
    id: 'glb',
    title: 'glTF binary',
    kind: 'model',
    extensions: ['.glb'],
    options: GLTF_OPTIONS,
    holds: ALL_FEATURES,
    sharesMeshes: true,
    sniff: (bytes) => hasMagic(bytes, 'glTF'),
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).glbCodec,
  },
  {
    id: 'gltf',
    title: 'glTF',
    kind: 'model',
    extensions: ['.gltf'],
    options: GLTF_OPTIONS,
    holds: ALL_FEATURES,
    sharesMeshes: true,
    sniff: isGltfJson,
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).gltfCodec,
  },
] as const satisfies Format[];
