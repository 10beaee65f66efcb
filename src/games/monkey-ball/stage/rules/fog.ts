// The second game takes the fog's type from its record, and all else from its keys.
import type { Vec3 } from '../../../../core/math/vector.js';
import { FOG } from '../../../../formats/gma/stage/document/layout-second.js';
import type { SecondGameStage, StageKey } from '../../../../formats/gma/stage/document/types.js';
import { linearKey, valueAt } from './motion.js';

export const FOG_TYPES = { none: 0, linear: 2, exponential: 4, squared: 5, reverseExponential: 6, reverseSquared: 7 };
export type FogType = keyof typeof FOG_TYPES;
export const FOG_NAMES = Object.keys(FOG_TYPES) as FogType[];

export type Fog = { type: FogType; start: number; end: number; color: Vec3 };

const USUAL_FOG: Fog = { type: 'none', start: 0, end: 100, color: [1, 1, 1] };

/** As it is at the start. Undefined if the game draws none. */
export function fogOf({ fog, fogKeys }: SecondGameStage): Fog | undefined {
  const type = FOG_NAMES.find((name) => FOG_TYPES[name] === fog?.type);
  if (!fog || !fogKeys || !type || type === 'none') return undefined;
  const [start, end, ...color] = [fog.start, fog.end, ...fog.color].map((value, i) =>
    fogKeys[i].length > 0 ? valueAt(fogKeys[i], 0) : value,
  );
  return { type, start, end, color: color as Vec3 };
}

/** A value that is unchanged keeps its keys. */
export function withFog(stage: SecondGameStage, changes: Partial<Fog>): SecondGameStage {
  const before = fogOf(stage) ?? USUAL_FOG;
  const { type = before.type, start = before.start, end = before.end, color = before.color } = changes;
  if (type === 'none') return before.type === 'none' ? stage : { ...stage, fog: undefined, fogKeys: undefined };
  const formers = before.type === 'none' ? [] : [before.start, before.end, ...before.color];
  const values = [start, end, ...color];
  if (type === before.type && values.every((value, i) => value === formers[i])) return stage;
  const keysOf = (value: number, i: number): StageKey[] =>
    value === formers[i] && stage.fogKeys?.[i].length ? stage.fogKeys[i] : [linearKey(0, value)];
  const fog = { ...(stage.fog ?? FOG.blank()), type: FOG_TYPES[type], start, end, color };
  return { ...stage, fog, fogKeys: [...values.map(keysOf), stage.fogKeys?.[values.length] ?? []] };
}
