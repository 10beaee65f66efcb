import { maxOf } from '../../../core/collections.js';
import type { ModelCodec } from '../../format.js';
import { readAni, writeAni } from './read.js';
import { aniToScene } from './to-scene.js';
import type { AniDocument } from './types.js';

export const aniCodec: ModelCodec<AniDocument> = {
  read: readAni,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeAni(document, job) }],
  toScene: aniToScene,
  fromScene: async (scene, job) => (await import('./from-scene.js')).sceneToAni(scene, job),
  describe: async ({ duration, tracks }) => ({
    duration,
    tracks: tracks.length,
    keys: maxOf(tracks, ({ times }) => times.length),
  }),
};
