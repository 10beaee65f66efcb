import type { Format } from '../../format.js';

export const STAGE_FORMATS = [] as const satisfies Format[];
