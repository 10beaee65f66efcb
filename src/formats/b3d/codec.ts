import { Reporter } from '../../core/diagnostics.js';
import type { Json } from '../../scene/types.js';
import type { ModelCodec } from '../format.js';
import { type B3dDocument, readB3d, writeB3d } from './document.js';
import { outline, sequencesOf } from './rules/outline.js';
import { b3dToScene } from './to-scene/index.js';

export const b3dCodec: ModelCodec<B3dDocument> = {
  read: readB3d,
  toScene: b3dToScene,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeB3d(document, job) }],
  fromScene: async (scene, job) => (await import('./from-scene/index.js')).sceneToB3d(scene, job),
  async describe(document, { options }): Promise<Record<string, Json>> {
    const file = outline(document, options.textEncoding, new Reporter());
    const sequences = sequencesOf(file).map(({ name, first, last }) => `${name}: ${first} to ${last}`);
    return { version: document.version, ...(sequences.length > 0 && { sequences }) };
  },
};
