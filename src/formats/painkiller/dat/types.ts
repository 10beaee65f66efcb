import type { Container, MeshBody } from '../container/types.js';
import type { Home } from '../game/layout.js';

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
export const DAT_HOMES: Home[] = ['Items', 'Maps'];
