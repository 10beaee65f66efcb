import { groupBy } from '../../core/collections.js';
import { placeProps } from '../../games/scp/props.js';
import type { ModelCodec } from '../format.js';
import { type RmeshDocument, readRmesh } from './document.js';
import { rmeshToScene } from './to-scene/index.js';

export const rmeshCodec: ModelCodec<RmeshDocument> = {
  read: readRmesh,
  toScene: rmeshToScene,
  placeModels: placeProps,
  describe: async ({ triggers = [], entities }) => ({
    triggers: triggers.length,
    entities: [...groupBy(entities, ({ kind }) => kind)].map(([kind, { length }]) => `${kind}: ${length}`),
  }),
};
