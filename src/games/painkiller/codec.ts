import { groupBy, maxOf, sumOf } from '../../core/collections.js';
import { plural, quote, type Reporter } from '../../core/diagnostics.js';
import type { ModelCodec, WrittenFiles } from '../../formats/format.js';
import { PAINKILLER } from '../../formats/painkiller/codes.js';
import { type AniDocument, readAni, writeAni } from '../../formats/painkiller/document/ani.js';
import { type DatDocument, readDat, writeDat } from '../../formats/painkiller/document/dat.js';
import { MAX_U16, textOf } from '../../formats/painkiller/document/fields.js';
import type { Vertices } from '../../formats/painkiller/document/mesh.js';
import { type MpkDocument, readMpk, writeMpk } from '../../formats/painkiller/document/mpk.js';
import { type PkmdlDocument, type PkmdlModel, readPkmdl, writePkmdl } from '../../formats/painkiller/document/pkmdl.js';
import { boundsOf } from '../../scene/geometry/vertices.js';
import type { Json } from '../../scene/types.js';
import { checkCacheOfMap, warnOfStaleCache } from './folders/collision-cache.js';
import { copyClips } from './folders/neighbours.js';
import { datToScene, mpkToScene } from './to-scene/levels.js';
import { aniToScene, pkmdlToScene } from './to-scene/models.js';

// Exporters compute the box before they round the positions.
const BOX_TOLERANCE = 1e-3;

function holds(box: Float32Array, positions: Float32Array): boolean {
  const { min, max } = boundsOf(positions);
  const isBelow = (low: number, high: number): boolean => low <= high + BOX_TOLERANCE * (1 + Math.abs(high));
  return [0, 1, 2].every((axis) => isBelow(box[axis], min[axis]) && isBelow(max[axis], box[axis + 3]));
}

/** Reports what the game would trip on, beyond the faults that making a scene brings to light. */
function checkMesh(name: string, { positions }: Vertices, box: Float32Array | undefined, report: Reporter): void {
  const count = positions.length / 3;
  if (count > MAX_U16 + 1) {
    report.add(
      PAINKILLER.LIMIT_PASSED,
      `${quote(name)} has ${plural(count, 'vertex', 'vertices')}; indices reach 65,536.`,
    );
  }
  if (box && count > 0 && !holds(box, positions)) {
    report.add(PAINKILLER.BOX_WRONG, `${quote(name)} has vertices outside its box.`);
  }
}

export const mpkCodec: ModelCodec<MpkDocument> = {
  read: readMpk,
  async rewrite(document, job): Promise<WrittenFiles> {
    const bytes = writeMpk(document, job);
    await warnOfStaleCache(bytes, job);
    return [{ path: job.path, bytes }];
  },
  toScene: mpkToScene,
  fromScene: async (scene, job) => (await import('./from-scene/levels.js')).sceneToMpk(scene, job),
  describe: async ({ meshes }) => ({
    meshes: meshes.length,
    meshesWithTwoUvSets: meshes.filter(({ vertices }) => vertices.lightmapUvs).length,
    materialRuns: sumOf(meshes, ({ materials }) => materials.length),
  }),
  async check(document, job): Promise<void> {
    for (const { name, vertices, box } of document.meshes) checkMesh(textOf(name), vertices, box, job.report);
    await checkCacheOfMap(() => document, job);
  },
};

export const datCodec: ModelCodec<DatDocument> = {
  read: readDat,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeDat(document, job) }],
  toScene: datToScene,
  fromScene: async (scene, job) => (await import('./from-scene/levels.js')).sceneToDat(scene, job),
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

function modelsOf({ objects }: PkmdlDocument): PkmdlModel[] {
  return objects.flatMap(({ content }) => (content.kind === 'unknown' ? [] : [content]));
}

export const pkmdlCodec: ModelCodec<PkmdlDocument> = {
  read: readPkmdl,
  rewrite: async (document, job, source) => [
    { path: job.path, bytes: writePkmdl(document, job) },
    ...(await copyClips(source, job.path)),
  ],
  toScene: pkmdlToScene,
  fromScene: async (scene, job) => (await import('./from-scene/models.js')).sceneToPkmdl(scene, job),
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

export const aniCodec: ModelCodec<AniDocument> = {
  read: readAni,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeAni(document, job) }],
  toScene: aniToScene,
  fromScene: async (scene, job) => (await import('./from-scene/models.js')).sceneToAni(scene, job),
  describe: async ({ duration, tracks }) => ({
    duration,
    tracks: tracks.length,
    keys: maxOf(tracks, ({ times }) => times.length),
  }),
};
