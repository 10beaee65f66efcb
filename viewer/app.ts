// The page: its header and gallery, its address, and how files get to the workspace.
import { FORMATS } from 'relicmesh/toolkit';
import { Converter } from './convert/converter.js';
import { type Address, readAddress, writeAddress } from './library/address.js';
import { Connection } from './library/connection.js';
import { type Entry, isSurelyModel, mayHoldModels } from './library/entries.js';
import { fetchLibrary, type Library, type PickedFiles, pickedLibrary, shownPath } from './library/library.js';
import { pickFiles } from './library/picking.js';
import { RecipeDraft } from './library/recipe-draft.js';
import { RecipeEditor } from './recipe-editor.js';
import { button, h, note } from './ui/dom.js';
import { Drawer } from './ui/drawer.js';
import { dropZone } from './ui/drop-zone.js';
import { Gallery } from './ui/gallery.js';
import { modelShortcuts } from './ui/model-shortcuts.js';
import { helpDialog, listenFor, type Shortcut } from './ui/shortcuts.js';
import { Theme } from './ui/theme.js';
import { Cancelled } from './worker/client.js';
import { Workspace } from './workspace.js';

const MODEL_EXTENSIONS = [
  ...new Set(FORMATS.flatMap(({ extensions }) => extensions.filter((end) => mayHoldModels(`file${end}`)))),
];

export class App {
  readonly element: HTMLElement;
  readonly #title = h('h1');
  readonly #connection = new Connection({
    onLost: () => this.#workspace.showServerLost(),
    onBack: () => this.#resume(),
  });
  readonly #workspace: Workspace = new Workspace({
    onChange: () => this.#showState(),
    isServerLost: () => this.#connection.isLost(),
    addFiles: () => this.#attempt(this.#receive(pickFiles('files'), true)),
    change: (changes) => this.#recipeEditor.change(changes),
    undoChanges: () => this.#recipeEditor.undoChanges(),
    chooseImage: (material) => this.#attempt(this.#recipeEditor.chooseImage(material)),
    downloadRecipe: () => this.#attempt(this.#recipeEditor.downloadRecipe()),
  });
  readonly #recipeEditor = new RecipeEditor(this.#workspace, {
    onLibrary: (library) => this.#updateLibrary(library),
    onRecipe: () => this.#reopen(),
  });
  readonly #gallery = new Gallery({
    recipe: () => this.#workspace.draft.recipe,
    isServerLost: () => this.#connection.isLost(),
    onFilter: () => this.#writeAddress(false),
    onOpen: (entry, isPassing) => {
      if (!isPassing) this.#drawer.show(false);
      this.#open(entry, true);
    },
  });
  readonly #converter = new Converter({
    source: () => ({ library: this.#library, recipe: this.#workspace.draft.recipe }),
    filtered: () => this.#gallery.filtered,
    isServerLost: () => this.#connection.isLost(),
    banner: this.#workspace.outcome,
  });
  readonly #drawer = new Drawer(this.#gallery.element, this.#workspace.element);
  readonly #theme = new Theme(() => this.#workspace.stage.applyTheme());
  readonly #help = helpDialog(this.#shortcuts());
  readonly #save = button('Save', () => this.#workspace.offerSaving(), {
    icon: 'save',
    kind: 'primary compact',
    key: 'V',
  });

  constructor() {
    const header = h(
      'header',
      'top',
      this.#drawer.button,
      h('span', 'brand', 'relicmesh'),
      this.#title,
      this.#pickButtons('compact'),
      this.#converter.button,
      this.#save,
      button('Light or dark', () => this.#theme.toggle(), { icon: 'theme', kind: 'icon', key: 'T' }),
      button('Controls', () => this.#help.showModal(), { icon: 'keys', kind: 'icon help-button', key: '?' }),
    );
    const sheet = dropZone((files, material) => this.#attempt(this.#receiveDrop(files, material)));
    const parts = [
      this.#gallery.element,
      this.#drawer.shade,
      this.#workspace.element,
      this.#converter.element,
      this.#help,
      sheet,
    ];
    this.element = h('div', 'app', header, parts);
    this.#showState();
    listenFor(this.#shortcuts());
    addEventListener('popstate', () => this.#goTo(readAddress()));
    addEventListener('beforeunload', (event) => this.#recipeEditor.isUnsaved && event.preventDefault());
  }

  get #library(): Library {
    return this.#workspace.draft.library;
  }

  /** Call it once the element is in the page. */
  async start(): Promise<void> {
    this.#theme.apply();
    // A host may carry the page without its examples.
    const library = await fetchLibrary().catch(() => undefined);
    if (this.#library.files.size > 0) return;
    if (library) await this.#setLibrary(library, readAddress());
    else this.#invite('Open a model');
  }

  #pickButtons(kind: string): HTMLElement[] {
    return [
      button('Open files', () => this.#pick('files'), { icon: 'file', kind, key: 'O' }),
      button('Open folder', () => this.#pick('folder'), { icon: 'folder', kind }),
    ];
  }

  #pick(kind: 'files' | 'folder'): void {
    this.#attempt(this.#receive(pickFiles(kind), false));
  }

  /** Whatever goes wrong, the model stays open. */
  #attempt(work: Promise<void>): void {
    work.catch(
      (error) => error instanceof Cancelled || this.#workspace.outcome.tell('That did not work.', error.message),
    );
  }

  #invite(title: string): void {
    this.#workspace.close();
    const known = note(`Drop files or a folder on this page. It reads ${MODEL_EXTENSIONS.join(', ')}.`);
    this.#workspace.notice.tell('folder', title, known, h('div', 'group', this.#pickButtons('outlined')));
  }

  async #setLibrary(library: Library, address: Address): Promise<void> {
    this.#workspace.draft = new RecipeDraft(library);
    this.#workspace.worker.setLibrary(library);
    this.#recipeEditor.isUnsaved = false;
    this.#gallery.setLibrary(library);
    await this.#goTo(address);
  }

  #updateLibrary(library: Library, afresh = false): void {
    this.#workspace.draft.library = library;
    this.#workspace.worker.setLibrary(library, afresh);
    this.#gallery.updateLibrary(library);
  }

  /** After the server has come back. */
  #resume(): void {
    this.#updateLibrary(this.#library, true);
    if (this.#workspace.entry) this.#reopen();
    else this.#invite('Open a model');
  }

  /** Without a model of that name, the first one opens. */
  async #goTo({ model, filter }: Address): Promise<void> {
    const library = this.#library;
    const { files } = this.#gallery;
    this.#gallery.setFilter(filter);
    const file = files.find(({ ref }) => shownPath(library, ref.path) === model?.path);
    const named = file && (await this.#gallery.modelIn(file, model?.select));
    const entry = named ?? files.find(({ ref }) => isSurelyModel(ref.path)) ?? files.at(0);
    if (library !== this.#library) return;
    if (!entry) this.#invite(`No models in ${library.name}`);
    else if (entry !== this.#workspace.entry) this.#open(entry, false);
    if (model && !file)
      this.#workspace.outcome.tell(`${model.path} is not among these files.`, 'The first one is shown.');
  }

  #open(entry: Entry, isStep: boolean): void {
    this.#gallery.reveal(entry);
    this.#workspace.open(entry);
    this.#writeAddress(isStep);
  }

  #reopen(): void {
    const { entry } = this.#workspace;
    if (entry) this.#workspace.open(entry).then(() => this.#gallery.repaint(entry));
  }

  #writeAddress(isStep: boolean): void {
    const ref = this.#workspace.entry?.ref;
    const model = ref && { ...ref, path: shownPath(this.#library, ref.path) };
    writeAddress({ model, filter: this.#gallery.filter.value }, isStep);
  }

  async #receiveDrop(files: Promise<PickedFiles>, material?: number): Promise<void> {
    return material === undefined
      ? this.#receive(files, false)
      : this.#recipeEditor.useImageAmong(await files, material);
  }

  /** Files with no model among them join the model that is open. */
  async #receive(picking: Promise<PickedFiles>, forOpenModel: boolean): Promise<void> {
    const files = await picking;
    if (files.size === 0) return;
    this.#drawer.show(false);
    const { entry, worker } = this.#workspace;
    const accessories = entry && (await worker.call('accessoriesAmong', files, forOpenModel));
    if (accessories) return this.#recipeEditor.addFiles(accessories, files);
    if (this.#recipeEditor.isUnsaved && !confirm('Open other files, and lose the changes that no recipe has yet?'))
      return;
    await this.#setLibrary(pickedLibrary(files), { filter: { query: '' } });
  }

  #showState(): void {
    const { entry, isShowing } = this.#workspace;
    this.#title.textContent = entry?.name ?? '';
    document.title = entry ? `${entry.name} · relicmesh` : 'relicmesh';
    this.#save.disabled = !isShowing;
  }

  #shortcuts(): Shortcut[] {
    const search = (): void => {
      this.#drawer.show(true);
      this.#gallery.filter.search.select();
    };
    return [
      { key: 'O', description: 'Open files', run: () => this.#pick('files') },
      { key: 'V', description: 'Save', run: () => this.#workspace.offerSaving() },
      { key: 'P', description: 'Convert all', run: () => this.#converter.open() },
      { key: '/', description: 'Search', run: search },
      { key: 'J', description: 'Next model', run: () => this.#gallery.step(1) },
      { key: 'K', description: 'Previous model', run: () => this.#gallery.step(-1) },
      ...modelShortcuts(this.#workspace),
      { key: 'T', description: 'Light or dark', run: () => this.#theme.toggle() },
      { key: '?', description: 'These controls', run: () => this.#help.showModal() },
    ];
  }
}
