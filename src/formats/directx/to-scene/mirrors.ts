// Frames that mirror, and the keys that move them.

import { getOrCreate, groupBy } from '../../../core/collections.js';
import { multiplyQuats, type Quat, quatDot } from '../../../core/math/quaternion.js';
import { type Vec3, vec3At, vec4At } from '../../../core/math/vector.js';
import { innerNodeOf } from '../../../scene/animation/shear.js';
import { createMaterial } from '../../../scene/create.js';
import type { Channel, Clip, Material, Mesh, SceneNode } from '../../../scene/types.js';

type Split = Pick<SceneNode, 'rotation' | 'scale'>;

/** The four ways to have a node's matrix, its own first: a half turn about one axis undoes a mirror of the other two. */
function splitsOf({ rotation, scale }: SceneNode): Split[] {
  const turned = [0, 1, 2].map((axis) => ({
    rotation: multiplyQuats(rotation, [0, 0, 0, 0].with(axis, 1) as Quat),
    scale: scale.map((factor, other) => (other === axis ? factor : -factor)) as Vec3,
  }));
  return [{ rotation, scale }, ...turned];
}

function splitFor({ node, path, values }: Channel): Split | undefined {
  const splits = splitsOf(node);
  const nearestTo = (aim: Quat): Split =>
    splits.reduce((a, b) => (Math.abs(quatDot(b.rotation, aim)) > Math.abs(quatDot(a.rotation, aim)) + 1e-6 ? b : a));
  const isMirrored = node.scale[0] * node.scale[1] * node.scale[2] < 0;
  if (path === 'rotation') return isMirrored ? nearestTo(vec4At(values, 0)) : undefined;
  const firstWithSize = values.findIndex((_, at) => at % 3 === 0 && !vec3At(values, at).includes(0));
  const key = vec3At(values, Math.max(0, firstWithSize));
  const alike = splits.find(({ scale }) => scale.every((factor, axis) => factor < 0 === key[axis] < 0));
  return alike ?? (isMirrored ? nearestTo([0, 0, 0, 1]) : undefined);
}

/**
 * A matrix does not say which of its axes are mirrored. Where keys replace a frame's scale and not its rotation, or the
 * other way round, the part that stays has to be the one that goes with those keys.
 */
export function fitRestToKeys(clips: Clip[]): void {
  const fitted = new Set<SceneNode>();
  for (const { channels } of clips) {
    const turnsAndScales = channels.filter(({ path }) => path !== 'translation');
    for (const [node, own] of groupBy(turnsAndScales, (channel) => channel.node)) {
      if (own.length > 1 || fitted.has(node) || innerNodeOf(node)) continue;
      fitted.add(node);
      Object.assign(node, splitFor(own[0]));
    }
  }
}

/** For meshes that keys mirror: Direct3D then shows their other side, and glTF the same one. */
export class TwoSidedMeshes {
  readonly #meshes = new Map<Mesh, Mesh>();
  readonly #materials = new Map<Material | undefined, Material>();

  of(mesh: Mesh): Mesh {
    const twoSided = (material: Material | undefined): Material =>
      getOrCreate(this.#materials, material, () => ({ ...(material ?? createMaterial('')), doubleSided: true }));
    return getOrCreate(this.#meshes, mesh, () => ({
      ...mesh,
      primitives: mesh.primitives.map((part) => ({ ...part, material: twoSided(part.material) })),
    }));
  }
}
