import type { Reporter } from '../../core/diagnostics.js';
import { SCENE } from '../codes.js';

/** The same array if every number is finite; else a copy with zeros for the others. */
export function finiteValues(values: Float32Array, what: string, report: Reporter): Float32Array {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at];
  if (Number.isFinite(sum)) return values;
  const count = values.filter((value) => !Number.isFinite(value)).length;
  report.add(SCENE.NUMBERS_REPAIRED, `Some ${what} are not finite.`, { count });
  return values.map((value) => (Number.isFinite(value) ? value : 0));
}

/** The same numbers if all fit a 32-bit float; else `fallback`. */
export function finiteOr<Numbers extends number[]>(
  values: Numbers,
  fallback: Numbers,
  what: string,
  report: Reporter,
): Numbers {
  if (values.every((value) => Number.isFinite(Math.fround(value)))) return values;
  report.add(SCENE.NUMBERS_REPAIRED, `Some ${what} are not finite.`);
  return fallback;
}
