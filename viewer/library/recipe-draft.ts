// All that the page does to the models, as one recipe. Models are read through it, so the command can do the same.

import type { Recipe, RecipeRule } from 'relicmesh';
import type { ModelRef, ModelTarget, RuleOptions } from 'relicmesh/toolkit';
import {
  amendRecipe,
  folderOf,
  isBelow,
  joinPath,
  literalPattern,
  mapOptionPaths,
  pathsInOptions,
  relativePath,
} from 'relicmesh/toolkit';
import { defaultRules, flagRules } from './base-rules.js';
import { isArchive } from './entries.js';
import { type Library, type PickedFiles, withFiles } from './library.js';
import type { OpenedRecipe } from './opened-recipe.js';

/** A null takes back what an earlier rule gave. */
export type Changes = RuleOptions;

/** A model as the gallery and as the rules know it. */
export interface Subject extends ModelTarget {
  ref: ModelRef;
  /** It could not be read, so only its `ref` is sure. */
  isUnread?: boolean;
}

/** The changes to one model. Its paths are the library's. */
export interface Edit
  extends Pick<Subject, 'ref' | 'path' | 'as' | 'choice'>,
    Pick<RecipeRule, 'archive' | 'variants'> {
  changes: Changes;
  /** The names of the changes that a download has, as they are. */
  downloaded: string[];
}

interface AddedFile {
  file: File;
  /** The library had a file at its path. */
  isReplacement: boolean;
  /** A model has read it. */
  isUsed?: boolean;
  isDownloaded?: boolean;
}

/** The user's work. It is plain data, so that the browser can keep it. */
export interface DraftState {
  edits: Edit[];
  added: Map<string, AddedFile>;
  /** A recipe that was picked, in place of the library's own. */
  picked?: OpenedRecipe;
  /** The text of the library's own recipe, when the work was done. */
  ownText?: string;
}

const isSameRef = (one: ModelRef, other: ModelRef): boolean => one.path === other.path && one.select === other.select;

const isOf = (edit: Edit, { ref, path, archive, as, isUnread }: Subject): boolean =>
  isUnread ? isSameRef(edit.ref, ref) : edit.path === path && (edit.archive || undefined) === archive && edit.as === as;

function without(edit: Edit, names: string[]): Edit[] {
  const kept = Object.entries(edit.changes).filter(([name]) => !names.includes(name));
  const downloaded = edit.downloaded.filter((name) => !names.includes(name));
  return kept.length > 0 ? [{ ...edit, changes: Object.fromEntries(kept), downloaded }] : [];
}

const pathsNamedBy = (edits: Edit[]): Set<string> => new Set(edits.flatMap(({ changes }) => pathsInOptions(changes)));

/** Once the recipe on the disk has changed, it has the last word on what was downloaded. */
function withoutDownloaded(state: DraftState): DraftState {
  const edits = state.edits.flatMap((edit) => without(edit, edit.downloaded));
  const named = pathsNamedBy(edits);
  return { edits, added: new Map([...state.added].filter(([path, file]) => !file.isDownloaded || named.has(path))) };
}

export class RecipeDraft {
  /** With the added files and the recipe that is in force. */
  library: Library;
  readonly #state: DraftState;

  /** `base` is the library as it was opened. */
  constructor(
    readonly base: Library,
    earlier: DraftState = { edits: [], added: new Map() },
  ) {
    const ownText = base.recipe?.text;
    // A picked recipe stays as long as there are changes that no download has.
    const kept = earlier.ownText === ownText ? earlier : withoutDownloaded(earlier);
    const picked = kept === earlier || kept.edits.length > 0 ? earlier.picked : undefined;
    // A file that has since come to the disk takes the place of the one that stood in for it.
    const added = [...kept.added].filter(([path, { isReplacement }]) => isReplacement || !base.files.has(path));
    this.#state = { edits: [...kept.edits], added: new Map(added), picked, ownText };
    this.library = this.#withWork();
  }

  /** Without the added files that nothing uses. */
  get state(): DraftState {
    return { ...this.#state, added: this.#attached };
  }

  /** Where the recipe's paths start, and so where it is to be kept. */
  get folder(): string {
    const { recipe, root } = this.library;
    return recipe ? folderOf(recipe.path) : root;
  }

  /** Those to a file that is not there are kept for when it is back. */
  get edits(): Edit[] {
    return this.#state.edits.filter(({ ref }) => this.library.files.has(ref.path));
  }

  /** Whether there is work that no download has. */
  get isUnsaved(): boolean {
    return (
      this.edits.some(({ changes, downloaded }) => Object.keys(changes).length > downloaded.length) ||
      [...this.#attached.values()].some(({ isDownloaded }) => !isDownloaded)
    );
  }

  /** The page's defaults, the recipe that it was opened with, the command's flags, and then the user's changes. */
  get recipe(): Recipe {
    const { defaults, flags, changes } = this.#pageRules();
    return { folder: this.folder, rules: [...defaults, ...(this.library.recipe?.rules ?? []), ...flags, ...changes] };
  }

  /** What a download adds to the user's recipe, which stays as it is if nothing was changed. */
  get additions(): Record<'defaults' | 'flags' | 'changes', RecipeRule[]> {
    const rules = this.#pageRules();
    const isUnchanged = this.#ownText !== undefined && rules.flags.length + rules.changes.length === 0;
    return isUnchanged ? { ...rules, defaults: [] } : rules;
  }

  /** Of the download. */
  get text(): string {
    const { defaults, flags, changes } = this.additions;
    return amendRecipe(this.#ownText, defaults, [...flags, ...changes]);
  }

  /** The files that the command would not find on the disk. */
  get attachments(): PickedFiles {
    return new Map([...this.#attached].map(([path, { file }]) => [path, file]));
  }

  hasChanges(subject: Subject): boolean {
    return this.edits.some((edit) => isOf(edit, subject));
  }

  changesOf(subject: Subject): Changes {
    return Object.assign({}, ...this.edits.filter((edit) => isOf(edit, subject)).map(({ changes }) => changes));
  }

  /** It holds for the model's looks and variants only if `isForVariants`. */
  change(subject: Subject, changes: Changes, isForVariants = false): void {
    const { ref, path, as, choice, hasVariants, learnt } = subject;
    const { edits } = this.#state;
    const own = edits.filter((edit) => isOf(edit, subject));
    const isAlone = !as && !isForVariants && (hasVariants || own.some(({ variants }) => variants === false));
    const variants = isAlone ? false : undefined;
    const archive = subject.archive ?? (this.#mayBeInArchiveToo(path) ? false : undefined);
    const old = own.find((edit) => edit.variants === variants);
    const edit: Edit = {
      ...(old ?? { ref, path, archive, as, variants, choice }),
      changes: { ...old?.changes, ...changes },
      downloaded: old?.downloaded.filter((name) => !(name in changes)) ?? [],
    };
    // A null needs something to take back.
    const earlier = [
      ...(this.library.recipe?.rules ?? []),
      this.library.options,
      edit.choice ?? {},
      ...edits.filter((other) => other !== old && other.path === path).map((other) => other.changes),
    ];
    const isGiven = (name: string): boolean =>
      learnt.some((option) => option.name === name) || earlier.some((options) => name in options);
    const idle = Object.entries(changes).flatMap(([name, value]) => (value === null && !isGiven(name) ? name : []));
    edits.splice(old ? edits.indexOf(old) : edits.length, 1, ...without(edit, idle));
  }

  /** Takes back the changes of these names, or all. */
  revert(subject: Subject, names?: string[]): void {
    this.#state.edits = this.#state.edits.flatMap((edit) =>
      isOf(edit, subject) ? without(edit, names ?? Object.keys(edit.changes)) : edit,
    );
  }

  removeEdit(removed: Edit): void {
    this.#state.edits = this.#state.edits.filter((edit) => edit !== removed);
  }

  addFiles(files: PickedFiles): void {
    for (const [path, file] of files) this.#state.added.set(path, { file, isReplacement: this.base.files.has(path) });
    this.library = this.#withWork();
  }

  removeFile(path: string): void {
    this.#state.added.delete(path);
    this.library = this.#withWork();
  }

  useRecipe(recipe: OpenedRecipe): void {
    const { edits, added } = withoutDownloaded(this.#state);
    const isOwn = recipe.text === this.base.recipe?.text && recipe.path === this.base.recipe.path;
    Object.assign(this.#state, { edits, added, picked: isOwn ? undefined : recipe });
    this.library = this.#withWork();
  }

  /** Whether a model has read an added file for the first time. */
  noteUse(pathsRead: Set<string>): boolean {
    const fresh = [...this.#state.added].filter(([path, { isUsed }]) => !isUsed && pathsRead.has(path));
    for (const [path, added] of fresh) this.#state.added.set(path, { ...added, isUsed: true });
    return fresh.length > 0;
  }

  noteDownload(): void {
    for (const edit of this.edits) edit.downloaded = Object.keys(edit.changes);
    for (const [path, added] of this.#attached) this.#state.added.set(path, { ...added, isDownloaded: true });
  }

  /** The same work on the library as it has been listed again. */
  on(base: Library): RecipeDraft {
    return new RecipeDraft(base, this.#state);
  }

  /** A path as the recipe writes it. */
  fromFolder(path: string): string {
    return (relativePath(this.folder, joinPath(path)) ?? path) || '.';
  }

  get #ownText(): string | undefined {
    const { recipe } = this.library;
    return recipe?.fault ? undefined : recipe?.text;
  }

  get #attached(): Map<string, AddedFile> {
    const named = pathsNamedBy(this.#state.edits);
    return new Map([...this.#state.added].filter(([path, { isUsed }]) => isUsed || named.has(path)));
  }

  #withWork(): Library {
    const { added, picked = this.base.recipe } = this.#state;
    return withFiles({ ...this.base, recipe: picked }, new Map([...added].map(([path, { file }]) => [path, file])));
  }

  /** An archive's entries have paths that start at its folder. */
  #mayBeInArchiveToo(path: string): boolean {
    return (
      !isArchive(path) &&
      [...this.base.files.keys()].some((other) => isArchive(other) && isBelow(folderOf(other), path))
    );
  }

  #pageRules(): RecipeDraft['additions'] {
    const place = (path: string): string => this.fromFolder(path);
    const changes = this.edits.map(({ path, archive, as, variants, choice, changes: given }) => ({
      match: literalPattern(place(path)),
      ...(archive !== undefined && { archive: archive && place(archive) }),
      ...(as && { as }),
      ...(variants === false && { variants }),
      ...mapOptionPaths({ ...choice, ...given }, place),
    }));
    return { defaults: defaultRules(this.library, place), flags: flagRules(this.library, place), changes };
  }
}
