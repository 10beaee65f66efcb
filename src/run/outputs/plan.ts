import { contentKey } from '../../core/binary/bytes.js';
import { getOrCreate } from '../../core/collections.js';
import { quote, RelicmeshError } from '../../core/diagnostics.js';
import type { RunCache } from '../../core/files/cache.js';
import { describePath, type FileSource, type OutputFile } from '../../core/files/file-source.js';
import { extensionOf, folderOf, foldPath, withoutExtension } from '../../core/files/paths.js';
import type { Limits } from '../../core/limits.js';
import { OUTPUT } from '../../pipeline/output-codes.js';

/** A file that a model of the run relies on. */
export interface PlannedFile {
  path: string;
  /** The `contentKey` of its bytes. It is empty for a placeholder: a missing texture that the user may supply later. */
  hash: string;
  /** A model or a file attached to it, which no other model may share. */
  isExclusive?: boolean;
}

/** Where one model is written. */
export interface Site {
  output: string;
  /** What is there already. */
  files: FileSource;
  plan: OutputPlan;
  cache: RunCache;
  limits: Limits;
  /** `force` for one model is consent to replace the texture that an error named. For a batch it is not. */
  isAlone: boolean;
  /** The output folder, if the model stands in it as it stood in the input's. */
  tree?: string;
}

/** A model's files by their hashes, the model first. Hashing a large model takes time, so it is left out unless asked for. */
export function plannedFiles(files: OutputFile[], hashesAll = false): PlannedFile[] {
  return files.map(({ path, bytes, attached }, i) => {
    const isExclusive = i === 0 || attached === true;
    return { path, hash: isExclusive && !hashesAll ? 'unknown' : contentKey(bytes), isExclusive };
  });
}

const stemKeyOf = (path: string): string => withoutExtension(foldPath(path));

/**
 * All that one run reads, writes and leaves alone. Give the same plan to each `convert` or `save` of a batch, one after
 * another: no model then harms the files of another, whether or not they have been written yet.
 */
export class OutputPlan {
  readonly #inputs = new Set<string>();
  readonly #byStem = new Map<string, PlannedFile[]>();
  readonly #byHash = new Map<string, PlannedFile>();

  /** @internal */
  noteInputs(paths: Iterable<string>): void {
    for (const path of paths) this.#inputs.add(foldPath(path));
  }

  /** @internal */
  isInput(path: string): boolean {
    return this.#inputs.has(foldPath(path));
  }

  /** @internal The planned files that differ from a path in no more than extension and letter case. */
  namesakesOf(path: string): readonly PlannedFile[] {
    return this.#byStem.get(stemKeyOf(path)) ?? [];
  }

  /** @internal */
  at(path: string): PlannedFile | undefined {
    return this.namesakesOf(path).find((planned) => extensionOf(planned.path) === extensionOf(path));
  }

  /** @internal */
  withHash(folder: string, hash: string): PlannedFile | undefined {
    return this.#byHash.get(`${hash} ${foldPath(folder)}`);
  }

  /** @internal The first of these files whose path another model has for other content. */
  collisionAmong(files: PlannedFile[]): PlannedFile | undefined {
    return files.find(({ path, hash, isExclusive }) => {
      const planned = this.at(path);
      return planned && (isExclusive || planned.isExclusive || hash !== planned.hash);
    });
  }

  /** @internal `source` shows the path in an error. */
  checkFree(files: PlannedFile[], source: FileSource): void {
    const path = this.collisionAmong(files)?.path;
    if (path) throw new RelicmeshError(OUTPUT.CLASH, `Another model needs ${quote(describePath(source, path))}.`);
  }

  /** @internal */
  reserve(files: PlannedFile[]): void {
    for (const file of files) {
      if (this.at(file.path)) continue;
      getOrCreate(this.#byStem, stemKeyOf(file.path), () => []).push(file);
      getOrCreate(this.#byHash, `${file.hash} ${foldPath(folderOf(file.path))}`, () => file);
    }
  }
}
