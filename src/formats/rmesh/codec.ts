import { groupBy } from '../../core/collections.js';
import type { ModelCodec } from '../format.js';
import { type RmeshDocument, readRmesh } from './document.js';
import { rmeshToScene } from './to-scene/index.js';

export const rmeshCodec: ModelCodec<RmeshDocument> = {
  read: readRmesh,
  toScene: rmeshToScene,
  describe: async ({ triggers = [], entities }) => ({
    triggers: triggers.length,
    entities: [...groupBy(entities, ({ kind }) => kind)].map(([kind, { length }]) => `${kind}: ${length}`),
  }),
};
