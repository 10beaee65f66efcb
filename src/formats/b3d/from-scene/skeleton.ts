// Blitz3D gives a skeleton to one mesh, and Irrlicht moves only skinned vertices. So a model that moves is written as
// one skinned mesh on an untransformed root, with a bone for every node that moves or carries a part.
import { getOrCreate } from '../../../core/collections.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { decompose, hasShear } from '../../../core/math/decompose.js';
import { compose, type Mat4, type Transform } from '../../../core/math/matrix.js';
import { areAlike, findBindPose } from '../../../scene/animation/rig.js';
import { moveVertices } from '../../../scene/geometry/bake.js';
import { forEachWeight, withJoints } from '../../../scene/geometry/influences.js';
import { meshOrderOf, sortedByOrder, withEmptySurfaces } from '../../../scene/geometry/surfaces.js';
import { vertexCount } from '../../../scene/geometry/vertices.js';
import type { Influences, Primitive, SceneNode } from '../../../scene/types.js';
import { B3D } from '../codes.js';
import type { B3dBone } from '../document.js';

const MOST_BONES = 254;
const MOST_WEIGHTS = 4;

export interface Skeleton {
  /** In the bind pose. Their joints are numbers in `joints`. An empty surface is undefined. */
  parts: (Primitive | undefined)[];
  joints: SceneNode[];
  /** The nodes that are bound in another pose than they rest in, with that pose. */
  displaced: Map<SceneNode, Transform>;
}

/** `skinned` need not be below `root`, whose own number stands for "no bone". */
export function bindToSkeleton(
  root: SceneNode,
  skinned: SceneNode[],
  keyed: Set<SceneNode>,
  report: Reporter,
): Skeleton {
  const { nodes, placements } = findBindPose([root], skinned);
  const displaced: Skeleton['displaced'] = new Map();
  for (const [node, { local }] of nodes) {
    if (areAlike(local, compose(node))) continue;
    if (hasShear(local)) report.add(B3D.SHEAR_LOST, `${quote(node.name)} is skewed.`);
    displaced.set(node, decompose(local));
  }
  report.add(B3D.BIND_POSE, `The bind pose differs in ${plural(displaced.size, 'node')}.`, { count: displaced.size });

  const numbers = new Map([[root, 0]]);
  const numberOf = (node: SceneNode): number => getOrCreate(numbers, node, () => numbers.size);
  for (const node of [...keyed, ...displaced.keys(), ...skinned.flatMap(({ skin }) => skin?.joints ?? [])])
    numberOf(node);
  const rigid = [...nodes.keys()].filter((node) => node.mesh && !node.skin);
  // A part keeps a bone of its own while there is room, so that a game can still move it by name.
  const hasRoom = new Set([...numbers.keys(), ...rigid]).size <= MOST_BONES + 1;
  const carriers = new Map<SceneNode | undefined, SceneNode>();
  for (const [node, { parent }] of nodes)
    carriers.set(node, hasRoom || numbers.has(node) ? node : (carriers.get(parent) as SceneNode));

  const place = ({ mesh }: SceneNode, matrix: Mat4, jointOf: (joint: number) => SceneNode | undefined): Primitive[] =>
    (mesh?.primitives ?? []).map((part) => ({
      ...moveVertices(part, matrix),
      influences: withJoints(part.influences, vertexCount(part), (joint) => numberOf(jointOf(joint) ?? root)),
    }));
  const partsOf = (node: SceneNode): Primitive[] =>
    node.skin
      ? place(node, placements.get(node) as Mat4, (joint) => node.skin?.joints[joint])
      : place(node, nodes.get(node)?.world as Mat4, () => carriers.get(node));
  const parts = sortedByOrder([...skinned, ...rigid], meshOrderOf).flatMap((node) =>
    withEmptySurfaces(node, partsOf(node)),
  );
  if (numbers.size > MOST_BONES + 1)
    report.add(B3D.BLITZ3D_LIMIT, `The model has ${plural(numbers.size - 1, 'bone')}.`);
  return { parts, joints: [...numbers.keys()], displaced };
}

/** The BONE of each joint but the first: a root BONE crashes Blitz3D, and a vertex that is in none follows the mesh. */
export function bonesOf(
  joints: SceneNode[],
  influences: Influences | undefined,
  report: Reporter,
): Map<SceneNode, B3dBone> {
  const lists = joints.map(() => ({ vertices: [] as number[], weights: [] as number[] }));
  if (influences) {
    forEachWeight(influences, (vertex, joint, weight) => {
      lists[joint].vertices.push(vertex);
      lists[joint].weights.push(weight);
    });
    const { width, weights } = influences;
    const count = weights.reduce((sum, weight, at) => sum + Number(at % width === MOST_WEIGHTS && weight > 0), 0);
    report.add(
      B3D.BLITZ3D_LIMIT,
      `Blitz3D keeps only the four largest weights of ${plural(count, 'vertex', 'vertices')}.`,
      { count },
    );
  }
  const boneOf = ({ vertices, weights }: (typeof lists)[number]): B3dBone => ({
    vertices: Int32Array.from(vertices),
    weights: Float32Array.from(weights),
  });
  return new Map(joints.slice(1).map((joint, i) => [joint, boneOf(lists[i + 1])]));
}
