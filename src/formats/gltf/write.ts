import { ByteWriter } from '../../core/byte-writer.js';
import { alignUp } from '../../core/bytes.js';
import { fileNameOf, withoutExtension } from '../../core/paths.js';
import { encodeText } from '../../core/text.js';
import { encodeUriPath } from '../../core/uri.js';
import type { WrittenFiles } from '../format.js';
import type { BufferBuilder } from './buffer-builder.js';
import { GLB_CHUNK, type GltfDocument } from './types.js';

/** A glTF whose binary data is still in pieces, so that it is copied only once. */
export interface PendingGltf {
  json: GltfDocument['json'];
  buffer: BufferBuilder;
}

export function writeGlb({ json, buffer }: PendingGltf): Uint8Array {
  const { byteLength } = buffer;
  const text = encodeText(JSON.stringify(byteLength > 0 ? { ...json, buffers: [{ byteLength }] } : json));
  const textSize = alignUp(text.length, 4);
  const size = 20 + textSize + (byteLength > 0 ? 8 + byteLength : 0);
  const writer = new ByteWriter('little', size).ascii('glTF').u32(2).u32(size);
  writer.u32(textSize).u32(GLB_CHUNK.json);
  writer.bytes(text).ascii(' '.repeat(textSize - text.length));
  if (byteLength > 0) buffer.writeTo(writer.u32(byteLength).u32(GLB_CHUNK.binary));
  return writer.finish();
}

/** The JSON at `path`, and beside it one .bin with the geometry and the images. */
export function writeGltf({ json, buffer }: PendingGltf, path: string): WrittenFiles {
  const { byteLength } = buffer;
  const binaryPath = `${withoutExtension(path)}.bin`;
  const buffers = byteLength > 0 ? [{ uri: encodeUriPath(fileNameOf(binaryPath)), byteLength }] : undefined;
  const files: WrittenFiles = [{ path, bytes: encodeText(`${JSON.stringify({ ...json, buffers }, null, 2)}\n`) }];
  if (!buffers) return files;
  return [
    ...files,
    { path: binaryPath, bytes: buffer.writeTo(new ByteWriter('little', byteLength)).finish(), attached: true },
  ];
}
