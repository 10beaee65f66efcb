// The page: its header and gallery, and how files get to the workspace.
import { extensionOf } from '../src/core/paths.js';
import { FORMATS } from '../src/formats/table.js';
import { IMAGE_EXTENSIONS } from '../src/image/formats.js';
import { type Entry, formatsOfName, isSurelyModel, mayHoldModels } from './library/entries.js';
import { fetchLibrary, type Library, type PickedFiles, pickedLibrary, withFilesBeside } from './library/library.js';
import { pickFiles } from './library/picking.js';
import type { Feature } from './stage/exhibit.js';
import { button, h, note } from './ui/dom.js';
import { dropZone } from './ui/drop-zone.js';
import { Gallery } from './ui/gallery.js';
import { explain } from './ui/notice.js';
import { helpDialog, listenFor, type Shortcut } from './ui/shortcuts.js';
import { labelOf } from './ui/text.js';
import { Theme } from './ui/theme.js';
import { FEATURE_KEYS } from './ui/toolbar.js';
import { Workspace } from './workspace.js';

const MODEL_EXTENSIONS = [
  ...new Set(FORMATS.flatMap(({ extensions }) => extensions.filter((end) => mayHoldModels(`file${end}`)))),
];

/** Textures and companion files mean something only beside a model. */
function isAccessory(path: string): boolean {
  return IMAGE_EXTENSIONS.has(extensionOf(path)) || formatsOfName(path).some(({ kind }) => kind === 'companion');
}

export class App {
  readonly element: HTMLElement;
  readonly #title = h('h1');
  readonly #workspace = new Workspace({
    onChange: () => this.#showState(),
    onAddFiles: () => this.#receive(pickFiles('files')),
  });
  readonly #gallery = new Gallery((entry, isPassing) => {
    if (!isPassing) this.#showDrawer(false);
    this.#open(entry);
  });
  readonly #theme = new Theme(() => this.#workspace.stage.applyTheme());
  readonly #help = helpDialog(this.#shortcuts());
  readonly #save = button('Save', () => this.#workspace.offerSaving(), {
    icon: 'save',
    kind: 'primary compact',
    key: 'V',
  });
  readonly #drawerButton = button('Gallery', () => this.#showDrawer(this.#drawerButton.ariaExpanded !== 'true'), {
    icon: 'menu',
    kind: 'icon drawer-button',
  });
  #library?: Library;

  constructor() {
    const header = h(
      'header',
      'top',
      this.#drawerButton,
      h('span', 'brand', 'relicmesh'),
      this.#title,
      this.#pickButtons('compact'),
      this.#save,
      button('Light or dark', () => this.#theme.toggle(), { icon: 'theme', kind: 'icon', key: 'T' }),
      button('Controls', () => this.#help.showModal(), { icon: 'keys', kind: 'icon help-button', key: '?' }),
    );
    const shade = h('div', { className: 'shade', onclick: () => this.#showDrawer(false) });
    const sheet = dropZone((files) => this.#receive(files));
    this.element = h('div', 'app', header, this.#gallery.element, shade, this.#workspace.parts, this.#help, sheet);
    this.#showDrawer(false);
    this.#showState();
    listenFor(this.#shortcuts());
  }

  /** Call it once the element is in the page. */
  async start(): Promise<void> {
    this.#theme.apply();
    try {
      const library = await fetchLibrary();
      if (!this.#library) this.#setLibrary(library);
    } catch {
      // A host may carry the page without its examples.
      this.#invite('Open a model');
    }
  }

  #pickButtons(kind: string): HTMLElement[] {
    return [
      button('Open files', () => this.#receive(pickFiles('files')), { icon: 'file', kind, key: 'O' }),
      button('Open folder', () => this.#receive(pickFiles('folder')), { icon: 'folder', kind }),
    ];
  }

  #invite(title: string): void {
    this.#workspace.close();
    const known = note(`Drop files or a folder on this page. It reads ${MODEL_EXTENSIONS.join(', ')}.`);
    this.#workspace.notice.tell('folder', title, known, h('div', 'group', this.#pickButtons('outlined')));
  }

  #setLibrary(library: Library): void {
    this.#library = library;
    this.#workspace.setLibrary(library);
    this.#gallery.setLibrary(library);
    const { files } = this.#gallery;
    const first = files.find(({ ref }) => isSurelyModel(ref.path)) ?? files.at(0);
    if (first) this.#open(first);
    else this.#invite(`No models in ${library.name}`);
  }

  #open(entry: Entry): void {
    this.#gallery.reveal(entry);
    this.#workspace.open(entry);
  }

  /** Files with no model among them join the model that is open. */
  async #receive(picking: Promise<PickedFiles>): Promise<void> {
    const { entry, notice } = this.#workspace;
    const files = await picking.catch((error) => notice.tell('warning', 'The files cannot be opened', explain(error)));
    if (!files?.size) return;
    const paths = [...files.keys()];
    if (!entry || !this.#library || paths.some(mayHoldModels) || !paths.some(isAccessory)) {
      this.#setLibrary(pickedLibrary(files));
      return;
    }
    this.#library = withFilesBeside(this.#library, entry.ref, files);
    this.#workspace.setLibrary(this.#library);
    this.#gallery.updateLibrary(this.#library);
    this.#workspace.open(entry);
  }

  #showState(): void {
    const { entry, isShowing } = this.#workspace;
    this.#title.textContent = entry?.name ?? '';
    document.title = entry ? `${entry.name} · relicmesh` : 'relicmesh';
    this.#save.disabled = !isShowing;
  }

  /** In a narrow window the gallery slides over the rest. */
  #showDrawer(isOpen: boolean): void {
    this.#drawerButton.ariaExpanded = String(isOpen);
    this.element.classList.toggle('with-drawer', isOpen);
  }

  #shortcuts(): Shortcut[] {
    const { stage, toolbar, timeline, inspector } = this.#workspace;
    const search = (): void => {
      this.#showDrawer(true);
      this.#gallery.search.select();
    };
    const dismiss = (): void => {
      this.#showDrawer(false);
      inspector.select(undefined);
    };
    const toggles = (Object.keys(FEATURE_KEYS) as Feature[]).map((feature) => ({
      key: FEATURE_KEYS[feature],
      description: labelOf(feature),
      run: () => toolbar.toggle(feature),
    }));
    return [
      { key: 'O', description: 'Open files', run: () => this.#receive(pickFiles('files')) },
      { key: 'V', description: 'Save', run: () => this.#workspace.offerSaving() },
      { key: '/', description: 'Search', run: search },
      { key: 'J', description: 'Next model', run: () => this.#gallery.step(1) },
      { key: 'K', description: 'Previous model', run: () => this.#gallery.step(-1) },
      {
        key: 'C',
        description: 'Orbit or fly',
        run: () => toolbar.setCamera(stage.rig.mode === 'fly' ? 'orbit' : 'fly'),
      },
      { key: 'F', description: 'Frame the selection', run: () => stage.frame() },
      { key: 'Escape', description: 'Select nothing', run: dismiss },
      { key: ' ', description: 'Play or pause', run: () => timeline.togglePlaying() },
      { key: ',', description: 'Step back', run: () => timeline.step(-1) },
      { key: '.', description: 'Step forward', run: () => timeline.step(1) },
      ...toggles,
      { key: 'T', description: 'Light or dark', run: () => this.#theme.toggle() },
      { key: '?', description: 'These controls', run: () => this.#help.showModal() },
    ];
  }
}
