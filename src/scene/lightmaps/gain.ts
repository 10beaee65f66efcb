// glTF has no vertex colour above white, so light that is brighter goes into a brighter copy of the texture. That clips
// the texture's own bright texels, so each image gets the gain that leaves the least error. The work is on display values.
import { sumOf } from '../../core/collections.js';
import type { RgbaImage } from '../../image/rgba.js';
import { DISPLAY_GAMMA } from './light-field.js';

const GAINS = [1, 1.25, 1.5, 1.75, 2, 3, 4];
/** A greater gain has to lessen the typical error by this much. */
const WORTHWHILE = 1 / 255;
/** The histograms have this many steps from black to white. */
const STEPS = 32;
const LAST_STEP = STEPS * GAINS[GAINS.length - 1];
const MOST_TEXELS_COUNTED = 16_384;
/** The eye misses a texture's grain sooner than some of its brightness. */
const GRAIN_WEIGHT = 9;
const RGB = [0, 1, 2];

/** How light is shared between an image and the vertex colours. */
export interface Exposure {
  /** Multiplies the image's linear values. */
  gain: number;
  /** The vertex colour for one linear channel of light. */
  colorOf(light: number, channel: number): number;
}

export const AS_IT_IS: Exposure = { gain: 1, colorOf: (light) => Math.min(1, light) };

const stepOf = (light: number): number => Math.min(LAST_STEP, light ** (1 / DISPLAY_GAMMA) * STEPS);

/** For each channel, the share of the texels at each step. */
function sharesOf({ data }: RgbaImage): Float64Array[] {
  const stride = 4 * (Math.floor(data.length / 4 / MOST_TEXELS_COUNTED) | 1);
  const each = 1 / Math.ceil(data.length / stride);
  return RGB.map((channel) => {
    const shares = new Float64Array(STEPS + 1);
    for (let at = channel; at < data.length; at += stride) shares[Math.round((data[at] / 255) * STEPS)] += each;
    return shares;
  });
}

/** The vertex colour with which texels times `gain` come closest to texels times `light`, and the square error left. */
function bestColor(shares: Float64Array, gain: number, light: number): { color: number; error: number } {
  let [ours, mixed, wanted] = [0, 0, 0];
  for (let step = 0; step <= STEPS; step++) {
    const copy = Math.min(1, (step / STEPS) * gain);
    const lit = Math.min(1, (step / STEPS) * light);
    ours += shares[step] * copy * copy;
    mixed += shares[step] * copy * lit;
    wanted += shares[step] * lit * lit;
  }
  const best = ours > 0 ? mixed / ours : light / gain;
  const color = Math.min(1, best);
  return { color, error: GRAIN_WEIGHT * Math.max(0, wanted - best * mixed) + (best - color) ** 2 * ours };
}

/** How much of an image's surfaces is under light of each brightness. */
export class LightHistogram {
  readonly #areas = RGB.map(() => new Float64Array(LAST_STEP + 1));

  /** `light` is linear. */
  add(light: number, channel: number, area: number): void {
    this.#areas[channel][Math.round(stepOf(light))] += area;
  }

  get passesWhite(): boolean {
    return this.#areas.some((areas) => areas.some((area, step) => step > STEPS && area > 0));
  }

  exposureFor(pixels: RgbaImage): Exposure {
    const shares = sharesOf(pixels);
    const total = sumOf(this.#areas, (areas) => sumOf(areas, (area) => area));
    const trials = GAINS.map((gain) => {
      const bests = RGB.map((k) => Array.from(this.#areas[k], (_, step) => bestColor(shares[k], gain, step / STEPS)));
      const sum = sumOf(RGB, (k) => sumOf(bests[k].entries(), ([step, { error }]) => error * this.#areas[k][step]));
      return { gain, bests, error: Math.sqrt(sum / total) };
    });
    const least = Math.min(...trials.map(({ error }) => error));
    const { gain, bests } = trials.find(({ error }) => error <= least + WORTHWHILE) ?? trials[0];
    if (gain === 1) return AS_IT_IS;
    const colorOf = (light: number, channel: number): number => {
      const step = stepOf(light);
      const below = bests[channel][Math.floor(step)].color;
      return (below + (bests[channel][Math.ceil(step)].color - below) * (step % 1)) ** DISPLAY_GAMMA;
    };
    return { gain: gain ** DISPLAY_GAMMA, colorOf };
  }
}
