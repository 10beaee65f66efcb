import { adapted, struct, type ValueOf, varying } from '../../../core/binary/layout.js';
import { indexList, u32, vectorList } from '../../../core/binary/layout-values.js';
import type { DocumentOptions } from '../../../core/context.js';
import {
  type Container,
  type ContentLayouts,
  type MeshBody,
  meshBodyFields,
  readContainer,
  writeContainer,
} from './container.js';
import { BOX, MATRIX } from './fields.js';
import { ONE_UV_SET, TWO_UV_SETS } from './mesh.js';

/** The static meshes of an item, or a level with its zones and portals. */
export type DatDocument = Container<DatContent>;

export type DatContent = DatWorldMesh | DatZone | DatPortal | DatAntiPortal;

export interface DatWorldMesh extends MeshBody {
  kind: 'WorldMesh';
  /** 0x40 makes it a barrier. 0x400 says that there is one UV set; the writer sets it from the vertices. */
  flags: number;
  /** The least x, y and z, then the greatest. */
  box: Float32Array;
  /** 16 floats, which are not applied. */
  matrix: Float32Array;
}

/** A cell for visibility. */
export interface DatZone {
  kind: 'Zone';
  box: Float32Array;
}

/** An opening between two zones. */
export interface DatPortal {
  kind: 'Portal';
  box: Float32Array;
  /** Four corners, or two triangles. */
  positions: Float32Array;
}

/** A convex shape that hides what is behind it. */
export interface DatAntiPortal {
  kind: 'AntiPortal';
  positions: Float32Array;
  indices: Uint16Array;
}

export const DAT_CLASSES = ['WorldMesh', 'Zone', 'Portal', 'AntiPortal'] as const;
export const MESH_FLAG = { barrier: 0x40, oneUvSet: 0x400 };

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
