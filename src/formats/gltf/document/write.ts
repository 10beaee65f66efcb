import type { GLTF } from '@gltf-transform/core';
import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { alignUp, bytesOf, hasMagic, viewOf } from '../../../core/binary/bytes.js';
import type { OutputFile } from '../../../core/files/file-source.js';
import { encodeUriPath, fileNameOf, withoutExtension } from '../../../core/files/paths.js';
import { encodeText } from '../../../core/text/text.js';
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
    const bufferView = this.bufferViews.length - 1;
    const count = values.length / WIDTHS[type];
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

const GLB_HEAD_SIZE = 20;

const jsonFile = (json: GltfDocument['json']): Uint8Array => encodeText(`${JSON.stringify(json, null, 2)}\n`);

/** The header and the JSON chunk of a GLB in which `restSize` bytes follow them. */
function startGlb(json: GltfDocument['json'], restSize: number): ByteWriter {
  const text = encodeText(JSON.stringify(json));
  const textSize = alignUp(text.length, 4);
  const size = GLB_HEAD_SIZE + textSize + restSize;
  const writer = new ByteWriter('little', size).ascii('glTF').u32(2).u32(size);
  writer.u32(textSize).u32(GLB_CHUNK.json);
  return writer.bytes(text).ascii(' '.repeat(textSize - text.length));
}

export function writeGlb({ json, buffer }: PendingGltf): Uint8Array {
  const { byteLength } = buffer;
  if (byteLength === 0) return startGlb(json, 0).finish();
  const writer = startGlb({ ...json, buffers: [{ byteLength }] }, 8 + byteLength);
  return buffer.writeTo(writer.u32(byteLength).u32(GLB_CHUNK.binary)).finish();
}

/** A GLB or glTF that was written here, with other JSON. */
export function withJson(file: Uint8Array, json: GltfDocument['json']): Uint8Array {
  if (!hasMagic(file, 'glTF')) return jsonFile(json);
  const rest = file.subarray(GLB_HEAD_SIZE + viewOf(file).getUint32(12, true));
  return startGlb(json, rest.length).bytes(rest).finish();
}

/** The JSON at `path`, and beside it one .bin with the geometry and the images. */
export function writeGltf({ json, buffer }: PendingGltf, path: string): [OutputFile, ...OutputFile[]] {
  const { byteLength } = buffer;
  const binaryPath = `${withoutExtension(path)}.bin`;
  const buffers = byteLength > 0 ? [{ uri: encodeUriPath(fileNameOf(binaryPath)), byteLength }] : undefined;
  const files: [OutputFile, ...OutputFile[]] = [{ path, bytes: jsonFile({ ...json, buffers }) }];
  if (!buffers) return files;
  return [
    ...files,
    { path: binaryPath, bytes: buffer.writeTo(new ByteWriter('little', byteLength)).finish(), attached: true },
  ];
}
