import { maxOf } from '../../../core/collections.js';
import type { Codec } from '../../format.js';
import { readAni } from './read.js';
import { aniToScene } from './to-scene.js';
import type { AniDocument } from './types.js';
import { writeAni } from './write.js';

export const aniCodec: Codec<AniDocument> = {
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
