import { anyText, type OptionSpecs, oneOrMore, toggle } from '../../core/options.js';
import type { Job } from '../../formats/format.js';
import type { GMA_OPTIONS } from '../../formats/gma/options.js';

export const STAGE_OPTIONS = {
  /** Stages and courses: `false` leaves the background out. */
  scenery: { type: toggle, on: 'both', usual: true, needsScene: true, help: 'leave out the background' },
} as const satisfies OptionSpecs;

export type StageJob = Job<typeof STAGE_OPTIONS & typeof GMA_OPTIONS>;

export const MONKEY_OPTIONS = {
  /** GMA: assemble the monkey whose parts the file holds, and give it its motions as clips. */
  character: { type: toggle, on: 'load', needsScene: true, help: 'assemble a monkey, with its motions' },
  /** GMA: as `character`, with only the motions of these names. `*` stands for any text. */
  motions: {
    type: oneOrMore(anyText),
    on: 'load',
    flag: 'motion',
    argument: 'name',
    needsScene: true,
    help: 'a motion of the monkey; * is any text',
  },
} as const satisfies OptionSpecs;

export type MonkeyJob = Job<typeof MONKEY_OPTIONS & typeof GMA_OPTIONS>;
