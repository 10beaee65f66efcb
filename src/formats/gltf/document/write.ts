import type { GLTF } from '@gltf-transform/core';
import { ByteWriter } from '../../../core/byte-writer.js';
import { alignUp, bytesOf } from '../../../core/bytes.js';
import type { OutputFile } from '../../../core/file-source.js';
import { encodeUriPath, fileNameOf, withoutExtension } from '../../../core/paths.js';
import { encodeText } from '../../../core/text.js';
import { GLB_CHUNK, type GltfDocument } from './types.js';

type AccessorValues = Float32Array | Uint32Array | Uint16Array | Uint8Array;

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
const TARGETS = { vertices: 34962, indices: 34963, matrices: undefined, keys: undefined };

function componentTypeOf(values: AccessorValues): GLTF.AccessorComponentType {
  if (values instanceof Float32Array) return 5126;
  return values instanceof Uint32Array ? 5125 : values instanceof Uint16Array ? 5123 : 5121;
}

/** Lays arrays out in one buffer, and describes them as buffer views and accessors. */
export class BufferBuilder {
  readonly bufferViews: GLTF.IBufferView[] = [];
  readonly accessors: GLTF.IAccessor[] = [];
  byteLength = 0;
  readonly #parts: ArrayBufferView[] = [];
  /** The last view, while more keys can join it: thousands of small views would swell the JSON. */
  #sharedView: GLTF.IBufferView | undefined;

  addView(part: ArrayBufferView, target?: number): number {
    this.#sharedView = undefined;
    this.bufferViews.push({ buffer: 0, byteOffset: this.byteLength, byteLength: part.byteLength, target });
    this.#append(part);
    return this.bufferViews.length - 1;
  }

  addAccessor(
    values: AccessorValues,
    type: keyof typeof WIDTHS,
    use: keyof typeof TARGETS,
    bounds?: { min: number[]; max: number[] },
  ): number {
    const shared = use === 'keys' ? this.#sharedView : undefined;
    const byteOffset = shared?.byteLength;
    if (shared) {
      shared.byteLength += values.byteLength;
      this.#append(values);
    } else {
      this.addView(values, TARGETS[use]);
      if (use === 'keys') this.#sharedView = this.bufferViews.at(-1);
    }
    const [bufferView, count] = [this.bufferViews.length - 1, values.length / WIDTHS[type]];
    return (
      this.accessors.push({ bufferView, byteOffset, componentType: componentTypeOf(values), count, type, ...bounds }) -
      1
    );
  }

  writeTo(writer: ByteWriter): ByteWriter {
    for (const part of this.#parts) writer.bytes(bytesOf(part)).align(4);
    return writer;
  }

  #append(part: ArrayBufferView): void {
    this.#parts.push(part);
    this.byteLength += alignUp(part.byteLength, 4);
  }
}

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
export function writeGltf({ json, buffer }: PendingGltf, path: string): [OutputFile, ...OutputFile[]] {
  const { byteLength } = buffer;
  const binaryPath = `${withoutExtension(path)}.bin`;
  const buffers = byteLength > 0 ? [{ uri: encodeUriPath(fileNameOf(binaryPath)), byteLength }] : undefined;
  const files: [OutputFile, ...OutputFile[]] = [
    { path, bytes: encodeText(`${JSON.stringify({ ...json, buffers }, null, 2)}\n`) },
  ];
  if (!buffers) return files;
  return [
    ...files,
    { path: binaryPath, bytes: buffer.writeTo(new ByteWriter('little', byteLength)).finish(), attached: true },
  ];
}
