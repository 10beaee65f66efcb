import { groupBy } from '../../core/collections.js';
import type { Json } from '../../scene/types.js';
import type { FileCodec, Job, ModelCodec, WrittenFiles } from '../format.js';
import { selectedNames } from '../select.js';
import { byteOrderOfPath, resourcesOf, versionOf } from './document/container.js';
import { readNgc, writeNgc } from './document/ngc.js';
import { readArchive, readDamagedArchive } from './document/read.js';
import { KNOWN_TYPES, typeNameOf } from './document/records/index.js';
import type { DgcDocument, NgcDocument } from './document/types.js';
import { sourceInExtras } from './extras.js';
import { checkArchive, checkNameTable } from './rules/check.js';
import { archiveFiles, findNameTable, openLibrary } from './rules/library.js';
import { lodToJson } from './rules/lod-json.js';
import { findModel, listModels } from './rules/models.js';
import { refuseLostResources } from './rules/replaced.js';
import { addSharedArchives } from './rules/shared-archives.js';
import { dgcToScene } from './to-scene/index.js';

async function describeArchive(document: DgcDocument, job: Job): Promise<Record<string, Json>> {
  const library = await openLibrary(document, job);
  const resources = resourcesOf(document);
  const counts = [...groupBy(resources, typeNameOf)].map(([type, { length }]) => [type, length]);
  const [selected] = selectedNames(job.options).map((name) => findModel(library, name));
  return {
    version: versionOf(document),
    byteOrder: document.byteOrder,
    chunkSize: document.chunkSize,
    chunks: document.chunks.length,
    resources: Object.fromEntries(counts.sort()),
    opaque: resources.filter(({ type }) => type === 'opaque').length,
    ...(selected?.type === 'LOD' && { lod: lodToJson(selected.data, library.names) }),
  };
}

/** A smaller number is far more likely a count than a hash. */
const LARGEST_COUNT = 0xffff;

/** A resource that the name table lacks goes by its hexadecimal id, as its model does. */
async function namesOfIds(document: DgcDocument, job: Job): Promise<(id: number) => string | undefined> {
  const library = await openLibrary(document, job);
  return (id) =>
    id > LARGEST_COUNT && (library.names.has(id) || library.find(id)) ? library.names.nameOf(id) : KNOWN_TYPES.get(id);
}

async function rewriteArchive(document: DgcDocument, job: Job, source: Job): Promise<WrittenFiles> {
  // Opening the library is what warns of opaque records, by name.
  const { names } = await openLibrary(document, source);
  await refuseLostResources(document, job);
  const written = job.options.textureFormat
    ? (await import('./from-scene/bitmaps.js')).withTexelFormat(document, names, job)
    : document;
  return archiveFiles(written, (await findNameTable(document, source))?.bytes, job);
}

export const dgcCodec: ModelCodec<DgcDocument> = {
  read: (bytes, job) => readArchive(bytes, byteOrderOfPath(job.path), job),
  readDamaged: (bytes, job) => readDamagedArchive(bytes, byteOrderOfPath(job.path), job),
  namesOfIds,
  rewrite: rewriteArchive,
  toScene: dgcToScene,
  fromScene: async (scene, job) =>
    (await (await import('./write-back/index.js')).putBack(scene, job)) ??
    (await import('./from-scene/index.js')).sceneToDgc(scene, job),
  selectionOf(scene): string[] | undefined {
    const { models, partial } = sourceInExtras(scene);
    return partial ? models : undefined;
  },
  extract: async (document, job) => (await import('./folder/extract.js')).extractDgc(document, job),
  pack: async (folder, job) => (await import('./folder/pack.js')).packDgc(folder, job),
  listModels: async (document, job) => listModels(await openLibrary(document, job)),
  describe: describeArchive,
  async describeModel(document, job): Promise<object | undefined> {
    const [select] = selectedNames(job.options);
    return select === undefined
      ? undefined
      : (await import('./rules/lod-details.js')).describeLod(document, select, job);
  },
  async check(document, job): Promise<void> {
    const library = await openLibrary(document, job);
    await addSharedArchives(library, library.own, job);
    checkArchive(library);
  },
};

export const ngcCodec: FileCodec<NgcDocument> = {
  read: readNgc,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeNgc(document, job) }],
  describe: async ({ entries }) => ({ names: entries.length }),
  check: async (document, { report }) => checkNameTable(document, report),
};
