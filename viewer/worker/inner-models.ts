// The models inside a file, for the gallery.
import { Reporter } from '../../src/core/diagnostics.js';
import { fileNameOf, folderOf } from '../../src/core/paths.js';
import { type Archive, mountOf, openEntry } from '../../src/pipeline/archive.js';
import { modelNamesOf } from '../../src/pipeline/inspect.js';
import type { OpenFile } from '../../src/pipeline/open.js';
import { formatsOfName, type InnerModel } from '../library/entries.js';

/** Whether a file of this name is worth reading just to list it. */
export function mayHoldSeveral(path: string): boolean {
  return formatsOfName(path).some(({ options }) => options?.select);
}

async function modelsOfDocument(file: OpenFile): Promise<InnerModel[]> {
  const names = await modelNamesOf(file);
  const { nameSeparator } = file.format;
  // The only model of a file is the file itself, unless names are paths into a larger whole.
  if (!nameSeparator) return names.length === 1 ? [] : names.map((name) => ({ select: name, name, place: '' }));
  return names.map((select) => {
    const parts = select.split(nameSeparator);
    return { select, name: parts.pop() || select, place: parts.join(nameSeparator) };
  });
}

async function modelsOfEntry(archive: Archive, entry: string, { job }: OpenFile): Promise<InnerModel[]> {
  if (!mayHoldSeveral(entry)) return [];
  // A damaged entry stays in the list, and says what is wrong when it is opened.
  const models = await openEntry(archive, entry, job, new Reporter())
    .then(modelsOfDocument)
    .catch(() => []);
  return models.map(({ select, name }) => ({ select: `${entry}#${select}`, name, place: fileNameOf(entry) }));
}

export async function listInnerModels(file: OpenFile): Promise<InnerModel[]> {
  const archive = await mountOf(file);
  if (!archive) return modelsOfDocument(file);
  const models: InnerModel[][] = [];
  for (const entry of archive.models) {
    if (archive.models.length > 1) models.push([{ select: entry, name: fileNameOf(entry), place: folderOf(entry) }]);
    models.push(await modelsOfEntry(archive, entry, file));
  }
  return models.flat();
}
