// Buffer views that meshoptimizer packed, made plain ones.
import type { GLTF as Schema } from '@gltf-transform/core';
import { isRecord } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { damaged, isSize } from './precheck.js';

export const MESHOPT_EXTENSIONS = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];

const isIndexSize = (stride: number): boolean => stride === 2 || stride === 4;
const isHalfOrWhole = (stride: number): boolean => stride === 4 || stride === 8;

// The decoder trusts its caller with these rules, and writes outside its memory where they are broken.
const MODES = new Map<unknown, (stride: number, count: number) => boolean>([
  ['ATTRIBUTES', (stride) => stride > 0 && stride <= 256 && stride % 4 === 0],
  ['TRIANGLES', (stride, count) => isIndexSize(stride) && count % 3 === 0],
  ['INDICES', isIndexSize],
]);
const FILTERS = new Map<unknown, (stride: number) => boolean>([
  ['NONE', () => true],
  ['OCTAHEDRAL', isHalfOrWhole],
  ['QUATERNION', (stride) => stride === 8],
  ['EXPONENTIAL', (stride) => stride % 4 === 0],
  ['COLOR', isHalfOrWhole],
]);

/** What either spelling of the extension says about a buffer or a view. */
export function meshoptOf({ extensions }: Schema.IProperty): Record<string, unknown> | undefined {
  return MESHOPT_EXTENSIONS.map((name) => extensions?.[name]).find(isRecord);
}

async function unpackView(
  { buffer, byteOffset = 0, byteLength, byteStride, count, mode, filter = 'NONE' }: Record<string, unknown>,
  buffers: Uint8Array[],
  field: string,
  { budget }: Context,
): Promise<Uint8Array> {
  const hasRange = isSize(buffer) && isSize(byteOffset) && isSize(byteLength);
  if (!hasRange || !(byteOffset + byteLength <= buffers[buffer]?.length)) {
    throw damaged(field, 'does not lie within a buffer');
  }
  const hasShape = isSize(byteStride) && isSize(count);
  if (!hasShape || !MODES.get(mode)?.(byteStride, count) || !FILTERS.get(filter)?.(byteStride)) {
    throw damaged(field, 'has no valid mode, filter, stride and count for meshopt');
  }
  budget.spend(count * byteStride, `The unpacked ${field}`);
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const plain = new Uint8Array(count * byteStride);
  try {
    const packed = buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
    MeshoptDecoder.decodeGltfBuffer(plain, count, byteStride, packed, mode as string, filter as string);
  } catch {
    throw damaged(field, 'has meshopt data that does not decode');
  }
  return plain;
}

/** The file's views, of which each packed one leads to a new buffer at the end of `buffers`. */
export async function unpackViews(
  { bufferViews }: Schema.IGLTF,
  buffers: Uint8Array[],
  context: Context,
): Promise<Schema.IBufferView[]> {
  const views: Schema.IBufferView[] = [];
  for (const [i, view] of (bufferViews ?? []).entries()) {
    const packing = meshoptOf(view);
    const plain = packing && (await unpackView(packing, buffers, `bufferViews[${i}]`, context));
    views.push(plain ? { ...view, buffer: buffers.push(plain) - 1, byteOffset: 0, extensions: undefined } : view);
  }
  return views;
}
