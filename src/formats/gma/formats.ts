import type { Format } from '../format.js';

export const GMA_FORMATS: Format[] = [];
