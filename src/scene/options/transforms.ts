// The values of the options that turn, scale and move a whole model.

import { isRecord } from '../../core/collections.js';
import type { Vec3 } from '../../core/math/vector.js';
import { type OptionType, toNumber } from '../../core/options.js';

/** One change to a whole model, in glTF's axes. */
export type TransformStep =
  /** Degrees about X, then Y, then Z, counter-clockwise as seen from the axis's positive end. */
  | { rotate: Vec3 }
  /** A factor for each axis. A negative one mirrors. */
  | { scale: Vec3 }
  | { move: Vec3 }
  /** Where the X, Y and Z axes go: three numbers for each. */
  | { axes: number[] }
  /** Scales and moves the model so that its bounds are this box. `uniform` takes the smallest factor for all axes. */
  | { fit: [min: Vec3, max: Vec3]; uniform?: boolean };

const LARGEST = 1e12;
export const MOST_STEPS = 64;

const isNumbers = (value: unknown, count = 3): value is Vec3 =>
  Array.isArray(value) &&
  value.length === count &&
  value.every((item) => typeof item === 'number' && Math.abs(item) <= LARGEST);

const numbersSchema = (count = 3): object => ({
  type: 'array',
  items: { type: 'number' },
  minItems: count,
  maxItems: count,
});

export const ANGLES: OptionType<Vec3> = {
  wanted: 'degrees about X, Y and Z, as in [-90, 0, 0]',
  wantedAsText: 'degrees about X, Y and Z, such as -90,0,0',
  accepts: (value) => isNumbers(value),
  parse: (text) => text.split(',').map(toNumber),
  schema: numbersSchema(),
};

function isStep(step: unknown): boolean {
  if (!isRecord(step)) return false;
  const { uniform, ...rest } = step;
  const [[kind, value] = [], ...others] = Object.entries(rest);
  if (others.length > 0 || (uniform !== undefined && (kind !== 'fit' || typeof uniform !== 'boolean'))) return false;
  if (kind === 'fit') return Array.isArray(value) && value.length === 2 && value.every((corner) => isNumbers(corner));
  if (kind === 'scale') return isNumbers(value) && !value.includes(0);
  return kind === 'axes' ? isNumbers(value, 9) : (kind === 'rotate' || kind === 'move') && isNumbers(value);
}

export const TRANSFORM_STEPS: OptionType<TransformStep[]> = {
  wanted: `a list of up to ${MOST_STEPS} steps, each with one of rotate, scale, move, axes and fit, as in [{"scale": [1, 2, 1]}]`,
  accepts: (value): value is TransformStep[] =>
    Array.isArray(value) && value.length <= MOST_STEPS && value.every(isStep),
  schema: {
    type: 'array',
    maxItems: MOST_STEPS,
    items: {
      type: 'object',
      additionalProperties: false,
      properties: {
        rotate: numbersSchema(),
        scale: numbersSchema(),
        move: numbersSchema(),
        axes: numbersSchema(9),
        fit: { type: 'array', items: numbersSchema(), minItems: 2, maxItems: 2 },
        uniform: { type: 'boolean' },
      },
    },
  },
};
