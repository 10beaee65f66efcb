// Which side of a triangle is its front. glTF turns the faces of a node that mirrors; the games go by the winding on
// the screen. Joints never turn faces, in glTF or in a game.

import { getOrCreate, groupBy } from '../../core/collections.js';
import { determinant, type Mat4 } from '../../core/math/matrix.js';
import { createNode } from '../create.js';
import { allNodes, parentsOf, worldMatrices } from '../traverse.js';
import type { Channel, Mesh, Primitive, Scene, SceneNode } from '../types.js';
import { reversedWinding } from './vertices.js';

export function turnedOver(primitive: Primitive): Primitive {
  return { ...primitive, indices: reversedWinding(primitive.indices) };
}

/** Gives each skinned mesh the winding that it is drawn with, and a node that does not mirror. It looks the same. */
export function unmirrorSkinnedNodes(scene: Scene): void {
  if (!allNodes(scene).some(({ skin }) => skin)) return;
  const turned = new Map<Mesh, Mesh>();
  const inUse = new Set([
    ...allNodes(scene).flatMap(({ skin }) => skin?.joints ?? []),
    ...scene.clips.flatMap(({ channels }) => channels.map(({ node }) => node)),
  ]);
  for (const [node, world] of worldMatrices(scene)) {
    const { name, mesh, skin, weights, scale } = node;
    if (!mesh || !skin || determinant(world) >= 0) continue;
    node.mesh = getOrCreate(turned, mesh, () => ({ ...mesh, primitives: mesh.primitives.map(turnedOver) }));
    if (node.children.length === 0 && !inUse.has(node)) {
      node.scale = [-scale[0], scale[1], scale[2]];
      continue;
    }
    const holder = createNode(`${name}_skin`, { mesh: node.mesh, skin, weights, scale: [-1, 1, 1] });
    node.children.push(holder);
    Object.assign(node, { mesh: undefined, skin: undefined, weights: undefined });
    for (const keys of scene.clips.flatMap(({ morphs = [] }) => morphs)) if (keys.node === node) keys.node = holder;
  }
}

/** Whether a vertex is mirrored by the joints that have most of its weight. Undefined if no joint mirrors. */
export function mirroredVertices({ influences }: Primitive, joints: Mat4[]): ((vertex: number) => boolean) | undefined {
  const mirrors = joints.map((matrix) => determinant(matrix) < 0);
  if (!influences || !mirrors.includes(true)) return undefined;
  const { width, weights } = influences;
  return (vertex) => {
    let share = 0;
    for (let at = vertex * width; at < (vertex + 1) * width; at++)
      if (mirrors[influences.joints[at]]) share += weights[at];
    return share > 0.5;
  };
}

/** How often the clips show a node as the mirror image of what it is at rest. */
export type Mirroring = 'always' | 'sometimes';

/** Undefined for keys that leave a node on the side that it rests on. Keys of no size show nothing, so they do not count. */
function mirroringOf({ node, values, interpolation }: Channel): Mirroring | undefined {
  const isRestMirrored = node.scale[0] * node.scale[1] * node.scale[2] < 0;
  const isCubic = interpolation === 'cubic';
  let hasSame = false;
  let hasOpposite = false;
  for (let at = isCubic ? 3 : 0; at < values.length; at += isCubic ? 9 : 3) {
    const volume = values[at] * values[at + 1] * values[at + 2];
    if (volume === 0) continue;
    if (volume < 0 === isRestMirrored) hasSame = true;
    else hasOpposite = true;
  }
  return hasOpposite ? (hasSame ? 'sometimes' : 'always') : undefined;
}

/**
 * Those of `wanted` that the scale keys of the clips mirror, their own or those of a node above. By default they are the
 * nodes that have a mesh and no skin.
 */
export function mirroredByKeys(
  scene: Scene,
  wanted = allNodes(scene).filter(({ mesh, skin }) => mesh && !skin),
): Map<SceneNode, Mirroring> {
  if (scene.clips.length === 0) return new Map();
  const parents = parentsOf(scene);
  const carriers = new Set(wanted);
  for (const node of carriers) carriers.add(parents.get(node) ?? node);
  const byClip = scene.clips.map(({ channels }) => {
    const scaling = channels.filter(({ node, path }) => path === 'scale' && carriers.has(node));
    return new Map(scaling.map((keys) => [keys.node, mirroringOf(keys)] as const).filter(([, state]) => state));
  });
  const mirroring = byClip.filter(({ size }) => size > 0);
  const nodes = allNodes(scene).filter((node) => carriers.has(node));
  const found = mirroring.flatMap((states) => {
    for (const node of nodes) {
      const both = [states.get(parents.get(node) as SceneNode), states.get(node)];
      if (both.includes('sometimes')) states.set(node, 'sometimes');
      else states.set(node, both[0] === both[1] ? undefined : 'always');
    }
    return wanted.map((node) => [node, states.get(node)] as const).filter(([, state]) => state);
  });
  return new Map(
    [...groupBy(found, ([node]) => node)].map(([node, states]) => {
      const isAlways = states.length === byClip.length && states.every(([, state]) => state === 'always');
      return [node, isAlways ? 'always' : 'sometimes'];
    }),
  );
}
