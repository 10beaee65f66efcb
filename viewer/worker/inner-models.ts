// The models inside a file, for the gallery.
import { Reporter } from '../../src/core/diagnostics.js';
import { fileNameOf, folderOf, joinPath } from '../../src/core/files/paths.js';
import type { Format } from '../../src/formats/format.js';
import { monkeyOfPath } from '../../src/games/monkey-ball/monkey/characters.js';
import { CHARACTER } from '../../src/node/server/recipe-options.js';
import { type Archive, mountOf, openEntry } from '../../src/pipeline/archive.js';
import { modelNamesOf } from '../../src/pipeline/inspect.js';
import { identify, type OpenFile } from '../../src/pipeline/open.js';
import type { InnerModel } from '../library/entries.js';

/** What is in a file. */
export interface Contents {
  /** The id of its format. */
  format?: string;
  models: InnerModel[];
}

/** Whether a file is worth reading just to list it. */
export function mayHoldSeveral(format: Format | undefined): boolean {
  return format?.options?.select !== undefined;
}

async function modelsOfDocument(file: OpenFile): Promise<InnerModel[]> {
  const names = await modelNamesOf(file);
  const { nameSeparator, options } = file.format;
  // The only model of a file is the file itself, unless names are paths into a larger whole.
  if (!nameSeparator) {
    const monkey = options?.character && monkeyOfPath(file.job.path);
    const parts = names.length === 1 ? [] : names.map((name) => ({ select: name, name, place: '' }));
    return monkey ? [{ select: CHARACTER, name: monkey.name, place: '' }, ...parts] : parts;
  }
  return names.map((select) => {
    const parts = select.split(nameSeparator);
    return { select, name: parts.pop() || select, place: parts.join(nameSeparator) };
  });
}

async function modelsOfEntry(archive: Archive, entry: string, { job }: OpenFile): Promise<InnerModel[]> {
  // A damaged entry stays in the list, and says what is wrong when it is opened.
  const models = await openEntry(archive, entry, job, new Reporter())
    .then(modelsOfDocument)
    .catch(() => []);
  return models.map(({ select, name }) => ({ select: `${entry}#${select}`, name, place: entry }));
}

export async function listInnerModels(file: OpenFile): Promise<InnerModel[]> {
  const archive = await mountOf(file);
  if (!archive) return modelsOfDocument(file);
  const models: InnerModel[][] = [];
  for (const entry of archive.models) {
    const format = await identify({ ...file.job, files: archive.files, path: joinPath(archive.folder, entry) });
    const own = archive.models.length > 1 ? [{ select: entry, name: fileNameOf(entry), place: folderOf(entry) }] : [];
    const inner = mayHoldSeveral(format) ? await modelsOfEntry(archive, entry, file) : [];
    models.push([...own, ...inner].map((model) => ({ ...model, format: format?.id })));
  }
  return models.flat();
}
