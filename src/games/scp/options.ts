import { type OptionSpecs, toggle } from '../../core/options.js';
import type { Job } from '../../formats/format.js';

export const RMESH_OPTIONS = {
  /** RMesh: put the models that a room names in their places. */
  props: {
    type: toggle,
    on: 'load',
    needsScene: true,
    inViewer: true,
    help: 'put the models that a room names in place',
  },
} as const satisfies OptionSpecs;

export type RmeshJob = Job<typeof RMESH_OPTIONS>;
