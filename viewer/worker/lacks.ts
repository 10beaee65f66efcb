// What a model was read without.
import { stemOf } from '../../src/core/files/paths.js';
import { FORMATS } from '../../src/pipeline/table.js';
import { allImages, isMissing } from '../../src/scene/index.js';
import type { ReadModel } from './model-reader.js';

export interface Lacks {
  kind: 'texture' | 'file';
  names: string[];
}

/**
 * The files to ask the user for. A companion that was not found has a warning named after its format, such as
 * GMA_TPL_MISSING; the images that it would have held are no files that anyone has.
 */
export function lacksOf({ file: { job }, scene }: ReadModel): Lacks {
  const companions = FORMATS.filter(({ kind }) => kind === 'companion').flatMap(({ id, extensions: [extension] }) => {
    const isAboutIt = new RegExp(`(^|_)${id}_(MISSING|UNREADABLE)$`, 'i');
    const warnings = job.report.diagnostics.filter(
      ({ severity, code }) => severity === 'warning' && isAboutIt.test(code),
    );
    const named = new RegExp(`[^\\s"/\\\\]+\\${extension}\\b`, 'i');
    return warnings.map(({ message }) => named.exec(message)?.[0] ?? stemOf(job.path) + extension);
  });
  if (companions.length > 0) return { kind: 'file', names: companions };
  const names = allImages(scene).flatMap((image) => (isMissing(image) ? [image.name] : []));
  return { kind: 'texture', names: [...new Set(names)] };
}
