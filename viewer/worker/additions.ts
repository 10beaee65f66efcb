// Telling what the user means by files that arrive while others are open.

import { type Diagnostic, detect, type FileSource, load, openArchive } from 'relicmesh';
import { attempt, causeByName, fileNameOf, isImage, joinPath, pathSegments, withoutExtension } from 'relicmesh/toolkit';
import { blobOf, rangesOfBlob } from '../blob.js';
import { formatsOfName, isArchive, isCompanion, mayHoldModels } from '../library/entries.js';
import type { PickedFiles } from '../library/library.js';
import { isRecipeName } from '../library/opened-recipe.js';
import { namesakeOf } from '../library/placing.js';

/** What is known of the model that is open. */
export interface Expectation {
  /** Of its file. */
  path?: string;
  /** The files that it asks for, other than images. */
  wanted: string[];
  /** The user has said that the files are for it. */
  isForModel: boolean;
}

/** Files that are not to be opened as models. */
export interface Additions {
  /** What may be of use to a model, with each archive as a folder of its name. */
  files: PickedFiles;
  /** The path of the recipe among those. */
  recipe?: string;
  /** What the command says of the file that was most likely meant as a model. */
  refusal?: { name: string; diagnostic: Diagnostic };
}

/** A larger file is told by its start, as a disc can be. */
const MOST_BYTES_TO_DETECT = 2 ** 27;

const isAccessory = (path: string): boolean => isImage(path) || isCompanion(path);
const isRecipeAtTop = (path: string): boolean => isRecipeName(path) && pathSegments(path).length <= 2;

const startOf = (file: File): Promise<ArrayBuffer> => file.slice(0, MOST_BYTES_TO_DETECT).arrayBuffer();

/** The one file, so that a large archive is read by range. */
function sourceOf(path: string, file: File): FileSource {
  const open: FileSource['open'] = async (wanted) => (wanted === joinPath(path) ? rangesOfBlob(file) : undefined);
  return { open, read: async (wanted) => (await open(wanted))?.read(0, file.size) };
}

async function refusalOf(path: string, file: File): Promise<Additions['refusal']> {
  const open = async (): Promise<undefined> =>
    void (await (isArchive(path) ? load(path, { files: sourceOf(path, file) }) : load(await startOf(file), { path })));
  return attempt(open, ({ diagnostic }) => ({ name: fileNameOf(path), diagnostic }));
}

/** Undefined if there are models among the files, unless the open model asks for one of those and is not there itself. */
export async function additionsAmong(given: PickedFiles, expectation: Expectation): Promise<Additions | undefined> {
  const { path: model, wanted } = expectation;
  const isWanted = (path: string): boolean => namesakeOf(path, wanted) !== undefined;
  const areForModel = (paths: string[]): boolean =>
    expectation.isForModel || (model !== undefined && paths.some(isWanted) && !namesakeOf(model, paths));
  const paths = [...given.keys()];
  const isForModel = areForModel(paths);
  if (!isForModel && paths.some((path) => mayHoldModels(path) && !isArchive(path))) return undefined;
  const files: PickedFiles = new Map();
  const unreadable: string[] = [];
  const [lone] = given.size === 1 ? paths : [];
  for (const [path, file] of given) {
    if (isArchive(path) && !isWanted(path)) {
      if (!isForModel && formatsOfName(path).some(({ holdsGame }) => holdsGame)) return undefined;
      const archive = await attempt(() => openArchive(path, { files: sourceOf(path, file) }));
      if (!archive) {
        unreadable.push(path);
        continue;
      }
      if (!isForModel && archive.models.length > 0 && !areForModel(archive.entries)) return undefined;
      for (const entry of archive.entries.filter((name) => isAccessory(name) || isWanted(name) || isRecipeName(name))) {
        const bytes = await archive.files.read(joinPath(archive.folder, entry));
        if (bytes) files.set(joinPath(withoutExtension(path), entry), new File([blobOf(bytes)], fileNameOf(entry)));
      }
    } else if (isAccessory(path) || isWanted(path) || isRecipeAtTop(path) || (isForModel && mayHoldModels(path)))
      files.set(path, file);
    else if (lone && !isForModel && detect(await startOf(file), path)) return undefined;
    else if (lone && /\.json$/i.test(path)) return { files: given, recipe: path };
  }
  const meant =
    unreadable.at(0) ??
    paths.find((path) => causeByName(path)) ??
    (files.size === 0 && !expectation.isForModel ? paths[0] : undefined);
  const refusal = meant === undefined ? undefined : await refusalOf(meant, given.get(meant) as File);
  return { files, recipe: [...files.keys()].find(isRecipeAtTop), refusal };
}
