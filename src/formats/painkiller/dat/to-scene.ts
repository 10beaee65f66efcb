import type { Reporter } from '../../../core/diagnostics.js';
import type { Scene } from '../../../scene/types.js';
import { reversedWinding } from '../../../scene/vertices.js';
import type { Job } from '../../format.js';
import { bodyToMesh, knownObjects, soundTriangles } from '../container/to-scene.js';
import { type Look, levelLookOf, type Role, surfaceLookOf } from '../mesh/keywords.js';
import { matrixExtra, type SourceMesh } from '../mesh/to-nodes.js';
import { sceneOfMeshes } from '../mesh/to-scene.js';
import { BOX_TRIANGLES, cornersOfBox, portalTriangles } from './shapes.js';
import { DAT_HOMES, type DatContent, type DatDocument, type DatWorldMesh, MESH_FLAG } from './types.js';

const VOLUME: Look = { alphaMode: 'opaque', doubleSided: false, hidden: 'volume' };

function worldMesh(name: string, content: DatWorldMesh, isLevel: boolean, report: Reporter): SourceMesh {
  const { flags, matrix } = content;
  const mesh = bodyToMesh(content, name, 'clockwise', report);
  const role = flags & MESH_FLAG.barrier ? 'barrier' : undefined;
  const look = role ? VOLUME : isLevel ? levelLookOf(name) : surfaceLookOf(name);
  return { ...mesh, look, extras: { ...mesh.extras, role, flags, matrix: matrixExtra(matrix) } };
}

function toSourceMesh(name: string, content: DatContent, isLevel: boolean, report: Reporter): SourceMesh {
  const volume = (role: Role, positions: Float32Array, clockwise: ArrayLike<number>): SourceMesh => {
    const triangles = soundTriangles(reversedWinding(clockwise), positions, name, report);
    return { name, look: VOLUME, vertices: { positions }, parts: [{ triangles }], extras: { role } };
  };
  switch (content.kind) {
    case 'WorldMesh':
      return worldMesh(name, content, isLevel, report);
    case 'Zone':
      return volume('zone', cornersOfBox(content.box), BOX_TRIANGLES);
    case 'Portal':
      return volume('portal', content.positions, portalTriangles(content.positions.length / 3));
    case 'AntiPortal':
      return volume('antyp', content.positions, content.indices);
  }
}

export function datToScene(document: DatDocument, job: Job): Promise<Scene> {
  // A level's table of strings lists all the classes, whether it uses them or not.
  const isLevel = document.strings.includes('Zone') && document.strings.includes('AntiPortal');
  const meshes = knownObjects(document, job.report).map(({ name, content }) =>
    toSourceMesh(name, content, isLevel, job.report),
  );
  return sceneOfMeshes(meshes, job, DAT_HOMES, { isItem: !isLevel });
}
