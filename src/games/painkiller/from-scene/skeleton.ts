// One tree of bones for any scene: its joints, the nodes that its clips move, and what hangs on those.

import { nodesUnder } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { plural, quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { compose, identityMatrix, type Mat4, multiply, type Transform } from '../../../core/math/matrix.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import { MAX_U16 } from '../../../formats/painkiller/document/fields.js';
import { MAX_CHILDREN } from '../../../formats/painkiller/document/pkmdl.js';
import { innerNodeOf } from '../../../scene/animation/shear.js';
import { allNodes, allSkins, parentsOf } from '../../../scene/traverse.js';
import type { Scene, SceneNode } from '../../../scene/types.js';
import { nodeExtras } from '../extras.js';
import { fullNameOf, GameNames } from '../rules/names.js';
import { outerNodesOf } from './nodes.js';

export interface Bone {
  name: string;
  /** Undefined for a bone that was added, which never moves. */
  node?: SceneNode;
  /** The nodes below the parent's, down to its own. Their transforms together are the bone's. */
  chain: SceneNode[];
  children: Bone[];
}

export interface Skeleton {
  /** Depth first, from the one root. */
  bones: Bone[];
  /** For every node, the place in `bones` of the one that it moves with. */
  boneOf: Map<SceneNode, number>;
}

/** With three O's, as in the game's own models. */
const ROOT_NAME = 'ROOOT';

/** Relative to its parent; at rest where the pose leaves a node out. */
export function matrixInPose({ chain }: Bone, pose?: Map<SceneNode, Transform>): Mat4 {
  return chain.reduce((matrix, node) => multiply(matrix, compose(pose?.get(node) ?? node)), identityMatrix());
}

/** The bones without a parent, and for each node the nearest bone at or above it. */
function findBones(scene: Scene, names: GameNames): { roots: Bone[]; nearest: Map<SceneNode, Bone | undefined> } {
  const nodes = allNodes(scene);
  const parents = parentsOf(scene);
  const outers = outerNodesOf(scene);
  const moved = scene.clips.flatMap(({ channels }) => channels.map(({ node }) => node));
  const needed = new Set(
    [...allSkins(scene).flatMap(({ joints }) => joints), ...moved].map((node) => innerNodeOf(node) ?? node),
  );
  const isBonesOnly = !nodes.some(({ mesh }) => mesh);
  const roots = [] as Bone[];
  const nearest = new Map<SceneNode, Bone | undefined>();
  for (const node of nodes) {
    const above = nearest.get(parents.get(node) as SceneNode);
    nearest.set(node, above);
    // An empty node on a bone is a place to attach things to.
    const isMarker = (isBonesOnly || (above !== undefined && !node.mesh)) && !innerNodeOf(node);
    if (!needed.has(node) && !isMarker) continue;
    const chain: SceneNode[] = [];
    for (let link: SceneNode | undefined = node; link && link !== above?.node; link = parents.get(link))
      chain.push(link);
    const named = outers.get(node) ?? node;
    const bone = {
      name: names.take(fullNameOf(named) || 'bone', nodeExtras(named)),
      node,
      chain: chain.reverse(),
      children: [],
    };
    (above?.children ?? roots).push(bone);
    nearest.set(node, bone).set(named, bone);
  }
  return { roots, nearest };
}

/** A bone counts its children in one byte. */
function spreadChildren(bone: Bone, addBone: (name: string, children: Bone[]) => Bone): void {
  while (bone.children.length > MAX_CHILDREN) {
    const { children } = bone;
    bone.children = Array.from({ length: Math.ceil(children.length / MAX_CHILDREN) }, (_, group) =>
      addBone(`${bone.name}_group${group}`, children.slice(group * MAX_CHILDREN, (group + 1) * MAX_CHILDREN)),
    );
  }
}

function boneAdder(names: GameNames, report: Reporter): (name: string, children: Bone[]) => Bone {
  return (wanted, children) => {
    const name = names.take(wanted);
    report.add(PAINKILLER.BONES_ADDED, `Added the bone ${quote(name)}.`);
    return { name, chain: [], children };
  };
}

export function buildSkeleton(scene: Scene, { report }: Context): Skeleton {
  const names = new GameNames(report);
  const { roots, nearest } = findBones(scene, names);
  const addBone = boneAdder(names, report);
  const hasStillMesh = [...nearest].some(([node, bone]) => node.mesh && !node.skin && !bone);
  // The game's own clips know a model of the game by the root that it has. Its meshes have their place in the extras.
  const isFromGame = [...nearest.keys()].some((node) => node.skin && nodeExtras(node).order !== undefined);
  const hasRoot = roots.length === 1 && !hasStillMesh && (isFromGame || roots[0].name.toUpperCase() === ROOT_NAME);
  const root = hasRoot ? roots[0] : addBone(ROOT_NAME, roots);
  for (const bone of nodesUnder([root])) spreadChildren(bone, addBone);
  const bones = nodesUnder([root]);
  if (bones.length > MAX_U16) {
    throw new RelicmeshError(PAINKILLER.TOO_MANY_BONES, `The model needs ${plural(bones.length, 'bone')}.`);
  }
  const places = new Map(bones.map((bone, index) => [bone, index]));
  return { bones, boneOf: new Map([...nearest].map(([node, bone]) => [node, places.get(bone ?? root) as number])) };
}
