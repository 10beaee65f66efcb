// What a model was read without.

import { allImages, isMissing } from 'relicmesh/scene';
import { formatsWithExtension } from 'relicmesh/toolkit';
import type { ReadModel } from './model-reader.js';

export interface Lacks {
  kind: 'texture' | 'file';
  names: string[];
}

/** The files to ask the user for. Without a companion, the images that it would have held are no files that anyone has. */
export function lacksOf({ file: { job }, scene }: ReadModel): Lacks {
  const isCompanion = (name: string): boolean => formatsWithExtension(name).some(({ kind }) => kind === 'companion');
  const warnings = job.report.diagnostics.filter(({ severity }) => severity === 'warning');
  const companions = warnings.flatMap(({ subjects }) => subjects).filter(isCompanion);
  if (companions.length > 0) return { kind: 'file', names: companions };
  const names = allImages(scene).flatMap((image) => (isMissing(image) ? [image.name] : []));
  return { kind: 'texture', names: [...new Set(names)] };
}
