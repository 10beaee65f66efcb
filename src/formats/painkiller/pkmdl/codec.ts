import { maxOf, sumOf } from '../../../core/collections.js';
import type { Json } from '../../../scene/types.js';
import type { ModelCodec } from '../../format.js';
import { textOf } from '../fields.js';
import { checkMesh } from '../mesh/check.js';
import { readPkmdl, writePkmdl } from './read.js';
import { pkmdlToScene } from './to-scene.js';
import type { PkmdlDocument, PkmdlModel } from './types.js';

function modelsOf({ objects }: PkmdlDocument): PkmdlModel[] {
  return objects.flatMap(({ content }) => (content.kind === 'unknown' ? [] : [content]));
}

export const pkmdlCodec: ModelCodec<PkmdlDocument> = {
  read: readPkmdl,
  rewrite: async (document, job) => [{ path: job.path, bytes: writePkmdl(document, job) }],
  toScene: pkmdlToScene,
  fromScene: async (scene, job) => (await import('./from-scene.js')).sceneToPkmdl(scene, job),
  async describe(document): Promise<Record<string, Json>> {
    const models = modelsOf(document);
    const meshes = models.flatMap((model) => model.meshes);
    return {
      bones: sumOf(models, ({ bones }) => bones.length),
      meshes: meshes.length,
      mostWeightsPerVertex: maxOf(meshes, ({ skin }) => maxOf(skin.counts, (count) => count)),
    };
  },
  async check(document, { report }): Promise<void> {
    for (const { name, vertices } of modelsOf(document).flatMap(({ meshes }) => meshes)) {
      checkMesh(textOf(name), vertices, undefined, report);
    }
  },
};
