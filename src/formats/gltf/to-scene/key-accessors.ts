// A file may have thousands of small accessors for its keys, and glTF-Transform spends far longer on each than on its
// data. Exporters list them last, so those can be read here and left out, and the others keep their numbers.
import type { Accessor, GLTF as Schema } from '@gltf-transform/core';
import { isRecord, maxOf } from '../../../core/collections.js';
import { COMPONENT_COUNTS } from '../document/precheck.js';

const FLOAT = 5126;

/** What the readers need of an accessor. */
export type AccessorData = Pick<
  Accessor,
  'getArray' | 'getComponentType' | 'getCount' | 'getElementSize' | 'getNormalized'
>;

const itemsOf = <Item>(list: Item[] | undefined): Item[] => (Array.isArray(list) ? list : []);
const valuesOf = (record: unknown): unknown[] => (isRecord(record) ? Object.values(record) : []);

/** The number after that of the last accessor which a mesh, a skin or a list of instances uses. */
function endOfGeometry({ meshes = [], skins = [], nodes = [] }: Schema.IGLTF): number {
  const primitives = meshes.flatMap((mesh) => itemsOf(mesh.primitives)).filter(isRecord);
  const batches = nodes.map(({ extensions }) => extensions?.EXT_mesh_gpu_instancing).filter(isRecord);
  const numbers = [
    ...primitives.flatMap(({ indices, attributes, targets }) => [
      indices,
      ...[attributes, ...itemsOf(targets)].flatMap(valuesOf),
    ]),
    ...skins.map((skin) => skin.inverseBindMatrices),
    ...batches.flatMap(({ attributes }) => valuesOf(attributes)),
  ];
  return maxOf(numbers, (number) => (typeof number === 'object' ? 0 : Number(number) + 1 || 0));
}

/** Undefined unless it is a plain row of floats. */
function readFloats(
  { bufferView, byteOffset = 0, componentType, count, sparse, type }: Schema.IAccessor,
  views: Schema.IBufferView[],
  buffers: Uint8Array[],
): AccessorData | undefined {
  const view = bufferView === undefined ? undefined : views[bufferView];
  if (!view || view.byteStride !== undefined || componentType !== FLOAT || sparse) return undefined;
  const width = COMPONENT_COUNTS.get(type) as number;
  const start = (view.byteOffset ?? 0) + byteOffset;
  const floats = new Float32Array(
    new Uint8Array(buffers[view.buffer].subarray(start, start + count * width * 4)).buffer,
  );
  return {
    getArray: () => floats,
    getComponentType: () => FLOAT,
    getCount: () => count,
    getElementSize: () => width,
    getNormalized: () => false,
  };
}

/** The file's last accessors, as far back as they hold plain floats that only clips can use. They must be checked first. */
export function readKeyAccessors(json: Schema.IGLTF, buffers: Uint8Array[]): AccessorData[] {
  const keys: AccessorData[] = [];
  for (const accessor of (json.accessors ?? []).slice(endOfGeometry(json)).reverse()) {
    const floats = readFloats(accessor, json.bufferViews ?? [], buffers);
    if (!floats) break;
    keys.push(floats);
  }
  return keys.reverse();
}
