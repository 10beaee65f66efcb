import type { Context } from '../../../core/context.js';
import { plural, quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/files/file-source.js';
import { fileNameOf, safeFileName, stemOf, withoutExtension } from '../../../core/files/paths.js';
import { identityMatrix, invert, type Mat4, multiply } from '../../../core/math/matrix.js';
import { UniqueNames } from '../../../core/text/names.js';
import type { Job, WrittenFiles } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import { type AniDocument, KEY_FLOATS, writeAni } from '../../../formats/painkiller/document/ani.js';
import { MATRIX_FLOATS } from '../../../formats/painkiller/document/fields.js';
import {
  PKMDL_CLASS,
  type PkmdlBone,
  type PkmdlDocument,
  type PkmdlMesh,
  type PkmdlModel,
  type PkmdlSkin,
  readPkmdl,
  writePkmdl,
} from '../../../formats/painkiller/document/pkmdl.js';
import { clipDuration, poseAt } from '../../../scene/animation/pose.js';
import { blendsJoints, findBindPose, worldsOf } from '../../../scene/animation/rig.js';
import { SCENE } from '../../../scene/codes.js';
import { forEachWeight, withJoints } from '../../../scene/geometry/influences.js';
import { vertexCount } from '../../../scene/geometry/vertices.js';
import { allNodes, worldMatrices } from '../../../scene/traverse.js';
import type { Clip, Influences, Scene, SceneNode } from '../../../scene/types.js';
import { GameNames } from '../rules/names.js';
import { buildMeshes, type GameMesh, type MeshFormat, meshToBody } from './meshes.js';
import { placeMeshes, type SceneMesh } from './nodes.js';
import { refuseLostObjects } from './replaced.js';
import { type Bone, buildSkeleton, matrixInPose, type Skeleton } from './skeleton.js';

const KEYS_PER_SECOND = 30;
// How the game goes from one matrix to the next is not known, so keys further apart than this are not left to it.
const LONGEST_STEP = 1 / 10;
// The share of a step by which a key may be off its place.
const STEP_TOLERANCE = 0.01;
// The keys are held as tracks, and then in a file that doubles as it grows.
const WORKING_COPIES = 4;

/** The number of equal steps from 0 on which all keys of a clip lie, if there is such a number. */
function ownStepCount({ channels }: Clip, duration: number): number | undefined {
  if (channels.some(({ interpolation, times }) => interpolation !== 'linear' && times.length > 1)) return undefined;
  const times = new Set([0]);
  for (const channel of channels) for (const time of channel.times) times.add(time);
  const steps = times.size - 1;
  const step = duration / steps;
  const isEven = [...times].sort((a, b) => a - b).every((time, key) => Math.abs(time / step - key) <= STEP_TOLERANCE);
  return isEven && step <= LONGEST_STEP * (1 + STEP_TOLERANCE) ? steps : undefined;
}

function stepCountOf(clip: Clip, duration: number, report: Reporter): number {
  const own = duration === 0 ? 0 : ownStepCount(clip, duration);
  if (own === undefined) report.add(PAINKILLER.KEYS_RESAMPLED, `${quote(clip.name)} has steps, curves or uneven keys.`);
  return own ?? Math.max(1, Math.round(duration * KEYS_PER_SECOND));
}

/** A key for every bone on every frame, as the game's own clips have. */
function clipToAni(clip: Clip, steps: number, bones: Bone[]): AniDocument {
  const duration = clipDuration(clip);
  const step = steps > 0 ? duration / steps : 1 / KEYS_PER_SECOND;
  const times = Float32Array.from({ length: steps + 1 }, (_, key) => key * step);
  const moved = new Set(clip.channels.map(({ node }) => node));
  const tracks = bones.map(({ name }) => ({
    bone: name,
    times,
    matrices: new Float32Array(times.length * MATRIX_FLOATS),
  }));
  const stills = bones.map((bone) => (bone.chain.some((node) => moved.has(node)) ? undefined : matrixInPose(bone)));
  times.forEach((time, key) => {
    const pose = poseAt(clip, time);
    for (const [index, bone] of bones.entries())
      tracks[index].matrices.set(stills[index] ?? matrixInPose(bone, pose), key * MATRIX_FLOATS);
  });
  return { duration: duration + step, tracks };
}

/** The ANI of each clip. All are counted against the limit before the first is made. */
function writeClips(clips: Clip[], bones: Bone[], context: Context): Uint8Array[] {
  const stepCounts = clips.map((clip) => {
    const steps = stepCountOf(clip, clipDuration(clip), context.report);
    context.budget.spend((steps + 1) * bones.length * KEY_FLOATS * 4 * WORKING_COPIES, `The clip ${quote(clip.name)}`);
    return steps;
  });
  return clips.map((clip, index) => writeAni(clipToAni(clip, stepCounts[index], bones), context));
}

/** One clip, for a model that is there already: the one that the file is named after, or else the first. */
export async function sceneToAni(scene: Scene, job: Job): Promise<WrittenFiles> {
  const stem = `.${stemOf(job.path).toLowerCase()}`;
  const clip = scene.clips.find(({ name }) => stem.endsWith(`.${name.toLowerCase()}`)) ?? scene.clips[0];
  if (!clip) throw new RelicmeshError(PAINKILLER.NO_CLIP, 'The model has no clip.');
  const count = scene.clips.length - 1;
  const message = `ANI holds only ${quote(clip.name)}, and not ${plural(count, 'other clip')}.`;
  job.report.add(SCENE.FEATURE_DROPPED, message, { count });
  const bones = buildSkeleton(scene, job).bones.filter(({ node }) => node);
  return [{ path: job.path, bytes: writeClips([clip], bones, job)[0] }];
}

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

/**
 * The world matrices of the pose to store. A model keeps its look at rest, unless its clips need another: the pose in
 * which blended weights were bound, and a size for the parts that have none until a clip grows them.
 */
function storedPose(scene: Scene, report: Reporter): Map<SceneNode, Mat4> {
  if (scene.clips.length === 0) return worldMatrices(scene);
  const pose = findBindPose(scene.roots, allNodes(scene).filter(blendsJoints));
  if (!pose.isAtRest) report.add(PAINKILLER.BIND_POSE_USED, `${quote(scene.name)} is stored in its bind pose.`);
  return worldsOf(pose.isAtRest ? findBindPose(scene.roots, []) : pose);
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
  const written = writeClips(clips, bones, job);
  return clips.map((clip, index) => {
    const name = names.take(safeFileName(clip.name || 'clip'));
    if (name !== clip.name)
      job.report.add(PAINKILLER.NAME_CHANGED, `The clip ${quote(clip.name)} became ${quote(name)}.`);
    return { path: `${withoutExtension(job.path)}.${name}.ani`, bytes: written[index] };
  });
}

export async function sceneToPkmdl(scene: Scene, job: Job): Promise<WrittenFiles> {
  const { path, report } = job;
  await refuseLostObjects(readPkmdl, job);
  const worlds = storedPose(scene, report);
  const skeleton = buildSkeleton(scene, job);
  const placed = placeMeshes(scene, worlds).map((mesh) => weighToBones(mesh, skeleton));
  const { pieces, stored } = await buildMeshes(scene, placed, { format: PKMDL, names: new GameNames(report) }, job);
  for (const { node } of skeleton.bones) if (node) stored.add(node);
  const bones = toPkmdlBones(skeleton.bones, worlds);
  const meshes = [...pieces.values()].flat().map(toPkmdlMesh);
  const bytes = writePkmdl(toDocument(path, { kind: PKMDL_CLASS, unknown: 1, bones, meshes }), job);
  return [{ path, bytes, stored }, ...clipFiles(scene, skeleton.bones, job)];
}
