// What travels in `extras.relicmesh.totemtech`, as far as it is read back; docs/reference/extras.md lists it all.

import * as v from 'valibot';
import { i32 } from '../../core/binary/layout-values.js';
import { isRecord } from '../../core/collections.js';
import { extrasReader, storedAs, wholeNumber } from '../../core/json.js';
import type { Mat4 } from '../../core/math/matrix.js';
import { identityMatrix, multiply, transformPoint, transformVector } from '../../core/math/matrix.js';
import type { Vec2, Vec3 } from '../../core/math/vector.js';
import { lengthOf, scaled, vec3At } from '../../core/math/vector.js';
import { allNodes } from '../../scene/traverse.js';
import type { Extras, Json, Scene } from '../../scene/types.js';
import { TOTEM } from './codes.js';
import { numbersLike, numbersToJson, SYMBOL, slotsSchema } from './rules/lod-json.js';

const text = v.optional(v.string());
const anyList = v.optional(v.array(v.unknown()), []);

const EVENT = v.object({
  bone: text,
  frame: v.optional(wholeNumber(-0x7fff, 0x7fff), 0),
  code: v.optional(storedAs(i32, 'a whole number of 32 bits, with a sign'), 0),
  value: v.optional(wholeNumber(), 0),
  text,
  argument: text,
});

const ANIMATION_EXTRAS = v.object({
  clip: text,
  name: text,
  flags: v.optional(wholeNumber(0, 0xffff), 0),
  symbols: v.optional(
    v.pipe(
      v.unknown(),
      v.transform((given) => [given].flat()),
      v.array(SYMBOL),
    ),
  ),
  visibility: anyList,
  events: v.optional(v.array(EVENT), []),
});

const LOD_EXTRAS = v.object({
  name: text,
  slots: v.optional(slotsSchema()),
  unknown18: v.optional(numbersLike<Vec2>([0, 0])),
  sounds: anyList,
});

export type EventExtras = v.InferOutput<typeof EVENT>;
export type AnimationExtras = v.InferOutput<typeof ANIMATION_EXTRAS>;
export type LodExtras = v.InferOutput<typeof LOD_EXTRAS>;

export const lodsInExtras = extrasReader(
  'totemtech',
  { lods: v.optional(v.array(LOD_EXTRAS), []) },
  TOTEM.EXTRAS_IGNORED,
);
export const sourceInExtras = extrasReader(
  'totemtech',
  { models: v.optional(v.array(v.string())), partial: v.optional(v.boolean()) },
  TOTEM.EXTRAS_IGNORED,
);
export const animationsInExtras = extrasReader(
  'totemtech',
  { animations: v.optional(v.array(ANIMATION_EXTRAS), []) },
  TOTEM.EXTRAS_IGNORED,
);
export const nodeExtras = extrasReader(
  'totemtech',
  { name: text, resource: text, userDefine: text, flags: v.optional(wholeNumber()) },
  TOTEM.EXTRAS_IGNORED,
);
export const materialExtras = extrasReader(
  'totemtech',
  { name: text, renderFlags: v.optional(wholeNumber(), 0), reflectionStrength: v.optional(v.number()) },
  TOTEM.EXTRAS_IGNORED,
);

const BOUNDS = numbersLike({
  sphere: { center: [0, 0, 0], radius: 0 },
  box: { matrix: identityMatrix(), halfExtents: [0, 0, 0] },
});

const nodeLengths = extrasReader('totemtech', {
  innerRange: v.optional(v.number()),
  spline: v.optional(v.looseObject({ points: v.array(numbersLike<Vec3>([0, 0, 0])) })),
});

/** A sphere, a box or a cylinder after `change`, which scales evenly and may turn. */
function reframeVolume(volume: Record<string, unknown>, change: Mat4): Record<string, unknown> {
  const factor = lengthOf(vec3At(change, 0));
  const changed = Object.entries(volume).map(([key, value]) => {
    if (key === 'radius' || key === 'height') return [key, (value as number) * factor];
    if (key === 'center' || key === 'base') return [key, transformPoint(change, value as Vec3)];
    if (key === 'axis') return [key, scaled(transformVector(change, value as Vec3), 1 / factor)];
    if (key === 'halfExtents') return [key, scaled(value as Vec3, factor)];
    return [key, key === 'matrix' ? multiply(change, value as Mat4) : value];
  });
  return Object.fromEntries(changed);
}

function reframeLods(scene: Scene, change: Mat4): void {
  const own = scene.extras?.totemtech;
  if (!isRecord(own) || !Array.isArray(own.lods)) return;
  const schema = slotsSchema();
  const lods = own.lods.map((lod) => {
    const { success, output } = v.safeParse(schema, isRecord(lod) && lod.slots);
    if (!success) return lod;
    const reframed = (volumes: object): Json =>
      numbersToJson(
        Object.fromEntries(Object.entries(volumes).map(([name, one]) => [name, one && reframeVolume(one, change)])),
      );
    const bounds = v.safeParse(BOUNDS, (lod as Extras).bounds);
    return { ...(lod as Extras), slots: reframed(output), ...(bounds.success && { bounds: reframed(bounds.output) }) };
  });
  scene.extras = { ...scene.extras, totemtech: { ...own, lods } };
}

/** Scales and turns all that the extras hold in the archive's units, along with the scene. */
export function reframeExtras(scene: Scene, change: Mat4): void {
  reframeLods(scene, change);
  for (const node of allNodes(scene)) {
    const { innerRange, spline } = nodeLengths(node);
    if (!innerRange && !spline) continue;
    const own = { ...(node.extras?.totemtech as Extras) };
    if (innerRange) own.innerRange = innerRange * lengthOf(vec3At(change, 0));
    if (spline)
      own.spline = numbersToJson({ ...spline, points: spline.points.map((point) => transformPoint(change, point)) });
    node.extras = { ...node.extras, totemtech: own };
  }
}
