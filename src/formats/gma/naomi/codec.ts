import { sumOf } from '../../../core/collections.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { extensionOf } from '../../../core/files/paths.js';
import type { Job, ModelCodec } from '../../format.js';
import { GMA } from '../codes.js';
import { namedModels } from '../rules/names.js';
import { type NaomiDocument, readNaomi } from './document/read.js';
import { naomiAsGma, naomiToScene } from './to-scene.js';

/** The content has no signature, so it does not outweigh a name that the game would load as a GMA. */
function read(bytes: Uint8Array, job: Job): NaomiDocument {
  if (extensionOf(job.path) !== '.gma') return readNaomi(bytes, job);
  const advice = 'It looks like NaomiLib models; to read it so, take ".gma" off its name.';
  throw new RelicmeshError(GMA.BAD_HEADER, `The content is not that of a GMA. ${advice}`);
}

export const naomiCodec: ModelCodec<NaomiDocument> = {
  read,
  toScene: naomiToScene,
  listModels: async (document, job) => namedModels(naomiAsGma(document, job.report), job).map(({ name }) => name),
  describe: async ({ entries }) => ({
    slots: entries.length,
    emptySlots: entries.filter(({ model }) => !model).length,
    meshes: sumOf(entries, ({ model }) => model?.meshes.length ?? 0),
  }),
};
