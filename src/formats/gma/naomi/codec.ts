import { sumOf } from '../../../core/collections.js';
import type { ModelCodec } from '../../format.js';
import { namedModels } from '../game/names.js';
import { type NaomiDocument, readNaomi } from './document/read.js';
import { naomiAsGma, naomiToScene } from './to-scene.js';

export const naomiCodec: ModelCodec<NaomiDocument> = {
  read: readNaomi,
  toScene: naomiToScene,
  listModels: async (document, job) => namedModels(naomiAsGma(document, job.report), job).map(({ name }) => name),
  describe: async ({ entries }) => ({
    slots: entries.length,
    emptySlots: entries.filter(({ model }) => !model).length,
    meshes: sumOf(entries, ({ model }) => model?.meshes.length ?? 0),
  }),
};
