// What a whole level adds to `extras.relicmesh.painkiller`; docs/reference/extras.md lists it.
import * as v from 'valibot';
import { extrasReader, wholeNumber } from '../../../core/json.js';
import { type Mat4, transformPoint, transformVector } from '../../../core/math/matrix.js';
import { lengthOf, normalized } from '../../../core/math/vector.js';
import { type EntityValue, isEntityValue, pathOfKey } from '../../../formats/painkiller/document/lua-values.js';
import type { Extras, Scene } from '../../../scene/types.js';

const text = v.optional(v.string());

const values = v.optional(
  v.custom<Record<string, EntityValue>>(
    (given) => isEntityValue(given) && typeof given === 'object' && Object.keys(given ?? [0]).every(pathOfKey),
    'an object with keys such as "Fog.End", and values that the game has',
  ),
);

export const levelExtras = extrasReader('painkiller', {
  level: text,
  scale: v.optional(v.pipe(v.number(), v.minValue(1e-6, 'a positive number'))),
  overbright: v.optional(v.boolean()),
  levelFile: v.optional(
    v.object({
      values,
      source: text,
      hasMap: v.optional(v.boolean()),
      entities: v.optional(v.array(v.string()), []),
      files: v.optional(v.record(v.string(), v.string(), 'an object'), {}),
    }),
  ),
});

export type LevelExtras = ReturnType<typeof levelExtras>;

export const entityExtras = extrasReader('painkiller', {
  entity: v.optional(v.object({ name: text, class: text, file: text, values, inherited: values, source: text })),
  part: v.optional(v.picklist(['start', 'sun', 'sky'])),
  point: v.optional(wholeNumber()),
});

export type EntityExtras = NonNullable<ReturnType<typeof entityExtras>['entity']>;

/** By the level file's `Fog.Mode`. */
export const FOG_MODES = ['none', 'exp', 'exp2', 'linear'] as const;

const vector = v.tuple([v.number(), v.number(), v.number()]);

const viewExtras = extrasReader('painkiller', {
  start: v.optional(v.object({ position: vector, direction: vector })),
  farClip: v.optional(v.number()),
  fog: v.optional(v.looseObject({ start: v.number(), end: v.number(), density: v.number() })),
});

const skyImage = v.object({ name: v.string(), pan: v.tuple([v.number(), v.number()]) });

/** The keys that say how the game draws the level. */
export const shownExtras = extrasReader('painkiller', {
  ambient: v.optional(vector),
  fog: v.optional(
    v.object({ mode: v.picklist(FOG_MODES), color: vector, start: v.number(), end: v.number(), density: v.number() }),
  ),
  sky: v.optional(v.object({ layers: v.optional(v.array(v.object({ textures: v.array(skyImage) }))) })),
});

export type ShownExtras = ReturnType<typeof shownExtras>;

/** Scales and turns the start and the fog along with the scene. */
export function reframeView(scene: Scene, change: Mat4): void {
  const { start, farClip, fog } = viewExtras(scene);
  if (!start || !fog || farClip === undefined) return;
  const factor = lengthOf(transformVector(change, [1, 0, 0]));
  const view = {
    start: {
      position: transformPoint(change, start.position),
      direction: normalized(transformVector(change, start.direction)),
    },
    farClip: farClip * factor,
    fog: { ...(fog as Extras), start: fog.start * factor, end: fog.end * factor, density: fog.density / factor },
  };
  scene.extras = { ...scene.extras, painkiller: { ...(scene.extras?.painkiller as Extras), ...view } };
}
