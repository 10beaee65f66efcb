// glTF-Transform unpacks Draco meshes itself, given the decoder.
import type { Document, GLTF as Schema } from '@gltf-transform/core';
import { isRecord } from '../../../core/collections.js';
import { damaged } from '../document/precheck.js';

export const DRACO_EXTENSION = 'KHR_draco_mesh_compression';

/** The numbers of the accessors whose data is only in Draco streams. A file may hold it in plain form too. */
export function dracoAccessorsOf({ meshes, accessors }: Schema.IGLTF): Set<number> {
  const primitives = (meshes ?? []).flatMap((mesh) => mesh.primitives);
  const numbers = primitives.flatMap((primitive) => {
    const packing = primitive?.extensions?.[DRACO_EXTENSION];
    if (!isRecord(packing) || !isRecord(packing.attributes)) return [];
    return [primitive.indices ?? -1, ...Object.keys(packing.attributes).map((name) => primitive.attributes?.[name])];
  });
  return new Set(
    numbers.filter((number) => isRecord(accessors?.[number]) && accessors[number].bufferView === undefined),
  );
}

/** Each file gets a decoder of its own, since one that has failed is unusable and none ever gives memory back. */
export async function createDracoDecoder(): Promise<object> {
  const { readWasm } = await import('#wasm');
  // @ts-expect-error The package has no types.
  const { default: create } = await import('draco3dgltf/draco_decoder_gltf_nodejs.js');
  return create({ wasmBinary: await readWasm('draco'), print: () => {}, printErr: () => {} });
}

/** A stream's attribute may be absent, or of another width than its accessor. */
export function checkUnpacked(document: Document, numbers: Set<number>): void {
  const accessors = document.getRoot().listAccessors();
  for (const number of numbers) {
    const count = accessors[number].getCount();
    if (!(Number.isInteger(count) && count > 0)) throw damaged(`accessors[${number}]`, 'does not fit its Draco data');
  }
}
