import type { OutputTarget, UndoNote } from '../run/conversion.js';
import { diskFiles, locateFrom } from './disk.js';
import { FileWriter } from './write.js';

/** Node reads no larger file. An output may be larger than the limit on inputs. */
const LARGEST_FILE = 2 ** 31 - 1;

/**
 * The disk as the place of a run's outputs. It keeps the files that a run replaces, for `undo`. Relative paths start at
 * `root`. Aborting `signal` stops a write.
 */
export function diskTarget(root = '.', { signal }: { signal?: AbortSignal } = {}): OutputTarget {
  const writer = new FileWriter({ force: true, signal });
  const located = (undo: UndoNote): UndoNote => ({ ...undo, output: locateFrom(root, undo.output) });
  return {
    ...diskFiles(root, { limits: { maxBytes: LARGEST_FILE } }),
    write: (files, undo) =>
      writer.write(
        files.map((file) => ({ ...file, path: locateFrom(root, file.path) })),
        { undo: undo && located(undo) },
      ),
    remove: (path, undo) => writer.remove(locateFrom(root, path), located(undo)),
    finish: () => writer.finish(),
    protect: (paths) => writer.protect(paths.map((path) => locateFrom(root, path))),
  };
}
