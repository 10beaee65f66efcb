import { resolve } from 'node:path';
import type { OutputTarget } from '../run/conversion.js';
import { diskFiles } from './disk.js';
import { FileWriter, removeFile } from './write.js';

/** Node reads no larger file. An output may be larger than the limit on inputs. */
const LARGEST_FILE = 2 ** 31 - 1;

/** The disk as the place of a run's outputs. Relative paths start at `root`. Aborting `signal` stops a write. */
export function diskTarget(root = '.', { signal }: { signal?: AbortSignal } = {}): OutputTarget {
  const writer = new FileWriter({ force: true, signal });
  return {
    ...diskFiles(root, { limits: { maxBytes: LARGEST_FILE } }),
    write: (files) => writer.write(files.map((file) => ({ ...file, path: resolve(root, file.path) }))),
    remove: async (path) => removeFile(resolve(root, path)),
    protect: (paths) => writer.protect(paths.map((path) => resolve(root, path))),
  };
}
