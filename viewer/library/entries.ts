// What the gallery lists.
import { fileNameOf, folderOf } from '../../src/core/paths.js';
import type { Format } from '../../src/formats/format.js';
import { formatsWithExtension, splitWrapper } from '../../src/pipeline/detect.js';
import { type Library, type ModelRef, shownPath } from './library.js';

export interface Entry {
  ref: ModelRef;
  name: string;
  /** The folder or the file that it is in. */
  place: string;
  /** In lower case: its path, and the name of its model. */
  searchText: string;
  /** The models inside a file. Undefined until the file has been looked into. */
  models?: Entry[];
}

/** A model inside a file. */
export interface InnerModel {
  select: string;
  name: string;
  place: string;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** The formats that a file's name allows, with or without a wrapper. */
export function formatsOfName(path: string): Format[] {
  return formatsWithExtension(splitWrapper(path).inner);
}

export function mayHoldModels(path: string): boolean {
  return formatsOfName(path).some(({ kind }) => kind === 'model' || kind === 'archive');
}

/** Many programs write ".dat" and ".pak" files. */
export function isSurelyModel(path: string): boolean {
  return formatsOfName(path).some(({ sharesExtension }) => !sharesExtension);
}

function fileEntry(library: Library, path: string): Entry {
  const shown = shownPath(library, path);
  const place = shown.includes('/') ? folderOf(shown) : '';
  return { ref: { path }, name: fileNameOf(path), place, searchText: shown.toLowerCase() };
}

/** A lone file is listed whatever its name, since its content may tell its format. */
export function listEntries(library: Library): Entry[] {
  const all = library.only ? [library.only] : [...library.files.keys()];
  const paths = all.length === 1 ? all : all.filter(mayHoldModels);
  const entries = paths.map((path) => fileEntry(library, path));
  return entries.sort((a, b) => byName(a.place, b.place) || byName(a.name, b.name));
}

export function modelEntry(file: Entry, { select, name, place }: InnerModel): Entry {
  return {
    ref: { path: file.ref.path, select },
    name,
    place: place || file.name,
    searchText: `${file.searchText} ${select.toLowerCase()}`,
    models: [],
  };
}

/** The test for what was typed in the search box: each word must occur. */
export function matcherFor(query: string): (entry: Entry) => boolean {
  const words = query.toLowerCase().split(/\s+/);
  return ({ searchText }) => words.every((word) => searchText.includes(word));
}
