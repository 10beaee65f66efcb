import type { StoredName } from '../fields.js';
import type { GameMesh } from '../mesh/from-scene.js';
import { meshWideTextures } from '../mesh/slots.js';
import type { MeshBody } from './types.js';

/** How a format's exporters say that there is no such image. */
export type BlankNames = Record<'lightmap' | 'normalMap', StoredName>;

export function meshToBody({ vertices, runs, extras }: GameMesh, indices: Uint16Array, blank: BlankNames): MeshBody {
  return {
    unknownName: extras.unknownName ?? null,
    lightmap: meshWideTextures(runs).lightmap || blank.lightmap,
    normalMap: extras.normalMap ?? blank.normalMap,
    materials: runs.map(({ color, firstIndex, triangleCount }) => ({ texture: color.name, firstIndex, triangleCount })),
    indices,
    strip: new Uint16Array(),
    vertices,
    tangents: new Float32Array(),
  };
}
