import type { Reporter } from '../../../core/diagnostics.js';
import type { Scene } from '../../../scene/types.js';
import { reversedWinding } from '../../../scene/vertices.js';
import type { Job } from '../../format.js';
import { textOf } from '../fields.js';
import { levelLookOf } from '../mesh/keywords.js';
import { placeRuns } from '../mesh/runs.js';
import { matrixExtra, type SourceMesh } from '../mesh/to-nodes.js';
import { sceneOfMeshes } from '../mesh/to-scene.js';
import type { MpkDocument, MpkMesh } from './types.js';

function toSourceMesh({ name: stored, matrix, vertices, indices, materials }: MpkMesh, report: Reporter): SourceMesh {
  const [name, triangles] = [textOf(stored), reversedWinding(indices)];
  const parts = placeRuns(materials, indices.length, name, report).map(({ run, start, end }) => ({
    triangles: triangles.subarray(start, end),
    slots: run,
  }));
  return { name, look: levelLookOf(name), vertices, parts, extras: { matrix: matrixExtra(matrix) } };
}

export function mpkToScene({ meshes }: MpkDocument, job: Job): Promise<Scene> {
  return sceneOfMeshes(
    meshes.map((mesh) => toSourceMesh(mesh, job.report)),
    job,
    ['Maps'],
  );
}
