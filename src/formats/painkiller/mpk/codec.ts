import { sumOf } from '../../../core/collections.js';
import type { ModelCodec } from '../../format.js';
import { textOf } from '../fields.js';
import { checkMesh } from '../mesh/check.js';
import { readMpk, writeMpk } from './read.js';
import { mpkToScene } from './to-scene.js';
import type { MpkDocument } from './types.js';

export const mpkCodec: ModelCodec<MpkDocument> = {
  read: readMpk,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeMpk(document, job) }],
  toScene: mpkToScene,
  fromScene: async (scene, job) => (await import('./from-scene.js')).sceneToMpk(scene, job),
  describe: async ({ meshes }) => ({
    meshes: meshes.length,
    meshesWithTwoUvSets: meshes.filter(({ vertices }) => vertices.lightmapUvs).length,
    materialRuns: sumOf(meshes, ({ materials }) => materials.length),
  }),
  async check({ meshes }, { report }): Promise<void> {
    for (const { name, vertices, box } of meshes) checkMesh(textOf(name), vertices, box, report);
  },
};
