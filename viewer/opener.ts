// Which library and which model are open, and how that follows the address, the disk and the files that arrive.

import { fileNameOf, type ModelRef, plural } from 'relicmesh/toolkit';
import { FileAdder } from './file-adder.js';
import { type Address, readAddress, writeAddress } from './library/address.js';
import { DraftStore } from './library/draft-store.js';
import { type Entry, isSurelyModel } from './library/entries.js';
import {
  fetchLibrary,
  type Library,
  type PickedFiles,
  pickedLibrary,
  shownPath,
  withOwnRecipe,
} from './library/library.js';
import { RecipeDraft } from './library/recipe-draft.js';
import { RecipeEditor } from './recipe-editor.js';
import { faultText } from './ui/fault-text.js';
import type { Gallery } from './ui/gallery.js';
import { Cancelled } from './worker/client.js';
import type { Workspace } from './workspace.js';

const NO_ADDRESS: Address = { filter: { query: '' } };

const hasSamePaths = ({ files }: Library, other: Library): boolean =>
  files.size === other.files.size && [...files.keys()].every((path) => other.files.has(path));

export class Opener {
  readonly editor: RecipeEditor;
  readonly #adder: FileAdder;
  readonly #store = new DraftStore((key) => key === this.#library.key && this.attempt(this.#takeStoredWork()));
  /** By their keys, for Back. */
  readonly #picked = new Map<string, Library>();
  #served?: Library;
  /** The texts that were downloaded. The page has all that they hold, and perhaps later changes. */
  readonly #downloads = new Set<string>();
  /** The one that the workers have. */
  #given?: Library;

  /** `invite` shows how to open files, under this title. */
  constructor(
    private readonly workspace: Workspace,
    private readonly gallery: Gallery,
    private readonly invite: (title: string) => void,
  ) {
    this.editor = new RecipeEditor(workspace, {
      onChange: () => this.#showChange(),
      refresh: () => this.#refresh(),
      onDownload: () => {
        this.#downloads.add(workspace.draft.text);
        this.keepWork();
      },
      attempt: (work) => this.attempt(work),
    });
    this.#adder = new FileAdder(workspace, {
      onFiles: () => this.#showChange(),
      onRecipe: () => {
        this.keepWork();
        return this.#show(workspace.draft, readAddress());
      },
      useImageAmong: (files) => this.editor.useImageAmong(files),
    });
    addEventListener('popstate', () => this.attempt(this.#followHistory()));
    addEventListener('beforeunload', (event) => workspace.draft.isUnsaved && event.preventDefault());
  }

  get #library(): Library {
    return this.workspace.draft.library;
  }

  /** Whatever goes wrong, the model stays open. */
  attempt(work: Promise<unknown>): void {
    work.catch(
      (error) => error instanceof Cancelled || this.workspace.outcome.tell('That did not work.', error.message),
    );
  }

  async start(): Promise<void> {
    // A host may carry the page without its examples.
    this.#served = await fetchLibrary().catch(() => undefined);
    if (this.#picked.size > 0) return;
    if (this.#served) await this.#setLibrary(this.#served, readAddress());
    else this.invite('Open a model');
  }

  /** After the server has come back, perhaps on another folder. */
  async resume(): Promise<void> {
    const { draft } = this.workspace;
    this.#giveLibrary(true);
    await this.#refresh();
    if (draft.library.key !== this.#library.key) return;
    if (this.workspace.entry) await this.#reopen();
    else this.invite('Open a model');
  }

  /** The user has chosen a row. If it was open or had a fault, the disk may have been mended since. */
  async choose(entry: Entry): Promise<void> {
    const isInDoubt = entry === this.workspace.entry || entry.traits?.some((trait) => trait !== 'animated');
    await this.#open(entry, true);
    if (entry !== this.workspace.entry || !(isInDoubt || !this.workspace.model)) return;
    const { draft } = this.workspace;
    await this.#refresh();
    if (isInDoubt && draft === this.workspace.draft) this.gallery.repaint(entry);
  }

  /** As if the user had chosen the row of this model, which lies inside a file. */
  async chooseInner({ path, select }: ModelRef): Promise<void> {
    const file = this.gallery.files.find(({ ref }) => ref.path === path);
    if (file) await this.choose(await this.gallery.modelIn(file, select));
  }

  /** Files with no model among them join the model that is open. */
  async receive(files: PickedFiles, isForModel: boolean): Promise<void> {
    const { entry, worker, wanted } = this.workspace;
    const additions = await worker.call('additionsAmong', files, { path: entry?.ref.path, wanted, isForModel });
    if (additions) return this.#adder.add(additions, files);
    const library = await withOwnRecipe(pickedLibrary(files));
    this.#picked.set(library.key, library);
    history.pushState(library.key, '');
    await this.#setLibrary(library, NO_ADDRESS);
  }

  keepWork(): void {
    this.attempt(this.#store.save(this.#library.key, this.workspace.draft.state));
  }

  writeAddress(isStep: boolean): void {
    const ref = this.workspace.entry?.ref;
    const model = ref && { ...ref, path: shownPath(this.#library, ref.path) };
    writeAddress({ model, filter: this.gallery.filter.value }, this.#library.key, isStep);
  }

  /** A step of the history has its library's key. An address that was typed has none. */
  async #followHistory(): Promise<void> {
    const library = history.state === null ? undefined : (this.#picked.get(history.state) ?? this.#served);
    if (library && library.key !== this.#library.key) await this.#setLibrary(library, readAddress());
    else await this.#goTo(readAddress());
  }

  async #setLibrary(library: Library, address: Address): Promise<void> {
    history.replaceState(library.key, '');
    const earlier = await this.#store.load(library.key);
    if (history.state !== library.key) return;
    const isPicked = this.#picked.has(library.key);
    // Files that are picked one by one are meant as they are, and not with the companions of an earlier visit.
    const isNew = isPicked && library.root === '' && earlier?.edits.length === 0 && address === NO_ADDRESS;
    const draft = new RecipeDraft(library, isNew ? undefined : earlier);
    // What the recipe on the disk has taken over must not come back if that is edited or deleted.
    if (earlier && (isNew || earlier.ownText !== library.recipe?.text))
      this.attempt(this.#store.save(library.key, draft.state));
    await this.#show(draft, address);
    // Picked files are known only by their names, which others may have too.
    if (isPicked && draft.edits.length > 0 && !library.recipe?.fault) {
      const title = `Your changes to ${plural(draft.edits.length, 'model')} are back.`;
      this.workspace.outcome.tell(title, 'Recipe lists them, and can remove them.', undefined, 'file');
    }
  }

  /** Lists the gallery anew, since the recipe gives it rows. */
  async #show(draft: RecipeDraft, address: Address): Promise<void> {
    this.workspace.draft = draft;
    this.#given = draft.library;
    this.workspace.worker.setLibrary(draft.library);
    this.gallery.setLibrary(draft.library);
    await this.#goTo(address);
    const { path = '', fault } = draft.library.recipe ?? {};
    if (fault) this.workspace.outcome.tell(`${fileNameOf(path)} is not in force.`, faultText(fault));
  }

  /** Takes up another folder, another recipe or other files, if the server has them. */
  async #refresh(): Promise<void> {
    if (this.#library.key !== this.#served?.key) return;
    const served = await fetchLibrary().catch(() => undefined);
    const { draft } = this.workspace;
    if (!served || draft.library.key !== this.#served.key) return;
    this.#served = served;
    if (served.key !== draft.library.key) return this.#setLibrary(served, NO_ADDRESS);
    const text = served.recipe?.text;
    if (text !== draft.base.recipe?.text && !this.#downloads.has(text ?? '')) {
      await this.#show(draft.on(served), readAddress());
      return this.keepWork();
    }
    if (hasSamePaths(served, draft.base)) return;
    this.workspace.draft = draft.on({ ...served, recipe: draft.base.recipe });
    await this.#reopen();
  }

  /** Another tab has changed the work on this library. */
  async #takeStoredWork(): Promise<void> {
    const { draft } = this.workspace;
    const state = await this.#store.load(draft.library.key);
    if (draft !== this.workspace.draft) return;
    this.workspace.draft = new RecipeDraft(draft.base, state);
    await this.#reopen();
  }

  #showChange(): Promise<void> {
    this.keepWork();
    return this.#reopen();
  }

  #giveLibrary(afresh = false): void {
    if (this.#given === this.#library && !afresh) return;
    this.#given = this.#library;
    this.workspace.worker.setLibrary(this.#library, afresh);
    this.gallery.updateLibrary(this.#library);
  }

  async #reopen(): Promise<void> {
    this.#giveLibrary();
    const { entry } = this.workspace;
    if (!entry) return;
    await this.workspace.open(entry);
    this.gallery.repaint(entry);
  }

  /** Without a model of that name, the first one opens. */
  async #goTo({ model, filter }: Address): Promise<void> {
    const library = this.#library;
    const { files } = this.gallery;
    this.gallery.setFilter(filter);
    const file = files.find(({ ref }) => shownPath(library, ref.path) === model?.path);
    const named = file && (await this.gallery.modelIn(file, model?.select));
    const entry = named ?? files.find(({ ref }) => isSurelyModel(ref.path)) ?? files.at(0);
    if (library !== this.#library) return;
    if (!entry) this.invite(`No models in ${library.name}`);
    else if (entry !== this.workspace.entry) this.#open(entry, false);
    if (model && !file)
      this.workspace.outcome.tell(`${model.path} is not among these files.`, 'The first one is shown.');
  }

  #open(entry: Entry, isStep: boolean): Promise<unknown> {
    this.gallery.reveal(entry);
    const opening = this.workspace.open(entry);
    this.writeAddress(isStep);
    return opening;
  }
}
