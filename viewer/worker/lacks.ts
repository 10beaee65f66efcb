// What a model was read without.

import { allImages, isMissing } from 'relicmesh/scene';
import { type BrowsedModel, FORMATS, splitWrapper, withoutExtension } from 'relicmesh/toolkit';
import { formatsOfName, isCompanion } from '../library/entries.js';
import { namesakeOf } from '../library/placing.js';

export interface Lacks {
  kind: 'texture' | 'file';
  names: string[];
  /** Those of the names that are no images. */
  files: string[];
}

/** A format that has an option for a companion looks for one with its own stem. */
function withCompanions(name: string): string[] {
  const [format] = formatsOfName(name);
  const companions = FORMATS.filter(({ id, kind }) => kind === 'companion' && format.options?.[id]);
  return [name, ...companions.map(({ extensions }) => withoutExtension(splitWrapper(name).inner) + extensions[0])];
}

/**
 * The files to ask the user for. `listed` are the library's. Without a companion, the images that it would have held are
 * no files that anyone has.
 */
export function lacksOf({ file: { job }, scene }: BrowsedModel, listed: Iterable<string>): Lacks {
  const warnings = job.report.diagnostics.filter(({ severity }) => severity === 'warning');
  const named = warnings.flatMap(({ subjects }) => subjects).filter((name) => formatsOfName(name).length > 0);
  const present = named.length > 0 ? [...listed, ...(job.archive?.entries ?? [])] : [];
  const absent = named.filter((name) => isCompanion(name) || !namesakeOf(name, present));
  const files = [...new Set(absent.flatMap(withCompanions))];
  const images = absent.some(isCompanion) ? [] : allImages(scene).filter(isMissing);
  const names = [...new Set([...files, ...images.map(({ name }) => name)])];
  return { kind: files.length > 0 ? 'file' : 'texture', names, files };
}
