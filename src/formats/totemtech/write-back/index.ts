// A scene of some models, written over the archive that has them: they are replaced, and every other record stays.

import { Reporter } from '../../../core/diagnostics.js';
import type { Scene } from '../../../scene/types.js';
import type { WrittenFiles } from '../../format.js';
import { TOTEM } from '../codes.js';
import { readNgc, writeNgc } from '../document/ngc.js';
import type { DgcDocument } from '../document/types.js';
import { reflectionLayers } from '../from-scene/materials.js';
import type { DgcJob } from '../options.js';
import { archiveFiles, findNameTable, type Library, openLibrary } from '../rules/library.js';
import { readReplaced } from '../rules/replaced.js';
import { findSkeletons } from '../to-scene/skins.js';
import { ArchiveChanges, SHOWS_MODELS } from './changes.js';
import { mentionsNearby } from './mentions.js';
import { type Replaceable, storedModel } from './model.js';
import { replaceModel } from './replace.js';
import { findTargets, isReplaceable } from './targets.js';

/** The archives near the job's that have records or a skeleton which the models need, and the library lacks. */
async function findFurther(ids: number[], library: Library, job: DgcJob): Promise<string[]> {
  const models = ids.flatMap((id) => {
    const top = library.find(id);
    return isReplaceable(top, library) ? storedModel(top, library) : [];
  });
  const missing = [...ids, ...models.flatMap((model) => [...model.ids])].filter((id) => !library.find(id));
  const skeletons = findSkeletons(library);
  const boneless = models.filter(({ skins }) => skins.some(({ id }) => !skeletons.has(id)));
  const shown = boneless.flatMap(({ top, lods }) => [top, ...lods].map(({ id }) => id));
  if (missing.length + shown.length === 0) return [];
  const mentions = await mentionsNearby(new Set([...missing, ...shown]), library.archives[0].byteOrder, job);
  const found = [
    ...missing.map((id) => mentions.find((mention) => mention.id === id)),
    ...shown.map((id) => mentions.find(({ typeId, names }) => SHOWS_MODELS.includes(typeId) && names.has(id))),
  ];
  return found.flatMap((mention) => mention?.archive ?? []);
}

/** The archive with all that these models need, even where `with` was given only for the export. */
async function openWhole(document: DgcDocument, ids: number[], job: DgcJob): Promise<Library> {
  for (let further = job.options.with ?? []; ; ) {
    const library = await openLibrary(document, {
      ...job,
      options: { ...job.options, with: further },
      report: new Reporter(),
    });
    const grown = [...new Set([...further, ...(await findFurther(ids, library, job))])];
    if (grown.length === further.length) return library;
    further = grown;
  }
}

/** Undefined if there is no archive at the job's path, or the scene stands for none of its models. */
export async function putBack(scene: Scene, job: DgcJob): Promise<WrittenFiles | undefined> {
  const document = await readReplaced(job);
  if (!document) return undefined;
  const targets = findTargets(scene, await openWhole(document, [], job), job);
  if (targets.length === 0) return undefined;
  const ids = targets.map(({ id }) => id);
  const library = await openWhole(document, ids, job);
  const { names } = library;
  const changes = new ArchiveChanges(library, job);
  for (const { id, scene: own } of targets)
    await replaceModel(library.find(id) as Replaceable, own, changes, job.options.merge === true);
  job.report.addAll(library.context.report.diagnostics.filter(({ code }) => code === TOTEM.REFERENCE_MISSING.code));
  const tableFile = names.entered.length > 0 ? await findNameTable(document, job) : undefined;
  const table = tableFile && readNgc(tableFile.bytes, job);
  const tableBytes = table && writeNgc({ ...table, entries: [...table.entries, ...names.entered] }, job);
  const [archive, written] = archiveFiles(changes.document(), tableBytes, job);
  const main = { ...archive, stored: reflectionLayers(scene) };
  return tableFile ? [main, { ...written, path: tableFile.path }] : [main];
}
