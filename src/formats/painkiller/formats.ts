import type { Format } from '../format.js';

export const PAINKILLER_FORMATS: Format[] = [];
