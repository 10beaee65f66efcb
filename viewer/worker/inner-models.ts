// The models inside a file, for the gallery.
import { Reporter } from '../../src/core/diagnostics.js';
import { fileNameOf, folderOf } from '../../src/core/paths.js';
import { type Archive, mountOf, openEntry } from '../../src/pipeline/archive.js';
import { modelNamesOf } from '../../src/pipeline/inspect.js';
import type { OpenFile } from '../../src/pipeline/open.js';
import { formatsOfName, type InnerModel } from '../library/entries.js';

/** Whether a file of this name is worth reading just to list it. */
export async function mayHoldSeveral(path: string): Promise<boolean> {
  const codecs = await Promise.all(formatsOfName(path).map((format) => format.load()));
  return codecs.some(({ listModels, mount }) => listModels ?? mount);
}

async function modelsOfDocument(file: OpenFile): Promise<InnerModel[]> {
  const names = await modelNamesOf(file);
  // The only model of a model file is the file itself.
  if (names.length === 1 && file.format.kind === 'model') return [];
  return names.map((select) => {
    // TotemTech's names are paths, with ">" between their parts.
    const [, place = '', name = select] = /^(.*)>(.+)$/.exec(select) ?? [];
    return { select, name, place };
  });
}

async function modelsOfEntry(archive: Archive, entry: string, { job }: OpenFile): Promise<InnerModel[]> {
  if (!(await mayHoldSeveral(entry))) return [];
  // A damaged entry stays in the list, and says what is wrong when it is opened.
  const models = await openEntry(archive, entry, job, new Reporter())
    .then(modelsOfDocument)
    .catch(() => []);
  return models.map(({ select, name }) => ({ select: `${entry}#${select}`, name, place: fileNameOf(entry) }));
}

export async function listInnerModels(file: OpenFile): Promise<InnerModel[]> {
  const archive = mountOf(file);
  if (!archive) return modelsOfDocument(file);
  const models: InnerModel[][] = [];
  for (const entry of archive.models) {
    if (archive.models.length > 1) models.push([{ select: entry, name: fileNameOf(entry), place: folderOf(entry) }]);
    models.push(await modelsOfEntry(archive, entry, file));
  }
  return models.flat();
}
