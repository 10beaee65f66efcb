import type { Format } from '../format.js';

export const ZIP_FORMATS = [] as const satisfies Format[];
