// glTF has no vertex colour above white, so light that is brighter goes into a brighter copy of the texture. That clips
// the texture's own bright texels, so each image gets the gain that leaves the least error.
import { linearToSrgb, srgbToLinear } from '../../core/math/color.js';
import type { RgbaImage } from '../../image/rgba.js';
import { DISPLAY_GAMMA } from './light-field.js';

/** On display values. */
const GAINS = [1, 1.25, 1.5, 1.75, 2, 3, 4];
/** A greater gain has to lessen the mean error by this much, in display values. */
const WORTHWHILE = 0.5 / 255;
const STEPS_PER_UNIT = 32;
const MOST_TEXELS_COUNTED = 16_384;

const sumOfAll = (numbers: Float64Array): number => numbers.reduce((sum, number) => sum + number, 0);

/** How much of an image's surfaces is under light of each brightness. */
export class LightHistogram {
  readonly #areas = new Float64Array(STEPS_PER_UNIT * GAINS[GAINS.length - 1] + 1);

  /** `light` is one linear channel. */
  add(light: number, area: number): void {
    this.#areas[Math.min(this.#areas.length - 1, Math.round(light ** (1 / DISPLAY_GAMMA) * STEPS_PER_UNIT))] += area;
  }

  get passesWhite(): boolean {
    return this.#areas.some((area, step) => step > STEPS_PER_UNIT && area > 0);
  }

  /** The factor for the image's linear values, by which the light is then divided. */
  gainFor({ data }: RgbaImage): number {
    const texels = new Float64Array(STEPS_PER_UNIT + 1);
    const stride = 4 * (Math.floor(data.length / 4 / MOST_TEXELS_COUNTED) | 1);
    for (let at = 0; at < data.length; at += stride)
      for (let k = 0; k < 3; k++) texels[Math.round((data[at + k] / 255) * STEPS_PER_UNIT)]++;
    const errorWith = (gain: number): number => {
      let sum = 0;
      for (const [step, area] of this.#areas.entries()) {
        const light = (step / STEPS_PER_UNIT) ** DISPLAY_GAMMA;
        for (let level = 0; area > 0 && level < texels.length; level++) {
          const texel = srgbToLinear(level / STEPS_PER_UNIT);
          const drawn = Math.min(1, texel * gain) * Math.min(1, light / gain);
          sum += area * texels[level] * (linearToSrgb(texel * light) - linearToSrgb(drawn));
        }
      }
      return sum / sumOfAll(this.#areas) / sumOfAll(texels);
    };
    const gains = GAINS.map((gain) => gain ** DISPLAY_GAMMA);
    const errors = gains.map(errorWith);
    return gains[errors.findIndex((error) => error <= Math.min(...errors) + WORTHWHILE)] ?? 1;
  }
}
