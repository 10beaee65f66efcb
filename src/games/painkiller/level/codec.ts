import { stemOf } from '../../../core/files/paths.js';
import type { ModelCodec } from '../../../formats/format.js';
import { type EntityDocument, readEntity } from '../../../formats/painkiller/document/entity.js';
import { ownValuesOf } from '../../../formats/painkiller/document/entity-values.js';

export const levelCodec: ModelCodec<EntityDocument> = {
  read: readEntity,
  toScene: async (document, job) => (await import('./to-scene/index.js')).levelToScene(document, job),
  fromScene: async (scene, job) => (await import('./from-scene/index.js')).sceneToLevel(scene, job),
  keepsUnedited: true,
  describe: async (document, { path }) => ({ values: ownValuesOf(document, stemOf(path)) }),
  check: async (document, job) => (await import('./check.js')).checkLevel(document, job),
};
