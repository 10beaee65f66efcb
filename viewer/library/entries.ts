// What the gallery lists.

import type { Format, InnerModel, ModelRef } from 'relicmesh/toolkit';
import { fileNameOf, folderOf, formatsWithExtension, groupBy, splitWrapper } from 'relicmesh/toolkit';
import { type Library, shownPath } from './library.js';

export const TRAITS = ['animated', 'missing-textures', 'failed'] as const;
export type Trait = (typeof TRAITS)[number];

export interface Entry {
  ref: ModelRef;
  name: string;
  /** The folder or the file that it is in. */
  place: string;
  /** The part of its place that tells it from others of its name. */
  mark?: string;
  /** In lower case: its path, and the name of its model. */
  searchText: string;
  /** The id of its format: by its name, until it has been read. */
  format?: string;
  /** Undefined until it has been read as a model. */
  traits?: Trait[];
  /** The models inside a file. Undefined until the file has been looked into. */
  models?: Entry[];
  /** `models` has an archive's entries, but not yet the models inside those. */
  isPartial?: boolean;
}

export interface Filter {
  /** Each word must occur. */
  query: string;
  format?: string;
  trait?: Trait;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** The formats that a file's name allows, with or without a wrapper. */
export function formatsOfName(path: string): readonly Format[] {
  return formatsWithExtension(splitWrapper(path).inner);
}

export const isArchive = (path: string): boolean => formatsOfName(path).some(({ kind }) => kind === 'archive');
export const isCompanion = (path: string): boolean => formatsOfName(path).some(({ kind }) => kind === 'companion');

/** A wrapper such as "STAGE013.lz" does not name what it holds. */
export function mayHoldModels(path: string): boolean {
  const formats = formatsOfName(path);
  if (formats.length === 0) return splitWrapper(path).wrapper !== undefined;
  return formats.some(({ kind }) => kind === 'model' || kind === 'archive');
}

/** Many programs write ".dat" and ".pak" files. */
export function isSurelyModel(path: string): boolean {
  return formatsOfName(path).some(({ sharesExtension }) => !sharesExtension);
}

/** Marks entries of one name by their places, without the start and the end that all of those share. */
function tellApart(entries: Entry[]): Entry[] {
  for (const namesakes of groupBy(entries, ({ name }) => name.toLowerCase()).values()) {
    if (namesakes.length === 1) continue;
    const places = namesakes.map(({ place }) => place.split(/(?<=[/>])|(?=[/>])/));
    const isShared = (at: number): boolean =>
      places.every((parts) => parts.length > 1 && parts.at(at) === places[0].at(at));
    while (isShared(0)) for (const parts of places) parts.shift();
    while (isShared(-1)) for (const parts of places) parts.pop();
    const marks = places.map((parts) => parts.join(''));
    const areAlike = new Set(marks).size < marks.length;
    for (const [i, entry] of namesakes.entries()) entry.mark = areAlike ? `${marks[i]} (${i + 1})` : marks[i];
  }
  return entries;
}

function fileEntry(library: Library, path: string): Entry {
  const shown = shownPath(library, path);
  const place = shown.includes('/') ? folderOf(shown) : '';
  const format = formatsOfName(path).at(0)?.id;
  return { ref: { path }, name: fileNameOf(path), place, searchText: shown.toLowerCase(), format };
}

/** A lone file is listed whatever its name, since its content may tell its format. */
export function listEntries(library: Library): Entry[] {
  const all = library.only ? [library.only] : [...library.files.keys()].filter((path) => !library.added.has(path));
  const paths = all.length === 1 ? all : all.filter(mayHoldModels);
  const entries = paths.map((path) => fileEntry(library, path));
  return tellApart(entries.sort((a, b) => byName(a.place, b.place) || byName(a.name, b.name)));
}

/** The entries of a library that has been listed again. Those that it had before stay the same objects. */
export function relistEntries(library: Library, earlier: Entry[]): Entry[] {
  const known = new Map(earlier.map((entry) => [entry.ref.path, entry]));
  return listEntries(library).map((entry) => Object.assign(known.get(entry.ref.path) ?? entry, { mark: entry.mark }));
}

/** Whether a file may have models that are not listed yet. */
export const isUnlisted = ({ models, isPartial }: Entry): boolean => !models || isPartial === true;

/** Those that the file has already stay the same objects. */
export function modelEntries(file: Entry, models: InnerModel[]): Entry[] {
  const known = new Map(file.models?.map((entry) => [entry.ref.select, entry]));
  const entries = models.map(
    ({ select, name, place, format }) =>
      known.get(select) ?? {
        ref: { path: file.ref.path, select },
        name,
        place: place || file.name,
        searchText: `${file.searchText} ${select} ${name}`.toLowerCase().replaceAll('\\', '/'),
        format: format ?? file.format,
        models: [],
      },
  );
  return tellApart(entries);
}

export function matcherFor({ query, format, trait }: Filter): (entry: Entry) => boolean {
  // Windows and many games write paths with backslashes.
  const words = query.toLowerCase().replaceAll('\\', '/').split(/\s+/);
  return (entry) =>
    words.every((word) => entry.searchText.includes(word)) &&
    (!format || entry.format === format) &&
    (!trait || entry.traits?.includes(trait) === true);
}
