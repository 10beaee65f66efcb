// The page: its header, its gallery and its workspace, and what joins them.
import { FORMATS } from 'relicmesh/toolkit';
import { Converter } from './convert/converter.js';
import { Connection } from './library/connection.js';
import { mayHoldModels } from './library/entries.js';
import type { PickedFiles } from './library/library.js';
import { pickFiles } from './library/picking.js';
import { Opener } from './opener.js';
import { button, h, note } from './ui/dom.js';
import { Drawer } from './ui/drawer.js';
import { dropZone } from './ui/drop-zone.js';
import { Gallery } from './ui/gallery.js';
import { modelShortcuts } from './ui/model-shortcuts.js';
import { helpDialog, listenFor, type Shortcut } from './ui/shortcuts.js';
import { Theme } from './ui/theme.js';
import { Workspace } from './workspace.js';

const MODEL_EXTENSIONS = [
  ...new Set(FORMATS.flatMap(({ extensions }) => extensions.filter((end) => mayHoldModels(`file${end}`)))),
];

export class App {
  readonly element: HTMLElement;
  readonly #title = h('h1');
  readonly #connection = new Connection({
    onLost: () => this.#workspace.showServerLost(),
    onBack: () => this.#opener.attempt(this.#opener.resume()),
  });
  readonly #workspace: Workspace = new Workspace({
    onChange: () => this.#showState(),
    isServerLost: () => this.#connection.isLost(),
    onUse: () => this.#opener.keepWork(),
    addFiles: () => this.#receive(pickFiles('files'), true),
    openModel: (ref) => this.#opener.attempt(this.#opener.chooseInner(ref)),
    openRecipe: () => this.#receive(pickFiles('files'), true),
    change: (changes) => this.#opener.editor.change(changes),
    chooseImage: (material, option) => this.#opener.editor.chooseImage({ material, option }),
    restoreLearnt: (name) => this.#opener.editor.restoreLearnt(name),
    undoChanges: () => this.#opener.editor.undoChanges(),
    removeEdit: (edit) => this.#opener.editor.removeEdit(edit),
    removeFile: (path) => this.#opener.editor.removeFile(path),
    downloadRecipe: () => this.#opener.editor.downloadRecipe(),
  });
  readonly #gallery: Gallery = new Gallery({
    recipe: () => this.#workspace.draft.recipe,
    isServerLost: () => this.#connection.isLost(),
    onFilter: () => this.#opener.writeAddress(false),
    onOpen: (entry, isPassing) => {
      if (!isPassing) this.#drawer.show(false);
      this.#opener.attempt(this.#opener.choose(entry));
    },
  });
  readonly #opener: Opener = new Opener(this.#workspace, this.#gallery, (title) => this.#invite(title));
  readonly #converter = new Converter({
    draft: () => this.#workspace.draft,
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
    const sheet = dropZone((files, material) => this.#receiveDrop(files, material));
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
  }

  /** Call it once the element is in the page. */
  async start(): Promise<void> {
    this.#theme.apply();
    await this.#opener.start();
  }

  #pickButtons(kind: string): HTMLElement[] {
    return [
      button('Open files', () => this.#pick('files'), { icon: 'file', kind, key: 'O' }),
      button('Open folder', () => this.#pick('folder'), { icon: 'folder', kind }),
    ];
  }

  #pick(kind: 'files' | 'folder'): void {
    this.#receive(pickFiles(kind), false);
  }

  #invite(title: string): void {
    this.#workspace.close();
    const known = note(`Drop files or a folder on this page. It reads ${MODEL_EXTENSIONS.join(', ')}.`);
    this.#workspace.notice.tell('folder', title, known, h('div', 'group', this.#pickButtons('outlined')));
  }

  #receiveDrop(dropping: Promise<PickedFiles>, material?: number): void {
    if (material === undefined) this.#receive(dropping, false);
    else this.#opener.attempt(dropping.then((files) => this.#opener.editor.useImageAmong(files, { material })));
  }

  #receive(picking: Promise<PickedFiles>, isForModel: boolean): void {
    const receive = async (files: PickedFiles): Promise<void> => {
      if (files.size === 0) return;
      this.#drawer.show(false);
      await this.#opener.receive(files, isForModel);
    };
    this.#opener.attempt(picking.then(receive));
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
