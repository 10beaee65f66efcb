/** Blitz3D's .b3d files as plain data. */
export type {
  B3dAnimation,
  B3dBone,
  B3dBrush,
  B3dBrushes,
  B3dChunk,
  B3dDocument,
  B3dKeys,
  B3dMesh,
  B3dMeshChunk,
  B3dNode,
  B3dNodeChunk,
  B3dSequence,
  B3dTexture,
  B3dTriangles,
  B3dVertices,
} from './document.js';
export { readB3d, writeB3d } from './document.js';
