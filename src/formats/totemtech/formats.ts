import type { Format } from '../format.js';

export const TOTEMTECH_FORMATS: Format[] = [];
