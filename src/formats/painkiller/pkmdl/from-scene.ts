import type { Reporter } from '../../../core/diagnostics.js';
import { quote } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/file-source.js';
import { identityMatrix, invert, type Mat4, multiply } from '../../../core/matrix.js';
import { UniqueNames } from '../../../core/names.js';
import { fileNameOf, safeFileName, stemOf, withoutExtension } from '../../../core/paths.js';
import { forEachWeight, withJoints } from '../../../scene/influences.js';
import { findBindPose } from '../../../scene/rig.js';
import { allNodes, worldMatrices } from '../../../scene/traverse.js';
import type { Influences, Scene, SceneNode } from '../../../scene/types.js';
import { vertexCount } from '../../../scene/vertices.js';
import type { Job, WrittenFiles } from '../../format.js';
import { clipToAni } from '../ani/from-scene.js';
import { writeAni } from '../ani/read.js';
import { PAINKILLER } from '../codes.js';
import { meshToBody } from '../container/from-scene.js';
import { placeMeshes, type SceneMesh } from '../mesh/from-nodes.js';
import { buildMeshes, type GameMesh, type MeshFormat } from '../mesh/from-scene.js';
import { GameNames } from '../names.js';
import { writePkmdl } from './read.js';
import { type Bone, buildSkeleton, matrixInPose, type Skeleton } from './skeleton.js';
import {
  PKMDL_CLASS,
  type PkmdlBone,
  type PkmdlDocument,
  type PkmdlMesh,
  type PkmdlModel,
  type PkmdlSkin,
} from './types.js';

const PKMDL: MeshFormat = {
  homes: ['Models'],
  hasLightmaps: false,
  hasBlending: false,
  hasShortRuns: false,
};

/** With weights that name the skeleton's bones. A mesh without a skin goes wholly with the bone that it hangs on. */
function weighToBones(mesh: SceneMesh, { boneOf }: Skeleton): SceneMesh {
  const { node } = mesh;
  const bones = (node.skin?.joints ?? [node]).map((joint) => boneOf.get(joint) as number);
  const primitives = mesh.primitives.map((primitive) => {
    const influences = withJoints(node.skin && primitive.influences, vertexCount(primitive), (joint) => bones[joint]);
    return { ...primitive, influences };
  });
  return { ...mesh, primitives };
}

function toSkin(influences: Influences): PkmdlSkin {
  const counts = new Uint32Array(influences.weights.length / influences.width);
  forEachWeight(influences, (vertex) => counts[vertex]++);
  const isUsed = (_: number, at: number): boolean => influences.weights[at] !== 0;
  return { counts, bones: influences.joints.filter(isUsed), weights: influences.weights.filter(isUsed) };
}

function toPkmdlMesh(mesh: GameMesh): PkmdlMesh {
  const body = meshToBody(mesh, new Uint16Array(mesh.triangles), { lightmap: null, normalMap: null });
  return { name: mesh.name, ...body, skin: toSkin(mesh.influences as Influences) };
}

function toPkmdlBones(bones: Bone[], worlds: Map<SceneNode, Mat4>): PkmdlBone[] {
  const parentWorlds = new Map<Bone, Mat4>();
  return bones.map((bone) => {
    const parentWorld = parentWorlds.get(bone) ?? identityMatrix();
    const world = (bone.node && worlds.get(bone.node)) ?? parentWorld;
    for (const child of bone.children) parentWorlds.set(child, world);
    const undo = invert(parentWorld);
    const matrix = new Float32Array(undo ? multiply(undo, world) : matrixInPose(bone));
    return { name: bone.name, matrix, childCount: bone.children.length };
  });
}

/** The world matrices of the pose to store. A model without clips keeps its look at rest; one with clips is stored as it was bound. */
function storedPose(scene: Scene, report: Reporter): Map<SceneNode, Mat4> {
  const skinned = scene.clips.length > 0 ? allNodes(scene).filter(({ mesh, skin }) => mesh && skin) : [];
  const { nodes, isAtRest } = findBindPose(scene.roots, skinned);
  if (isAtRest) return worldMatrices(scene);
  report.add(PAINKILLER.BIND_POSE_USED, `${quote(scene.name)} is stored in its bind pose.`);
  return new Map([...nodes].map(([node, { world }]) => [node, world]));
}

function toDocument(path: string, content: PkmdlModel): PkmdlDocument {
  const name = stemOf(path);
  return {
    strings: [fileNameOf(path), name, PKMDL_CLASS],
    objects: [{ unknown: 0, classIndex: 2, nameIndex: 1, name, content }],
  };
}

function clipFiles({ clips }: Scene, bones: Bone[], job: Job): OutputFile[] {
  const names = new UniqueNames();
  return clips.map((clip) => {
    const name = names.take(safeFileName(clip.name || 'clip'));
    if (name !== clip.name)
      job.report.add(PAINKILLER.NAME_CHANGED, `The clip ${quote(clip.name)} became ${quote(name)}.`);
    return { path: `${withoutExtension(job.path)}.${name}.ani`, bytes: writeAni(clipToAni(clip, bones, job), job) };
  });
}

export async function sceneToPkmdl(scene: Scene, job: Job): Promise<WrittenFiles> {
  const { path, report } = job;
  const worlds = storedPose(scene, report);
  const skeleton = buildSkeleton(scene, job);
  const placed = placeMeshes(scene, worlds).map((mesh) => weighToBones(mesh, skeleton));
  const { pieces, textures, stored } = await buildMeshes(
    scene,
    placed,
    { format: PKMDL, names: new GameNames(report) },
    job,
  );
  const [bones, meshes] = [toPkmdlBones(skeleton.bones, worlds), [...pieces.values()].flat().map(toPkmdlMesh)];
  const bytes = writePkmdl(toDocument(path, { kind: PKMDL_CLASS, unknown: 1, bones, meshes }), job);
  return [{ path, bytes, stored }, ...clipFiles(scene, skeleton.bones, job), ...textures];
}
