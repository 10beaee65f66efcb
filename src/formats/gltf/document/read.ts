import { ByteReader } from '../../../core/binary/byte-reader.js';
import { hasMagic } from '../../../core/binary/bytes.js';
import { isRecord } from '../../../core/collections.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { parseJsonFile } from '../../../core/json.js';
import { GLTF } from '../codes.js';
import { GLB_CHUNK, type GltfDocument } from './types.js';

function parseJson(bytes: Uint8Array): GltfDocument['json'] {
  const json = parseJsonFile(bytes, 'The glTF');
  if (!isRecord(json) || !isRecord(json.asset) || !/^2\.\d+$/.test(String(json.asset.version))) {
    throw new RelicmeshError(GLTF.DAMAGED, 'The file does not declare glTF version 2.');
  }
  return json as unknown as GltfDocument['json'];
}

export function readGltf(bytes: Uint8Array): GltfDocument {
  if (!hasMagic(bytes, 'glTF')) return { json: parseJson(bytes) };
  const reader = new ByteReader(bytes).seek(4);
  const version = reader.u32();
  if (version !== 2) reader.fail(GLTF.DAMAGED, `The GLB is of version ${version}, not 2.`);
  const end = reader.u32();
  const chunks = new Map<number, Uint8Array>();
  while (reader.offset < end) {
    const size = reader.u32();
    const type = reader.u32();
    const data = reader.view(size);
    if (!chunks.has(type)) chunks.set(type, data);
  }
  const text = chunks.get(GLB_CHUNK.json) ?? reader.fail(GLTF.DAMAGED, 'The GLB has no JSON chunk.');
  const binary = chunks.get(GLB_CHUNK.binary);
  // Some writers pad the JSON with zeros rather than spaces.
  const json = parseJson(text.subarray(0, text.findLastIndex((byte) => byte !== 0) + 1));
  return { json, binary: binary && new Uint8Array(binary) };
}
