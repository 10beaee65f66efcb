import type { Context } from '../../../core/context.js';
import { quote } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { checkDepth } from '../../../core/limits.js';
import { hasShear } from '../../../core/math/decompose.js';
import { inverseOf, type Mat4, matrixAt, multiply } from '../../../core/math/matrix.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import { type AniDocument, readAni } from '../../../formats/painkiller/document/ani.js';
import { textOf } from '../../../formats/painkiller/document/fields.js';
import {
  type PkmdlBone,
  type PkmdlDocument,
  type PkmdlMesh,
  readPkmdl,
} from '../../../formats/painkiller/document/pkmdl.js';
import { createFrameNodes, type FrameNodes } from '../../../scene/animation/shear.js';
import { createScene } from '../../../scene/create.js';
import { buildInfluences } from '../../../scene/geometry/influences.js';
import type { Influences, Scene, SceneNode, Skin } from '../../../scene/types.js';
import { clipNameOf, findClipFiles, findModelFile, readNeighbour } from '../folders/neighbours.js';
import { surfaceLookOf } from '../rules/keywords.js';
import { nameExtras } from '../rules/names.js';
import { bindClips, bonesWithShearedKeys, type ClipKeys, keysOf } from './clips.js';
import { sceneOfMeshes } from './levels.js';
import { bodyToMesh, knownObjects, type SourceMesh } from './meshes.js';

interface Rig {
  roots: SceneNode[];
  frames: FrameNodes[];
  skin: Skin;
}

interface OpenBone {
  node: SceneNode;
  world: Mat4;
  childrenOwed: number;
}

function buildRig(model: string, bones: PkmdlBone[], sheared: Set<string>, { limits }: Context): Rig {
  const rig: Rig = { roots: [], frames: [], skin: { name: model, joints: [], inverseBindMatrices: [] } };
  const names = bones.map(({ name }) => textOf(name));
  const restorers = nameExtras(names);
  const ancestors: OpenBone[] = [];
  bones.forEach(({ matrix, childCount }, index) => {
    while (ancestors.at(-1)?.childrenOwed === 0) ancestors.pop();
    const parent = ancestors.at(-1);
    const local = matrixAt(matrix);
    const frame = createFrameNodes(names[index], local, hasShear(local) || sheared.has(names[index]));
    if (restorers[index].name !== undefined) frame.outer.extras = { painkiller: restorers[index] };
    (parent?.node.children ?? rig.roots).push(frame.outer);
    if (parent) parent.childrenOwed--;
    const world = parent ? multiply(parent.world, local) : local;
    checkDepth(ancestors.push({ node: frame.inner, world, childrenOwed: childCount }), limits);
    rig.frames.push(frame);
    rig.skin.joints.push(frame.inner);
    rig.skin.inverseBindMatrices.push(inverseOf(world));
  });
  return rig;
}

function influencesOf({ name, vertices, skin }: PkmdlMesh, boneCount: number, { limits, report }: Context): Influences {
  const { counts, bones, weights } = skin;
  const vertexCount = vertices.positions.length / 3;
  const mesh = quote(textOf(name));

  if (counts.length !== vertexCount || bones.some((bone) => bone >= boneCount)) {
    report.add(PAINKILLER.WEIGHTS_MISFIT, `The weights of ${mesh} do not fit its vertices and bones.`);
  }
  return buildInfluences(
    vertexCount,
    (add) => {
      for (let vertex = 0, at = 0; vertex < Math.min(vertexCount, counts.length); vertex++) {
        for (const end = at + counts[vertex]; at < end; at++)
          if (bones[at] < boneCount) add(vertex, bones[at], weights[at]);
      }
    },
    limits,
  );
}

function toSourceMesh(mesh: PkmdlMesh, skin: Skin, context: Context): SourceMesh {
  const name = textOf(mesh.name);
  const boneCount = skin.joints.length;
  return {
    ...bodyToMesh(mesh, name, 'counter-clockwise', context.report),
    look: surfaceLookOf(name),
    ...(boneCount > 0 && { skin, influences: influencesOf(mesh, boneCount, context) }),
  };
}

export async function modelToScene(document: PkmdlDocument, clips: ClipKeys[], job: Job): Promise<Scene> {
  const sheared = bonesWithShearedKeys(clips);
  const models = knownObjects(document, job.report).map(({ name, content }) => {
    const rig = buildRig(name, content.bones, sheared, job);
    return { ...rig, meshes: content.meshes.map((mesh) => toSourceMesh(mesh, rig.skin, job)) };
  });
  const scene = await sceneOfMeshes(
    models.flatMap(({ meshes }) => meshes),
    job,
    ['Models'],
  );
  return {
    ...scene,
    roots: [...models.flatMap(({ roots }) => roots), ...scene.roots],
    clips: bindClips(
      clips,
      models.flatMap(({ frames }) => frames),
      job.report,
    ),
  };
}

/** The model with the clips that stand beside it. */
export async function pkmdlToScene(document: PkmdlDocument, job: Job): Promise<Scene> {
  const clips: ClipKeys[] = [];
  for (const path of await findClipFiles(job)) {
    const clip = await readNeighbour(job, path, (bytes) => readAni(bytes, job));
    if (clip) clips.push(keysOf(clipNameOf(path, job.path), clip));
  }
  return modelToScene(document, clips, job);
}

/** The model beside the clip, with this clip alone. Without one, a node for each track, for use with `animations`. */
export async function aniToScene(document: AniDocument, job: Job): Promise<Scene> {
  const path = await findModelFile(job);
  const clip = keysOf(clipNameOf(job.path, path), document);
  const model = path && (await readNeighbour(job, path, (bytes) => readPkmdl(bytes, job)));
  if (path && model) return modelToScene(model, [clip], { ...job, path });
  const sheared = bonesWithShearedKeys([clip]);
  const frames = clip.tracks.map(({ bone, matrices }) => createFrameNodes(bone, matrixAt(matrices), sheared.has(bone)));
  const clips = bindClips([clip], frames, job.report);
  return createScene(stemOf(job.path), { roots: frames.map(({ outer }) => outer), clips });
}
