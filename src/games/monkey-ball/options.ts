import { type OptionSpecs, toggle } from '../../core/options.js';
import type { Job } from '../../formats/format.js';
import type { GMA_OPTIONS } from '../../formats/gma/options.js';

export const STAGE_OPTIONS = {
  /** Stages and courses: `false` leaves the background out. */
  scenery: { type: toggle, on: 'both', usual: true, needsScene: true, help: 'leave out the background' },
} as const satisfies OptionSpecs;

export type StageJob = Job<typeof STAGE_OPTIONS & typeof GMA_OPTIONS>;
