// Brings one file's values in line with a node. A stored number stays unless the node differs by more than rounding.
import { linearToSrgb } from '../../../../core/math/color.js';
import { decompose } from '../../../../core/math/decompose.js';
import { axesOf, type Mat4, transformPoint } from '../../../../core/math/matrix.js';
import { axesOfQuat, type Quat } from '../../../../core/math/quaternion.js';
import { clamp, lengthOf, lerp, normalized, scaled, subtract, type Vec3 } from '../../../../core/math/vector.js';
import type { EntityDocument } from '../../../../formats/painkiller/document/entity.js';
import {
  type OwnValues,
  ownValuesOf,
  removeValue,
  setValue,
  withValues,
} from '../../../../formats/painkiller/document/entity-values.js';
import { type EntityTable, type EntityValue, isSameValue } from '../../../../formats/painkiller/document/lua-values.js';
import { boundsOf, mergePrimitives } from '../../../../scene/geometry/vertices.js';
import { fullIntensity, rangeOfFullIntensity } from '../../../../scene/lights.js';
import type { Light, Mesh } from '../../../../scene/types.js';
import { numberAt, numbersAt, sizeKeyOf, textAt, vectorAt } from '../rules/classes.js';
import { displayColorAt, LIGHT_TYPES, lightOf, rangeKeyOf, sunOf } from '../rules/lights.js';
import {
  BOX_SIDES,
  halfSizeOf,
  nodeScaleOf,
  pointKeysOf,
  RADIANS,
  rotationOf,
  startRotationOf,
  unitSizeOf,
} from '../rules/placement.js';

/** As a share of a number's size. Blender keeps 32-bit floats, and turns them to its axes and back. */
const ROUNDING = 1e-5;
const ANGLE_ROUNDING = 1e-3;
/** glTF's intensities are physical, so one with a short range can be hundreds of times what the game can show. */
const BRIGHTEST_NEW = 4;

/** Without the digits that 32-bit floats made up. */
const tidy = (value: number): number => Number(Number(value.toFixed(6)).toPrecision(7)) + 0;

const isNear = (a: number, b: number, share = 10 * ROUNDING): boolean =>
  Math.abs(a - b) <= share * Math.max(1e-2, Math.abs(b));
const isSameDirection = (a: Vec3, b: Vec3): boolean => lengthOf(subtract(a, b)) <= ANGLE_ROUNDING;
const isSameRotation = (a: Quat, b: Quat): boolean =>
  axesOfQuat(a).every((axis, at) => isSameDirection(axis, axesOfQuat(b)[at]));
const forwardsOf = (world: Mat4): Vec3 => normalized(axesOf(world)[2], [0, 0, 1]);

function headingOf(world: Mat4): number {
  const [x, , z] = forwardsOf(world);
  return Math.atan2(tidy(x), tidy(z));
}

const isSameHeading = (a: number, b: number): boolean => Math.abs(Math.sin((a - b) / 2)) <= ANGLE_ROUNDING / 2;

export class EntityEditor {
  #object?: EntityTable;

  constructor(
    readonly document: EntityDocument,
    private readonly name: string,
    private readonly base: EntityTable,
    /** What the scene's lengths are multiplied by. */
    public mapScale: number,
  ) {}

  get values(): OwnValues {
    return ownValuesOf(this.document, this.name);
  }

  get object(): EntityTable {
    this.#object ??= withValues(this.base, this.values);
    return this.#object;
  }

  set(key: string, value: EntityValue): void {
    setValue(this.document, this.name, key, value);
    this.#object = undefined;
  }

  #remove(key: string): void {
    removeValue(this.document, this.name, key);
    this.#object = undefined;
  }

  /** Sets the values of the extras, and removes the keys that the user has deleted: those that are only in `before`. */
  takeValues(values: OwnValues, before: OwnValues): void {
    for (const key of Object.keys(before)) if (!Object.hasOwn(values, key)) this.#remove(key);
    let own = this.values;
    for (const [key, value] of Object.entries(values)) {
      if (Object.hasOwn(own, key) && isSameValue(own[key], value)) continue;
      this.set(key, value);
      if (typeof value === 'object') own = this.values;
    }
  }

  /** The place in the game of a point of the scene, with each stored coordinate that still fits. */
  #placeOf(point: Vec3, key: string): Vec3 {
    const [place, stored] = [scaled(point, this.mapScale), vectorAt(this.object, key)];
    const tolerance = ROUNDING * (1 + lengthOf(stored));
    return place.map((value, axis) =>
      Math.abs(value - stored[axis]) <= tolerance ? stored[axis] : tidy(value),
    ) as Vec3;
  }

  move(point: Vec3, isNew = false): void {
    const [before, place] = [vectorAt(this.object, 'Pos'), this.#placeOf(point, 'Pos')];
    if (!isNew && isSameValue(['Vector', ...place], ['Vector', ...before])) return;
    // A slab slides back to its StartPos.
    if (isSameValue(this.values.StartPos, ['Vector', ...before])) this.set('StartPos', ['Vector', ...place]);
    this.set('Pos', ['Vector', ...place]);
  }

  turn(className: string, world: Mat4, isNew: boolean): void {
    const { rotation } = decompose(world);
    const isTurned = !isSameRotation(rotation, rotationOf(className, this.object));
    const heading = tidy(headingOf(world));
    if (className === 'CActor' && (isTurned || isNew)) this.set('angle', heading);
    const [, sine, , cosine] = rotationOf(className, this.object);
    if (className === 'CSpawnPoint' && !isSameHeading(heading, 2 * Math.atan2(sine, cosine))) {
      this.set('SpawnAngle.Enabled', true);
      this.set('SpawnAngle.Value', heading);
    }
    const mayTilt = className === 'CActor' || 'Rot' in this.object;
    if (mayTilt && !isSameRotation(rotation, rotationOf(className, this.object))) this.#setRotation(rotation);
  }

  #setRotation([x, y, z, w]: Quat): void {
    this.set('Rot', ['Quaternion', ...[w, -x, -y, -z].map(tidy)]);
  }

  resize(className: string, world: Mat4, hasMesh: boolean): void {
    const key = sizeKeyOf(className);
    const unit = unitSizeOf(className, this.base, hasMesh, this.mapScale);
    const scale = Math.cbrt(axesOf(world).reduce((product, axis) => product * lengthOf(axis), 1));
    if (key && !isNear(scale, nodeScaleOf(className, this.object, unit))) this.set(key, tidy(scale * unit));
  }

  /** A box that the game cannot turn gets the size that holds the turned one. An empty node is a cube of side 2. */
  placeBox(className: string, world: Mat4, mesh: Mesh | undefined, isNew: boolean): void {
    const { min, max } = boundsOf(
      mesh ? mergePrimitives(mesh.primitives).positions : Float32Array.of(-1, -1, -1, 1, 1, 1),
    );
    this.move(transformPoint(world, lerp(min, max, 0.5)), isNew);
    const axes = axesOf(world).map((axis, at) => scaled(axis, (max[at] - min[at]) / 2));
    const { rotation } = decompose(world);
    const canTurn = 'Rot' in this.object || /^Teleport\./i.test(textAt(this.object, 'BaseObj'));
    if (canTurn && !isSameRotation(rotation, rotationOf(className, this.object))) this.#setRotation(rotation);
    const stored = halfSizeOf(this.object, this.mapScale);
    for (const [at, key] of BOX_SIDES.entries()) {
      const half = canTurn ? lengthOf(axes[at]) : axes.reduce((sum, axis) => sum + Math.abs(axis[at]), 0);
      if (!isNear(half, stored[at])) this.set(key, tidy(2 * half * this.mapScale));
    }
  }

  /** `points` are the matrices of the area's own node, and then of its further points. */
  placeArea(points: Mat4[], isNew: boolean): void {
    const keys = pointKeysOf(this.object);
    const origins = points.map((world) => transformPoint(world, [0, 0, 0]));
    if (keys.length === 0 && points.length === 1 && !isNew) {
      this.move(origins[0]);
      return;
    }
    const before = vectorAt(this.object, 'Points[1]');
    for (const [at, world] of points.entries()) {
      const key = `Points[${at + 1}]`;
      const [place, stored] = [this.#placeOf(origins[at], key), numbersAt(this.object, key)];
      const angle = stored?.[3] ?? 0;
      const isTurned = !isSameHeading(headingOf(world), angle);
      const isMoved = place.some((value, axis) => value !== (stored?.[axis] ?? 0));
      if (!stored || isTurned || isMoved)
        this.set(key, ['VectorA', ...place, isTurned ? tidy(headingOf(world)) : angle]);
    }
    for (const key of keys.slice(points.length)) {
      this.#remove(key);
      if (numbersAt(this.object, key)) this.set(key, null);
    }
    // The game ignores an area's Pos, but the editor shows the area there.
    if (isNew || vectorAt(this.object, 'Points[1]').some((value, axis) => value !== before[axis]))
      this.move(origins[0], isNew);
  }

  placeStart(world: Mat4, isNew: boolean): void {
    this.move(transformPoint(world, [0, 0, 0]), isNew);
    const forwards = forwardsOf(world);
    if (!isNew && isSameDirection(forwards, axesOfQuat(startRotationOf(this.object))[2])) return;
    const angles = [Math.PI - headingOf(world), Math.asin(clamp(-forwards[1], -1, 1)), 0];
    this.set('Ang', ['Vector', ...angles.map((angle) => tidy(Number((angle / RADIANS).toFixed(3))))]);
  }

  #aim(key: string, world: Mat4): void {
    const direction = scaled(forwardsOf(world), -1);
    if (!isSameDirection(direction, normalized(vectorAt(this.object, key), [0, 0, -1])))
      this.set(key, ['Vector', ...direction.map(tidy)]);
  }

  #tint(key: string, { color }: Light): void {
    const [wanted, stored] = [color.map((value) => 255 * linearToSrgb(value)), displayColorAt(this.object, key)];
    if (wanted.every((value, at) => Math.abs(value - 255 * stored[at]) < 0.5)) return;
    this.set(key, ['Color', ...wanted.map(Math.round), numbersAt(this.object, key)?.[3] ?? 0]);
  }

  setSun(light: Light, world: Mat4, isNew: boolean): void {
    this.#aim('DirLight.Dir', world);
    this.#tint('DirLight.Color', light);
    if (isNear(light.intensity, sunOf(this.object).intensity, 1e-3)) return;
    this.set('DirLight.Intensity', tidy(Math.min(light.intensity / fullIntensity(), isNew ? BRIGHTEST_NEW : Infinity)));
  }

  /** Blender drops the range. A light from the game then keeps its own, and a new one reaches as far as it is bright. */
  setLight(light: Light, world: Mat4, isNew: boolean): void {
    const { type, intensity, cone } = light;
    const before = lightOf(this.object, this.mapScale);
    if (type !== before?.type) this.set('Type', LIGHT_TYPES.indexOf(type));
    if (type !== 'point') this.#aim('Direction', world);
    this.#tint('Color', light);
    const stored = lightOf(this.object, this.mapScale) as Light;
    if (cone && !isNear(cone[1], stored.cone?.[1] ?? 0, 1e-3))
      this.set('ConeAngle', tidy(Number((cone[1] / RADIANS).toFixed(3))));
    const range =
      type === 'directional'
        ? undefined
        : (light.range ?? ((isNew && rangeOfFullIntensity(intensity)) || stored.range));
    if (range !== undefined && !isNear(range, stored.range ?? 0)) {
      const falloff = numberAt(this.object, 'StartFalloff') / (stored.range as number);
      this.set(rangeKeyOf(this.object), tidy(range * this.mapScale));
      this.set('StartFalloff', tidy(range * falloff));
    }
    // A light whose range alone was changed keeps its intensity in the game.
    if (!isNew && isNear(intensity, stored.intensity, 1e-3)) return;
    const wanted = Math.min(intensity / fullIntensity(range), isNew ? BRIGHTEST_NEW : Infinity);
    if (!isNear(wanted, numberAt(this.object, 'Intensity'), 1e-3)) this.set('Intensity', tidy(wanted));
  }
}
