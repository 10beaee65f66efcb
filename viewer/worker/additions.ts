// Telling what the user means by files that arrive while a model is open.

import { detect, type FileSource, openArchive } from 'relicmesh';
import { isImage, joinPath, withoutExtension } from 'relicmesh/toolkit';
import { blobOf, rangesOfBlob } from '../blob.js';
import { formatsOfName, mayHoldModels } from '../library/entries.js';
import type { PickedFiles } from '../library/library.js';

const isArchive = (path: string): boolean => formatsOfName(path).some(({ kind }) => kind === 'archive');
const isAccessory = (path: string): boolean =>
  isImage(path) || formatsOfName(path).some(({ kind }) => kind === 'companion');

/** A larger file is told by its start, as a disc can be. */
const MOST_BYTES_TO_DETECT = 2 ** 27;

/** The one file, so that a large archive is read by range. */
function sourceOf(path: string, file: File): FileSource {
  const open: FileSource['open'] = async (wanted) => (wanted === joinPath(path) ? rangesOfBlob(file) : undefined);
  return { open, read: async (wanted) => (await open(wanted))?.read(0, file.size) };
}

/**
 * The textures and companions among these files, with each archive as a folder of its name. Undefined if there are
 * models among them, unless they are all meant `forOpenModel`.
 */
export async function accessoriesAmong(files: PickedFiles, forOpenModel: boolean): Promise<PickedFiles | undefined> {
  const paths = [...files.keys()];
  if (!forOpenModel && paths.some((path) => mayHoldModels(path) && !isArchive(path))) return undefined;
  const found: PickedFiles = new Map();
  for (const [path, file] of files) {
    if (isArchive(path)) {
      if (!forOpenModel && formatsOfName(path).some(({ holdsGame }) => holdsGame)) return undefined;
      const archive = await openArchive(path, { files: sourceOf(path, file) });
      if (!forOpenModel && archive.models.length > 0) return undefined;
      for (const entry of archive.entries.filter(isAccessory)) {
        const bytes = await archive.files.read(joinPath(archive.folder, entry));
        if (bytes) found.set(joinPath(withoutExtension(path), entry), new File([blobOf(bytes)], entry));
      }
    } else if (isAccessory(path) || (forOpenModel && mayHoldModels(path))) found.set(path, file);
    else if (files.size === 1 && !forOpenModel && detect(await file.slice(0, MOST_BYTES_TO_DETECT).arrayBuffer(), path))
      return undefined;
  }
  return found;
}
