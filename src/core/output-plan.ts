import { contentKey } from './binary/bytes.js';
import { getOrCreate } from './collections.js';
import type { OutputFile } from './files/file-source.js';
import { extensionOf, folderOf, foldPath, withoutExtension } from './files/paths.js';

/** A file that a model of the run relies on. */
export interface PlannedFile {
  path: string;
  /** The `contentKey` of its bytes; or one of the two marks below. */
  content: string;
}

/** The content of a texture that the user is to supply later. */
export const AWAITED = 'awaited';
/** The content of a model or its attachment, which no other model may share. */
const UNSHARED = 'unshared';

/** What one conversion wants on the disk. It is plain data, so that a worker can make it. */
export interface Draft {
  /** The model first. */
  files: OutputFile[];
  /** The textures that it refers to, and does not write. */
  kept: PlannedFile[];
  /** The images because of which one of its texture files could not keep its name. */
  rivals?: string[];
}

const stemKeyOf = (path: string): string => withoutExtension(foldPath(path));

function claimsOf({ files, kept }: Draft): PlannedFile[] {
  const written = files.map(({ path, bytes, attached }, number) => ({
    path,
    content: number === 0 || attached ? UNSHARED : contentKey(bytes),
  }));
  return [...written, ...kept];
}

/**
 * All that one run reads, writes and leaves alone. Give the same plan to each `convert` or `save` of a batch, one after
 * another: no model then harms the files of another, whether or not they have been written yet.
 */
export class OutputPlan {
  readonly #inputs = new Set<string>();
  readonly #byStem = new Map<string, PlannedFile[]>();
  readonly #byContent = new Map<string, PlannedFile>();

  /** @internal `--force` for one model is consent to replace the texture that an error named. For a batch it is not. */
  readonly scope: 'batch' | 'one model';

  /** @internal */
  constructor(scope: OutputPlan['scope'] = 'batch') {
    this.scope = scope;
  }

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
  withContent(folder: string, content: string): PlannedFile | undefined {
    return this.#byContent.get(`${content} ${foldPath(folder)}`);
  }

  /** @internal A file of the draft whose place is promised to other content. */
  clashOf(draft: Draft): string | undefined {
    const clashes = ({ path, content }: PlannedFile): boolean => {
      const planned = this.at(path);
      return planned !== undefined && (content === UNSHARED || content !== planned.content);
    };
    return this.#byStem.size === 0 ? undefined : claimsOf(draft).find(clashes)?.path;
  }

  /** @internal */
  accept(draft: Draft): void {
    for (const claim of claimsOf(draft)) {
      if (this.at(claim.path)) continue;
      getOrCreate(this.#byStem, stemKeyOf(claim.path), () => []).push(claim);
      getOrCreate(this.#byContent, `${claim.content} ${foldPath(folderOf(claim.path))}`, () => claim);
    }
  }
}
