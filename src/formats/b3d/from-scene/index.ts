import { checkDepth } from '../../../core/limits.js';
import { compose, isIdentity, type Transform } from '../../../core/math/matrix.js';
import type { Vec3, Vec4 } from '../../../core/math/vector.js';
import { storedName } from '../../../core/text/stored-names.js';
import { createNode } from '../../../scene/create.js';
import { LEFT_HANDED_VALUES } from '../../../scene/geometry/handedness.js';
import { restoreMeshOrder, withEmptySurfaces } from '../../../scene/geometry/surfaces.js';
import { removeMirrors } from '../../../scene/geometry/unmirror.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Primitive, Scene, SceneNode } from '../../../scene/types.js';
import type { Job, WrittenFiles } from '../../format.js';
import { type B3dNode, type B3dNodeChunk, writeB3d } from '../document.js';
import { sceneExtras } from '../extras.js';
import { BrushTable } from './brushes.js';
import { motionOf } from './clips.js';
import { meshOf } from './meshes.js';
import { bindToSkeleton, bonesOf } from './skeleton.js';

interface Writing {
  job: Job;
  brushes: BrushTable;
  encode(name: string): string;
}

/** What each node holds before its children, and the nodes that are written in another pose than their own. */
interface Contents {
  root: SceneNode;
  chunks: Map<SceneNode, B3dNodeChunk[]>;
  poses?: Map<SceneNode, Transform>;
}

/** Blitz3D keeps only one top node. */
function oneRoot({ name, roots }: Scene, canBeRoot: (node: SceneNode) => boolean): SceneNode {
  return roots.length === 1 && canBeRoot(roots[0]) ? roots[0] : createNode(name || 'root', { children: roots });
}

async function stillContents(scene: Scene, { brushes }: Writing): Promise<Contents> {
  const chunks: Contents['chunks'] = new Map();
  for (const node of allNodes(scene)) {
    if (node.mesh)
      chunks.set(node, [
        { tag: 'MESH', data: (await meshOf(withEmptySurfaces(node, node.mesh.primitives), brushes)).mesh },
      ]);
  }
  return { root: oneRoot(scene, () => true), chunks };
}

/** Both engines would give the other joints all of a vertex that the root, which can be no bone, has a share in. */
function sharesVertices(joint: SceneNode, { mesh, skin }: SceneNode): boolean {
  const number = skin?.joints.indexOf(joint);
  const isShared = ({ influences }: Primitive): boolean | undefined =>
    influences?.weights.some((weight, at) => influences.joints[at] === number && weight > 0 && weight < 1);
  return mesh?.primitives.some(isShared) ?? false;
}

async function movingContents(scene: Scene, { job, brushes, encode }: Writing): Promise<Contents> {
  const skinned = allNodes(scene).filter((node) => node.skin);
  const keyed = new Set(scene.clips.flatMap(({ channels }) => channels.map(({ node }) => node)));
  const joints = new Set(skinned.flatMap(({ skin }) => skin?.joints ?? []));
  // A node that only names a skin has no use once that is part of the root's mesh.
  const roots = scene.roots.filter(
    (node) => !node.skin || node.children.length > 0 || keyed.has(node) || joints.has(node),
  );
  const isBoundInPlace = (node: SceneNode): boolean =>
    skinned.every(({ skin }) =>
      skin?.joints.every((joint, i) => joint !== node || isIdentity(skin.inverseBindMatrices[i], 1e-6)),
    );
  const root = oneRoot(
    { ...scene, roots },
    (node) =>
      !keyed.has(node) &&
      isIdentity(compose(node)) &&
      isBoundInPlace(node) &&
      !skinned.some((user) => sharesVertices(node, user)) &&
      (!joints.has(node) || node.children.length > 0),
  );
  const skeleton = bindToSkeleton(root, skinned, keyed, job.report);
  const made = skeleton.parts.length > 0 ? await meshOf(skeleton.parts, brushes) : undefined;
  const motion = motionOf(scene, skeleton.displaced, job);

  const own: B3dNodeChunk[] = made ? [{ tag: 'MESH', data: made.mesh }] : [];
  if (motion) own.push({ tag: 'ANIM', data: motion.animation });
  for (const sequence of motion?.sequences ?? [])
    own.push({ tag: 'SEQS', data: { ...sequence, name: encode(sequence.name) } });
  const chunks = new Map([[root, own]]);
  for (const [node, bone] of bonesOf(skeleton.joints, made?.influences, job.report)) {
    const data = motion?.keys.get(node);
    const keys: B3dNodeChunk[] = data ? [{ tag: 'KEYS', data }] : [];
    chunks.set(node, made ? [{ tag: 'BONE', data: bone }, ...keys] : keys);
  }
  return { root, chunks, poses: skeleton.displaced };
}

function treeOf({ root, chunks, poses }: Contents, { job, encode }: Writing): B3dNode {
  const convert = (node: SceneNode, depth: number): B3dNode => {
    checkDepth(depth, job.limits);
    const { translation, scale, rotation } = poses?.get(node) ?? node;
    const children = node.children.map((child): B3dNodeChunk => ({ tag: 'NODE', data: convert(child, depth + 1) }));
    return {
      name: encode(node.name),
      position: LEFT_HANDED_VALUES.translation(translation) as Vec3,
      scale,
      rotation: LEFT_HANDED_VALUES.rotation(rotation) as Vec4,
      chunks: [...(chunks.get(node) ?? []), ...children],
    };
  };
  // A mesh's chunks lie two levels below its node.
  return convert(root, 3);
}

export async function sceneToB3d(scene: Scene, job: Job): Promise<WrittenFiles> {
  const { options, report } = job;
  const nodes = allNodes(scene);
  const encoding = options.textEncoding ?? sceneExtras(scene, report).textEncoding ?? 'utf-8';
  const encode = (name: string): string => storedName(name, encoding, report);
  const writing = { job, encode, brushes: new BrushTable(job, encode) };
  // The engines do not turn the faces under a mirror.
  removeMirrors(scene);
  restoreMeshOrder(scene);
  const moves = scene.clips.length > 0 || nodes.some((node) => node.skin);
  const data = treeOf(await (moves ? movingContents : stillContents)(scene, writing), writing);
  const { chunks, stored } = writing.brushes;
  const bytes = writeB3d({ version: 1, chunks: [...chunks, { tag: 'NODE', data }] }, job);
  return [{ path: job.path, bytes, stored }];
}
