import { groupBy } from '../../../core/collections.js';
import type { ModelCodec } from '../../format.js';
import { textOf } from '../fields.js';
import { checkMesh } from '../mesh/check.js';
import { readDat, writeDat } from './read.js';
import { datToScene } from './to-scene.js';
import type { DatDocument } from './types.js';

export const datCodec: ModelCodec<DatDocument> = {
  read: readDat,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeDat(document, job) }],
  toScene: datToScene,
  fromScene: async (scene, job) => (await import('./from-scene.js')).sceneToDat(scene, job),
  describe: async ({ objects }) => ({
    objects: Object.fromEntries(
      [...groupBy(objects, ({ content }) => content.kind)].map(([kind, all]) => [kind, all.length]),
    ),
  }),
  async check({ objects }, { report }): Promise<void> {
    for (const { name, content } of objects) {
      if (content.kind === 'WorldMesh') checkMesh(textOf(name), content.vertices, content.box, report);
    }
  },
};
