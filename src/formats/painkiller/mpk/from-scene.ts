import { areEqual } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { describePath, listFolder } from '../../../core/file-source.js';
import { fileNameOf, folderOf } from '../../../core/paths.js';
import type { Scene } from '../../../scene/types.js';
import type { Job, WrittenFiles } from '../../format.js';
import { PAINKILLER } from '../codes.js';
import { spellFolder } from '../game/layout.js';
import { placeMeshes, type SceneMesh } from '../mesh/from-nodes.js';
import { buildMeshes, type GameMesh, type MeshFormat } from '../mesh/from-scene.js';
import { levelLookOf, roleIn } from '../mesh/keywords.js';
import { boxOf, clockwise, keptMatrix } from '../mesh/stored-geometry.js';
import { GameNames } from '../names.js';
import { writeMpk } from './read.js';
import type { MpkMesh } from './types.js';

const MPK: MeshFormat = {
  homes: ['Maps'],
  hasLightmaps: true,
  hasBlending: true,
  hasShortRuns: true,
};

/** A DAT has classes and flags for what an MPK can say only in a name. */
function withRoleInName(mesh: SceneMesh): SceneMesh {
  const role = roleIn(mesh.extras.role);
  const name = role && !levelLookOf(mesh.name).hidden ? `${mesh.name}_${role}` : mesh.name;
  return { ...mesh, name, isHidden: levelLookOf(name).hidden !== undefined };
}

function toMpkMesh({ name, extras, vertices, triangles, runs }: GameMesh): MpkMesh {
  const [matrix, box] = [keptMatrix(extras), boxOf(vertices.positions)];
  return { name, matrix, vertices, box, indices: clockwise(triangles), materials: runs };
}

/** The game keys its cache by a mesh's name and vertex count, so it does not notice that the mesh has moved. */
async function warnOfStaleCache(bytes: Uint8Array, { files, path, report }: Job): Promise<void> {
  const [cache] = await spellFolder(files, folderOf(path), `MOPPCode/${fileNameOf(path)}`);
  if ((await listFolder(files, cache)).length === 0) return;
  const before = await files.read(path);
  if (before && areEqual(before, bytes)) return;
  report.add(PAINKILLER.COLLISION_CACHE_STALE, `${quote(describePath(files, cache))} is out of date.`);
}

export async function sceneToMpk(scene: Scene, job: Job): Promise<WrittenFiles> {
  const meshes = placeMeshes(scene).map(withRoleInName);
  const { pieces, textures, stored } = await buildMeshes(
    scene,
    meshes,
    { format: MPK, names: new GameNames(job.report) },
    job,
  );
  const bytes = writeMpk({ meshes: [...pieces.values()].flat().map(toMpkMesh) }, job);
  await warnOfStaleCache(bytes, job);
  return [{ path: job.path, bytes, stored }, ...textures];
}
