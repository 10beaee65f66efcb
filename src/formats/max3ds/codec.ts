import type { ModelCodec } from '../format.js';
import { type Max3dsDocument, read3ds } from './document.js';
import { max3dsToScene } from './to-scene/index.js';

export const max3dsCodec: ModelCodec<Max3dsDocument> = { read: read3ds, toScene: max3dsToScene };
