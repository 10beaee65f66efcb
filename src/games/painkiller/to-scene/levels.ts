import type { Reporter } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import type { Job } from '../../../formats/format.js';
import {
  type DatContent,
  type DatDocument,
  type DatWorldMesh,
  MESH_FLAG,
} from '../../../formats/painkiller/document/dat.js';
import { MAX_U16, textOf } from '../../../formats/painkiller/document/fields.js';
import { placeRuns } from '../../../formats/painkiller/document/mesh.js';
import type { MpkDocument, MpkMesh } from '../../../formats/painkiller/document/mpk.js';
import { createScene } from '../../../scene/create.js';
import { reversedWinding } from '../../../scene/geometry/vertices.js';
import type { Extras, Scene } from '../../../scene/types.js';
import { DAT_HOMES, type Home, layoutOf } from '../folders/layout.js';
import { findLevel } from '../folders/level-file.js';
import { withGameArchives } from '../folders/neighbours.js';
import { type LevelJob, TextureSearch } from '../folders/texture-search.js';
import { type Look, levelLookOf, type Role, surfaceLookOf } from '../rules/keywords.js';
import { BOX_TRIANGLES, cornersOfBox, portalTriangles } from '../rules/volumes.js';
import { SlotMaterials } from './materials.js';
import { bodyToMesh, knownObjects, matrixExtra, meshesToNodes, type SourceMesh, soundTriangles } from './meshes.js';

const OVERBRIGHT_FACTOR = 2;

/** The scene of a file's meshes, with the textures and level settings that the game would find for it. */
export async function sceneOfMeshes(
  meshes: SourceMesh[],
  job: LevelJob,
  homes: Home[],
  own: Extras = {},
): Promise<Scene> {
  const layout = layoutOf(job.path, homes);
  const { data, home } = layout;
  const found =
    home === 'Maps' && !job.level
      ? await findLevel(await withGameArchives(job, data, 'Levels'), data, job.path)
      : undefined;
  const textures = await TextureSearch.open(job, layout);
  // The editor's tutorial recommends it, so a map without its level file is taken to be lit for it.
  const isOverbright = job.level?.overbright ?? found?.overbright ?? true;
  const maker = new SlotMaterials(textures, job.report, isOverbright ? OVERBRIGHT_FACTOR : 1);
  return createScene(stemOf(job.path), {
    roots: await meshesToNodes(meshes, maker, job.report),
    extras: { painkiller: { ...own, level: found?.level, scale: found?.scale, overbright: found?.overbright } },
  });
}

function sourceOfMpkMesh(
  { name: stored, matrix, vertices, indices, materials }: MpkMesh,
  report: Reporter,
): SourceMesh {
  const name = textOf(stored);
  const triangles = reversedWinding(indices);
  const parts = placeRuns(materials, indices.length, name, report).map(({ run, start, end }) => ({
    triangles: triangles.subarray(start, end),
    slots: run,
  }));
  const extras = { matrix: matrixExtra(matrix), isLong: indices.length > MAX_U16 || undefined };
  return { name, look: levelLookOf(name), vertices, parts, extras };
}

export function mpkToScene({ meshes }: MpkDocument, job: Job): Promise<Scene> {
  return sceneOfMeshes(
    meshes.map((mesh) => sourceOfMpkMesh(mesh, job.report)),
    job,
    ['Maps'],
  );
}

const VOLUME: Look = { alphaMode: 'opaque', doubleSided: false, hidden: 'volume' };

function worldMesh(name: string, content: DatWorldMesh, isLevel: boolean, report: Reporter): SourceMesh {
  const { flags, matrix } = content;
  const mesh = bodyToMesh(content, name, 'clockwise', report);
  const role = flags & MESH_FLAG.barrier ? 'barrier' : undefined;
  const look = role ? VOLUME : isLevel ? levelLookOf(name) : surfaceLookOf(name);
  return { ...mesh, look, extras: { ...mesh.extras, role, flags, matrix: matrixExtra(matrix) } };
}

function sourceOfDatObject(name: string, content: DatContent, isLevel: boolean, report: Reporter): SourceMesh {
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
    sourceOfDatObject(name, content, isLevel, job.report),
  );
  return sceneOfMeshes(meshes, job, DAT_HOMES, { isItem: !isLevel });
}
