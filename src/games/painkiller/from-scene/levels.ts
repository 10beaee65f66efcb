import { quote, type Reporter } from '../../../core/diagnostics.js';
import { fileNameOf } from '../../../core/files/paths.js';
import type { Job, WrittenFiles } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import {
  DAT_CLASSES,
  type DatContent,
  type DatDocument,
  MESH_FLAG,
  readDat,
  writeDat,
} from '../../../formats/painkiller/document/dat.js';
import { MAX_U16 } from '../../../formats/painkiller/document/fields.js';
import { type MpkMesh, writeMpk } from '../../../formats/painkiller/document/mpk.js';
import { NO_TEXTURE } from '../../../formats/painkiller/document/slots.js';
import { splitPrimitive } from '../../../scene/geometry/split.js';
import { mergePrimitives, reversedWinding } from '../../../scene/geometry/vertices.js';
import type { Scene } from '../../../scene/types.js';
import { sceneExtras } from '../extras.js';
import { warnOfStaleCache } from '../folders/collision-cache.js';
import { DAT_HOMES, layoutOf } from '../folders/layout.js';
import { levelLookOf, type Role, roleIn } from '../rules/keywords.js';
import { GameNames } from '../rules/names.js';
import { bareShape, boxOf, clockwise, isBox, keptMatrix, portalCorners, rectangleIn } from '../rules/volumes.js';
import { isInvisible } from './materials.js';
import { buildMeshes, type GameMesh, type MeshFormat, meshToBody } from './meshes.js';
import { placeMeshes, type SceneMesh, withoutEntities } from './nodes.js';
import { refuseLostObjects } from './replaced.js';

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
  const matrix = keptMatrix(extras);
  const box = boxOf(vertices.positions);
  return { name, matrix, vertices, box, indices: clockwise(triangles), materials: runs };
}

/** `formerNames` has, for each mesh, the name that its node's extras remember. */
export async function buildMpkMeshes(
  scene: Scene,
  job: Job,
): Promise<{ meshes: MpkMesh[]; formerNames: (string | undefined)[]; stored: Set<object> }> {
  const meshes = placeMeshes(scene).map(withRoleInName);
  const { pieces, stored } = await buildMeshes(scene, meshes, { format: MPK, names: new GameNames(job.report) }, job);
  const built = [...pieces.values()].flat();
  return { meshes: built.map(toMpkMesh), formerNames: built.map(({ extras }) => extras.name), stored };
}

export async function sceneToMpk(scene: Scene, job: Job): Promise<WrittenFiles> {
  const { meshes, stored } = await buildMpkMeshes(withoutEntities(scene), job);
  const bytes = writeMpk({ meshes }, job);
  await warnOfStaleCache(bytes, job);
  return [{ path: job.path, bytes, stored }];
}

const DAT: MeshFormat = {
  homes: DAT_HOMES,
  hasLightmaps: true,
  hasBlending: false,
  hasShortRuns: false,
};

interface NamedContent {
  name: string;
  content: DatContent;
}

interface DatMesh extends SceneMesh {
  role?: Role;
}

/** Keywords hide a mesh only in a level, which is what stands in Maps or has invisible meshes that are named so. */
function isLevelScene(scene: Scene, meshes: SceneMesh[], path: string): boolean {
  const { isItem } = sceneExtras(scene);
  if (typeof isItem === 'boolean') return !isItem;
  const isHelper = ({ name, primitives }: SceneMesh): boolean =>
    levelLookOf(name).hidden !== undefined && primitives.every(({ material }) => isInvisible(material));
  return layoutOf(path, DAT_HOMES).home === 'Maps' || meshes.some(isHelper);
}

/** A mesh that has flags was a WorldMesh, whatever its name says. */
function withRole(mesh: SceneMesh, isLevel: boolean): DatMesh {
  const { name, extras } = mesh;
  const role = roleIn(extras.role) ?? (isLevel && extras.flags === undefined ? roleIn(name) : undefined);
  return { ...mesh, role, isHidden: role !== undefined || (isLevel && levelLookOf(name).hidden !== undefined) };
}

const isWorldMesh = ({ role }: DatMesh): boolean => role === undefined || role === 'barrier';

function worldMesh(mesh: GameMesh, role: Role | undefined): NamedContent {
  const { name, extras, vertices, triangles } = mesh;
  const flags = ((extras.flags ?? 0) & ~MESH_FLAG.barrier) | (role === 'barrier' ? MESH_FLAG.barrier : 0);
  const body = meshToBody(mesh, clockwise(triangles), { lightmap: '', normalMap: NO_TEXTURE });
  return {
    name,
    content: { kind: 'WorldMesh', flags, box: boxOf(vertices.positions), matrix: keptMatrix(extras), ...body },
  };
}

function volumeContents({ name, role, primitives }: DatMesh, report: Reporter): DatContent[] {
  const merged = mergePrimitives(primitives);
  const shape = bareShape(merged.positions, reversedWinding(merged.indices));
  if (role === 'antyp') {
    const pieces = splitPrimitive(shape, { maxVertices: MAX_U16 });
    return pieces.map(({ positions, indices }) => ({
      kind: 'AntiPortal',
      positions,
      indices: new Uint16Array(indices),
    }));
  }
  const box = boxOf(shape.positions);
  if (role === 'zone') {
    if (!isBox(shape.positions)) report.add(PAINKILLER.SHAPE_SIMPLIFIED, `${quote(name)} is not a box along the axes.`);
    return [{ kind: 'Zone', box }];
  }
  const corners = portalCorners(shape);
  if (!corners) report.add(PAINKILLER.SHAPE_SIMPLIFIED, `${quote(name)} is not two triangles.`);
  const positions = corners ?? rectangleIn(box);
  return [{ kind: 'Portal', box: boxOf(positions), positions }];
}

/** An item lists its meshes by name, with the one class after the first; a level lists only the classes. */
function toDocument(file: string, objects: NamedContent[], isLevel: boolean): DatDocument {
  const [first, ...others] = objects.map(({ name }) => name);
  const isItem = !isLevel && objects.length > 0 && objects.every(({ content }) => content.kind === 'WorldMesh');
  const strings = isItem ? [file, first, 'WorldMesh', ...others] : [file, ...DAT_CLASSES];
  const placesOf = (index: number, { kind }: DatContent): { classIndex: number; nameIndex: number } =>
    isItem
      ? { classIndex: 2, nameIndex: index === 0 ? 1 : index + 2 }
      : { classIndex: 1 + DAT_CLASSES.indexOf(kind), nameIndex: 0 };
  return {
    strings,
    objects: objects.map((object, index) => ({ unknown: 0, ...placesOf(index, object.content), ...object })),
  };
}

export async function sceneToDat(given: Scene, job: Job): Promise<WrittenFiles> {
  const scene = withoutEntities(given);
  const { path, report } = job;
  await refuseLostObjects(readDat, job);
  const placed = placeMeshes(scene);
  const isLevel = isLevelScene(scene, placed, path);
  const meshes = placed.map((mesh) => withRole(mesh, isLevel));
  const names = new GameNames(report);
  const { pieces, stored } = await buildMeshes(scene, meshes.filter(isWorldMesh), { format: DAT, names }, job);
  const objects = meshes.flatMap(
    (mesh) =>
      pieces.get(mesh)?.map((piece) => worldMesh(piece, mesh.role)) ??
      volumeContents(mesh, report).map((content) => ({ name: names.take(mesh.name, mesh.extras), content })),
  );
  return [{ path, bytes: writeDat(toDocument(fileNameOf(path), objects, isLevel), job), stored }];
}
