// Where an entity's values put its node. A scene is in the map's units: those of the game, divided by the level's scale.
import { identityMatrix, type Transform } from '../../../../core/math/matrix.js';
import { multiplyQuats, normalizedQuat, type Quat, quatFromTurn } from '../../../../core/math/quaternion.js';
import { scaled, type Vec3 } from '../../../../core/math/vector.js';
import { valueAt } from '../../../../formats/painkiller/document/entity-values.js';
import type { EntityTable } from '../../../../formats/painkiller/document/lua-values.js';
import { aimedRotation } from '../../../../scene/aim.js';
import { numberAt, numbersAt, sizeKeyOf, vectorAt } from './classes.js';

/** The names of the nodes that stand for values of the level file. */
export const PART_NAMES = { start: 'LevelStart', sun: 'DirLight', sky: 'SkyDome' } as const;

export const BOX_SIDES = ['Size.Width', 'Size.Height', 'Size.Depth'];

/** A node of no size would lose its rotation. */
const LEAST_SCALE = 1e-4;

export const RADIANS: number = Math.PI / 180;

/** A heading faces (sin a, 0, cos a), as a node does that faces +Z and is turned by it. */
const headingRotation = (heading: number): Quat => quatFromTurn([0, 1, 0], heading);

/** For a light, which shines along its node's -Z. */
export const shiningRotation = (direction: Vec3): Quat => aimedRotation(identityMatrix(), scaled(direction, -1));

export function pointKeysOf(area: EntityTable): string[] {
  const keys: string[] = [];
  while (numbersAt(area, `Points[${keys.length + 1}]`)) keys.push(`Points[${keys.length + 1}]`);
  return keys;
}

export function placeOfPoint(area: EntityTable, key: string, mapScale: number): Omit<Transform, 'scale'> {
  const heading = numbersAt(area, key)?.[3] ?? 0;
  return { translation: scaled(vectorAt(area, key), 1 / mapScale), rotation: headingRotation(heading) };
}

/** `Rot` is w, x, y, z, and turns row vectors. */
export function rotationOf(className: string, object: EntityTable): Quat {
  if (className === 'CLight') return shiningRotation(vectorAt(object, 'Direction'));
  const stored = numbersAt(object, 'Rot');
  const [w = 1, x = 0, y = 0, z = 0] = stored ?? [];
  if (stored) return normalizedQuat([0 - x, 0 - y, 0 - z, w]);
  if (className === 'CActor') return headingRotation(numberAt(object, 'angle'));
  return headingRotation(valueAt(object, 'SpawnAngle.Enabled') ? numberAt(object, 'SpawnAngle.Value') : 0);
}

export function halfSizeOf(box: EntityTable, mapScale: number): Vec3 {
  return BOX_SIDES.map((key) => Math.max(LEAST_SCALE, Math.abs(numberAt(box, key)) / 2 / mapScale)) as Vec3;
}

/**
 * The size in the game of a node whose scale is 1. A model is in the game's units, and so is scaled like any length.
 * An empty node has the size of its template, as a new one does.
 */
export function unitSizeOf(className: string, base: EntityTable, hasMesh: boolean, mapScale: number): number {
  return hasMesh ? mapScale : Math.abs(numberAt(base, sizeKeyOf(className) ?? '')) || 1;
}

export function nodeScaleOf(className: string, object: EntityTable, unitSize: number): number {
  const key = sizeKeyOf(className);
  return key ? Math.max(LEAST_SCALE, Math.abs(numberAt(object, key, 1)) / unitSize) : 1;
}

/** The level's `Ang` is in degrees: X faces (sin X, 0, -cos X), and Y looks down. The node faces +Z, as a spawn does. */
export function startRotationOf(level: EntityTable): Quat {
  const [turn, tilt] = vectorAt(level, 'Ang');
  return multiplyQuats(headingRotation(Math.PI - turn * RADIANS), quatFromTurn([1, 0, 0], tilt * RADIANS));
}
