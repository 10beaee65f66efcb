import type { DocumentOptions } from '../../../core/context.js';
import type { ValueOf } from '../../../core/layout.js';
import { adapted, struct, varying } from '../../../core/layout.js';
import { indexList, u32, vectorList } from '../../../core/layout-values.js';
import type { ContentLayouts } from '../container/read.js';
import { meshBodyFields, readContainer, writeContainer } from '../container/read.js';
import { BOX, MATRIX } from '../fields.js';
import { ONE_UV_SET, TWO_UV_SETS } from '../mesh/vertices.js';
import type { DatContent, DatDocument } from './types.js';
import { MESH_FLAG } from './types.js';

const WORLD_MESH = struct({
  flags: u32,
  box: BOX,
  matrix: MATRIX,
  ...meshBodyFields(varying(({ flags }: { flags: number }) => (flags & MESH_FLAG.oneUvSet ? ONE_UV_SET : TWO_UV_SETS))),
});

function withUvFlag(mesh: ValueOf<typeof WORLD_MESH>): ValueOf<typeof WORLD_MESH> {
  const isFlagged = (mesh.flags & MESH_FLAG.oneUvSet) !== 0;
  return isFlagged === !mesh.vertices?.lightmapUvs ? mesh : { ...mesh, flags: (mesh.flags ^ MESH_FLAG.oneUvSet) >>> 0 };
}

const CLASSES: ContentLayouts<DatContent> = {
  WorldMesh: adapted(WORLD_MESH, (mesh) => mesh, withUvFlag),
  Zone: struct({ box: BOX }),
  Portal: struct({ box: BOX, positions: vectorList(3) }),
  AntiPortal: struct({ positions: vectorList(3), indices: indexList }),
};

/** Reads the static meshes of an item or a level. */
export function readDat(bytes: Uint8Array, options?: DocumentOptions): DatDocument {
  return readContainer(bytes, CLASSES, options);
}

/** Writes static meshes. An unedited document gives the bytes that it was read from. */
export function writeDat(document: DatDocument, options?: DocumentOptions): Uint8Array {
  return writeContainer(document, CLASSES, options);
}
