import { plural } from '../../src/core/diagnostics.js';
import { type Entry, listEntries, matcherFor } from '../library/entries.js';
import type { Library } from '../library/library.js';
import { Surveyor } from '../library/surveyor.js';
import { type Child, h, icon, note } from './dom.js';
import { countText, pathEnd } from './text.js';
import { Tree } from './tree.js';

// Holding an arrow key down opens only the model that it stops on.
const PASSING_MS = 150;
// While a large folder is being looked into, its finds are shown in batches.
const REFRESH_MS = 100;

/** The searchable list of a library's files, and of the models inside them. */
export class Gallery {
  readonly element: HTMLElement;
  readonly search = h('input', { type: 'search', placeholder: 'Search', ariaLabel: 'Search the models' });
  files: Entry[] = [];
  readonly #title = h('h2');
  readonly #count = h('span', 'count');
  readonly #noMatch = note('Nothing matches.');
  readonly #tree: Tree<Entry>;
  readonly #surveyor: Surveyor;
  #matches = matcherFor('');
  #openTimer?: number;
  #refreshTimer?: number;

  constructor(private readonly onOpen: (entry: Entry, isPassing: boolean) => void) {
    this.#surveyor = new Surveyor({
      entriesInView: () => this.#tree.itemsInView,
      onThumbnail: (entry) => this.#tree.redraw(entry),
      onModels: (file) => this.#showModels(file),
      onForeign: (file) => this.#passOver(file),
    });
    this.#tree = new Tree<Entry>({
      label: 'Models',
      className: 'entries',
      rowHeight: 64,
      childrenOf: ({ models }) => (models?.length ? models.filter(this.#matches) : undefined),
      render: (entry) => this.#render(entry),
      onSelect: (entry, isPassing) => this.#choose(entry, isPassing),
      onScroll: () => this.#surveyor.wake(),
    });
    this.search.oninput = (): void => this.#filter();
    this.search.onkeydown = (event): void => this.#pressInSearch(event);
    const header = h('header', {}, h('div', 'heading', this.#title, this.#count), this.search);
    this.element = h('nav', { className: 'gallery', ariaLabel: 'Gallery' }, header, this.#noMatch, this.#tree.element);
  }

  setLibrary(library: Library): void {
    clearTimeout(this.#openTimer);
    this.files = listEntries(library);
    this.#title.textContent = library.name;
    this.search.value = '';
    this.#surveyor.start(library, this.files);
    this.#filter();
  }

  /** The same models with more files around them. */
  updateLibrary(library: Library): void {
    this.#surveyor.start(library, this.files);
    this.#surveyor.wake();
  }

  /** Marks the entry that is open, and lists the models in it. */
  reveal(entry: Entry): void {
    this.#tree.selected = entry;
    if (entry.models?.length) this.#tree.setExpanded(entry, true);
  }

  step(rows: number): void {
    this.#tree.step(rows);
  }

  #choose(entry: Entry, isPassing: boolean): void {
    clearTimeout(this.#openTimer);
    if (isPassing) this.#openTimer = window.setTimeout(() => this.onOpen(entry, true), PASSING_MS);
    else this.onOpen(entry, false);
  }

  #pressInSearch(event: KeyboardEvent): void {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    this.#tree.element.focus();
    this.#tree.step(Number.NEGATIVE_INFINITY);
  }

  #filter(): void {
    this.#matches = matcherFor(this.search.value);
    this.#tree.expanded.clear();
    this.#tree.element.scrollTop = 0;
    this.#list();
  }

  /** A file that is listed only for a model in it shows that model. */
  #list(): void {
    const forModels = new Set(this.files.filter((file) => !this.#matches(file) && file.models?.some(this.#matches)));
    const listed = this.files.filter((file) => this.#matches(file) || forModels.has(file));
    for (const file of this.files.length === 1 ? this.files : forModels) this.#tree.expanded.add(file);
    const all = plural(this.files.length, 'file');
    this.#count.textContent = listed.length < this.files.length ? `${countText(listed.length)} of ${all}` : all;
    this.#noMatch.hidden = listed.length > 0 || this.files.length === 0;
    this.#tree.setRoots(listed);
  }

  #showModels(file: Entry): void {
    if (file === this.#tree.selected) this.#tree.expanded.add(file);
    this.#tree.redraw(file);
    this.#listSoon();
  }

  /** A file that the user has opened stays, since the stage is telling why it cannot be read. */
  #passOver(file: Entry): void {
    if (file !== this.#tree.selected) this.files = this.files.filter((other) => other !== file);
    this.#listSoon();
  }

  #listSoon(): void {
    this.#refreshTimer ??= window.setTimeout(() => {
      this.#refreshTimer = undefined;
      this.#list();
    }, REFRESH_MS);
  }

  #render(entry: Entry): Child[] {
    const thumbnail = this.#surveyor.thumbnailOf(entry);
    const models = entry.models?.length ?? 0;
    const sign = thumbnail === 'unreadable' ? 'warning' : models > 0 ? 'archive' : 'cube';
    const picture =
      typeof thumbnail === 'object'
        ? h('img', { className: 'thumbnail', src: thumbnail.url, alt: '' })
        : h('span', `thumbnail ${thumbnail ?? 'waiting'}`, thumbnail && icon(sign));
    const remarks = [
      thumbnail === 'unreadable' && 'Cannot be read',
      models > 0 && plural(models, 'model'),
      pathEnd(entry.place),
    ];
    return [
      picture,
      h('span', 'lines', h('span', 'name', entry.name), h('span', 'remark', remarks.filter(Boolean).join(' · '))),
    ];
  }
}
