// glTF-Transform trusts its input. These are the faults on which it would hang, allocate wildly or read stray bytes.
import type { GLTF as Schema } from '@gltf-transform/core';
import { isRecord } from '../../../core/collections.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { checkDepth, checkSize, type Limits } from '../../../core/limits.js';
import { GLTF } from '../codes.js';

const COMPONENT_SIZES = new Map<unknown, number>([
  [5120, 1],
  [5121, 1],
  [5122, 2],
  [5123, 2],
  [5125, 4],
  [5126, 4],
]);
export const COMPONENT_COUNTS: ReadonlyMap<unknown, number> = new Map(
  Object.entries({ SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 }),
);
const LISTS = [
  'accessors',
  'animations',
  'buffers',
  'bufferViews',
  'cameras',
  'images',
  'materials',
  'meshes',
  'nodes',
  'samplers',
  'scenes',
  'skins',
  'textures',
] as const;
// An accessor without a buffer view is all zeros, and costs the file nothing.
const MOST_IMPLIED_BYTES = 2 ** 26;
// Draco packs a regular mesh some hundred times, so its accessors may claim this much more.
const DRACO_RATIO = 16;

export function damaged(field: string, problem: string): RelicmeshError {
  return new RelicmeshError(GLTF.DAMAGED, `${field} ${problem}.`, { field });
}

export const isSize = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

export function checkLists(json: Schema.IGLTF): void {
  for (const name of LISTS) {
    const list: unknown = json[name] ?? [];
    if (!Array.isArray(list) || !list.every(isRecord)) throw damaged(name, 'is not a list of objects');
  }
  for (const name of ['extensionsUsed', 'extensionsRequired'] as const) {
    const list: unknown = json[name] ?? [];
    if (!Array.isArray(list) || !list.every((item) => typeof item === 'string'))
      throw damaged(name, 'is not a list of names');
  }
}

function checkRange(
  json: Schema.IGLTF,
  field: string,
  source: Partial<Schema.IAccessor> | undefined,
  count: number,
  size: number,
): void {
  const view = isSize(source?.bufferView) ? json.bufferViews?.[source.bufferView] : undefined;
  const offset = source?.byteOffset ?? 0;
  const stride = view?.byteStride ?? size;
  const fits =
    view &&
    isSize(offset) &&
    isSize(stride) &&
    stride >= size &&
    offset + (count - 1) * stride + size <= view.byteLength;
  if (!fits) throw damaged(field, 'does not lie within a buffer view');
}

/** `packed` are the accessors whose data a decoder will supply. */
export function checkAccessors(json: Schema.IGLTF, buffers: Uint8Array[], packed: Set<number>, limits: Limits): void {
  json.bufferViews?.forEach(({ buffer, byteOffset = 0, byteLength }, i) => {
    const fits = [buffer, byteOffset, byteLength].every(isSize) && byteOffset + byteLength <= buffers[buffer]?.length;
    if (!fits) throw damaged(`bufferViews[${i}]`, 'does not lie within a buffer');
  });
  let stored = 0;
  let implied = 0;
  json.accessors?.forEach((accessor, i) => {
    const { count, sparse } = accessor;
    const field = `accessors[${i}]`;
    const size = (COMPONENT_SIZES.get(accessor.componentType) ?? 0) * (COMPONENT_COUNTS.get(accessor.type) ?? 0);
    if (size === 0 || !isSize(count)) throw damaged(field, 'has no valid type and count');
    if (accessor.bufferView !== undefined) checkRange(json, field, accessor, count, size);
    else implied += (count * size) / (packed.has(i) ? DRACO_RATIO : 1);
    stored += count * size;
    if (!sparse) return;
    const indexSize = COMPONENT_SIZES.get(sparse.indices?.componentType);
    if (!indexSize || !isSize(sparse.count) || sparse.count > count)
      throw damaged(`${field}.sparse`, 'has no valid type and count');
    checkRange(json, `${field}.sparse.indices`, sparse.indices, sparse.count, indexSize);
    checkRange(json, `${field}.sparse.values`, sparse.values, sparse.count, size);
  });
  checkSize(stored, "The accessors' data", limits);
  const available = buffers.reduce((sum, buffer) => sum + buffer.length, 0);
  if (implied > Math.max(MOST_IMPLIED_BYTES, available * 64))
    throw damaged('accessors', 'claim far more data than the file holds');
}

/** The nodes must form trees. */
export function checkNodes({ nodes = [] }: Schema.IGLTF, limits: Limits): void {
  const children = new Set<number>();
  nodes.forEach((node, i) => {
    const list: unknown = node.children ?? [];
    if (!Array.isArray(list)) throw damaged(`nodes[${i}].children`, 'is not a list');
    for (const child of list) {
      if (!isSize(child) || child >= nodes.length || children.has(child))
        throw damaged(`nodes[${i}].children`, 'names a node that is missing or has a parent');
      children.add(child);
    }
  });
  let level = [...nodes.keys()].filter((i) => !children.has(i));
  let reached = 0;
  for (let depth = 1; level.length > 0; depth++) {
    // A sheared frame takes two nodes, and a skeleton may be given a root.
    checkDepth((depth - 2) / 2, limits);
    reached += level.length;
    level = level.flatMap((i) => nodes[i].children ?? []);
  }
  if (reached < nodes.length) throw damaged('nodes', 'form a circle');
}
