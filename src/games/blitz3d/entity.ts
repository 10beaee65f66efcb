import { nodesUnder } from '../../core/collections.js';
import { axesOf, compose, identityMatrix, type Mat4, multiply } from '../../core/math/matrix.js';
import { quatFromAxes } from '../../core/math/quaternion.js';
import { cross, lengthOf, normalized, perpendicularTo, type Vec3, vec3At } from '../../core/math/vector.js';
import type { Entity } from './types.js';

export function createEntity(name: string, parent?: Entity): Entity {
  const entity: Entity = {
    name,
    parent,
    children: [],
    position: [0, 0, 0],
    scale: [1, 1, 1],
    rotation: [1, 0, 0, 0],
    surfaces: [],
    fx: 0,
  };
  parent?.children.push(entity);
  return entity;
}

/** The Z axis is kept and the others are squared to it, so both skew and mirroring are lost. */
export function setLocalMatrix(entity: Entity, matrix: Mat4): void {
  const axes = axesOf(matrix);
  const k = normalized(axes[2], normalized(cross(axes[0], axes[1]), [0, 0, 1]));
  const i = normalized(cross(axes[1], k), perpendicularTo(k));
  const [x, y, z, w] = quatFromAxes(i, cross(k, i), k);
  entity.position = vec3At(matrix, 12);
  entity.scale = axes.map(lengthOf) as Vec3;
  entity.rotation = [w, 0 - x, 0 - y, 0 - z];
}

export function localMatrix({ position, scale, rotation: [w, x, y, z] }: Entity): Mat4 {
  return compose({ translation: position, rotation: [-x, -y, -z, w], scale });
}

export function worldMatrix(entity: Entity): Mat4 {
  let matrix = localMatrix(entity);
  for (let above = entity.parent; above; above = above.parent) matrix = multiply(localMatrix(above), matrix);
  return matrix;
}

/** Of an entity and all below it, as if it had no parent. */
export function worldMatricesUnder(root: Entity): Map<Entity | undefined, Mat4> {
  const worlds = new Map<Entity | undefined, Mat4>();
  for (const entity of nodesUnder([root]))
    worlds.set(entity, multiply(worlds.get(entity.parent) ?? identityMatrix(), localMatrix(entity)));
  return worlds;
}
