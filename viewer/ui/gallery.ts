import { type ModelRef, plural } from 'relicmesh/toolkit';
import { type Entry, type Filter, listEntries, matcherFor, relistEntries, type Trait } from '../library/entries.js';
import { GalleryScanner, type Surroundings } from '../library/gallery-scanner.js';
import type { Library } from '../library/library.js';
import { type Child, h, icon } from './dom.js';
import { GalleryFilter } from './gallery-filter.js';
import type { IconName } from './icons.js';
import { countText, labelOf, pathEnd } from './text.js';
import { Tree } from './tree.js';

// Holding an arrow key down opens only the model that it stops on.
const PASSING_MS = 150;
// While a large folder is being looked into, its finds are shown in batches.
const REFRESH_MS = 200;

const TRAIT_SIGNS: Partial<Record<Trait, IconName>> = { animated: 'play', 'missing-textures': 'warning' };

interface GalleryEvents extends Surroundings {
  onOpen(entry: Entry, isPassing: boolean): void;
  onFilter(): void;
}

/** The searchable list of a library's files, and of the models inside them. */
export class Gallery {
  readonly element: HTMLElement;
  readonly filter = new GalleryFilter(() => {
    this.#applyFilter();
    this.events.onFilter();
  });
  files: Entry[] = [];
  readonly #title = h('h2');
  readonly #count = h('span', 'count');
  readonly #status = h('p', { className: 'note', role: 'status' });
  readonly #tree: Tree<Entry>;
  readonly #scanner: GalleryScanner;
  #matches = matcherFor({ query: '' });
  /** The files that were unfolded for a match in them. The user may fold them again. */
  readonly #unfolded = new Set<Entry>();
  #openTimer?: number;
  #refreshTimer?: number;

  constructor(private readonly events: GalleryEvents) {
    this.#scanner = new GalleryScanner({
      ...events,
      entriesInView: () => this.#tree.itemsInView,
      onNews: (entry) => this.#showNews(entry),
      onForeign: (file) => this.#passOver(file),
    });
    this.#tree = new Tree<Entry>({
      label: 'Models',
      className: 'entries',
      rowHeight: 64,
      childrenOf: ({ models }) => (models?.length ? models.filter(this.#matches) : undefined),
      render: (entry) => this.#render(entry),
      titleOf: ({ place, name }) => (place ? `${place}/${name}` : name),
      onSelect: (entry, isPassing) => this.#choose(entry, isPassing),
      onScroll: () => this.#scanner.wake(),
    });
    this.filter.search.onkeydown = (event): void => this.#pressInSearch(event);
    const header = h('header', {}, h('div', 'heading', this.#title, this.#count), this.filter.parts);
    this.element = h('nav', { className: 'gallery', ariaLabel: 'Gallery' }, header, this.#status, this.#tree.element);
  }

  /** The rows that pass the filter, if there is one. A file stands for its models only if none of them is left out. */
  get filtered(): { rows: ModelRef[]; isComplete: boolean } | undefined {
    if (!this.#hasFilter) return undefined;
    const rows = this.files.flatMap((file) => {
      const models = file.models?.filter(this.#matches) ?? [];
      return this.#matches(file) && [0, file.models?.length].includes(models.length) ? [file] : models;
    });
    return { rows: rows.map(({ ref }) => ref), isComplete: this.#scanner.remaining === 0 };
  }

  get #hasFilter(): boolean {
    return Object.values(this.filter.value).some(Boolean);
  }

  setLibrary(library: Library): void {
    clearTimeout(this.#openTimer);
    this.files = listEntries(library);
    this.#title.textContent = library.name;
    this.#scanner.start(library, this.files);
  }

  /** The same library, in which files have come or gone. */
  updateLibrary(library: Library): void {
    this.files = relistEntries(library, this.files);
    this.#scanner.start(library, this.files);
    this.#list();
  }

  setFilter(filter: Filter): void {
    this.filter.value = filter;
    this.#applyFilter();
  }

  /** The entry of a model in a file; or else the file's own. */
  async modelIn(file: Entry, select: string | undefined): Promise<Entry> {
    if (select === undefined) return file;
    const find = (): Entry | undefined => file.models?.find(({ ref }) => ref.select === select);
    if (!file.models) await this.#scanner.lookInto(file);
    if (file.isPartial && !find()) await this.#scanner.lookInto(file);
    return find() ?? file;
  }

  /** Marks the entry that is open, and lists the models in it. */
  reveal(entry: Entry): void {
    const file = this.files.find(({ ref }) => ref.path === entry.ref.path);
    if (file?.models?.length) this.#tree.expanded.add(file);
    this.#list();
    this.#tree.selected = entry;
  }

  /** After its options or its file have changed. */
  repaint(entry: Entry): void {
    this.#scanner.renew(entry);
    this.#scanner.wake();
  }

  step(rows: number): void {
    this.#tree.step(rows);
  }

  #choose(entry: Entry, isPassing: boolean): void {
    clearTimeout(this.#openTimer);
    if (isPassing) this.#openTimer = window.setTimeout(() => this.events.onOpen(entry, true), PASSING_MS);
    else this.events.onOpen(entry, false);
  }

  #pressInSearch(event: KeyboardEvent): void {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    this.#tree.element.focus();
    this.#tree.step(Number.NEGATIVE_INFINITY);
    const first = this.#tree.itemsInView.find(this.#matches);
    if (event.key === 'Enter' && first) this.#choose(first, false);
  }

  #applyFilter(): void {
    const filter = this.filter.value;
    const { selected } = this.#tree;
    this.#matches = matcherFor(filter);
    this.#scanner.setTraitsWanted(filter.trait !== undefined, this.files);
    this.#tree.expanded.clear();
    this.#unfolded.clear();
    this.#list();
    this.#tree.element.scrollTop = 0;
    if (selected && this.#matches(selected)) this.reveal(selected);
  }

  /** A file that is listed only for a model in it shows that model. */
  #list(): void {
    const forModels = new Set(this.files.filter((file) => !this.#matches(file) && file.models?.some(this.#matches)));
    const listed = this.files.filter((file) => this.#matches(file) || forModels.has(file));
    for (const file of this.files.length === 1 ? this.files : forModels) {
      if (!this.#unfolded.has(file)) this.#tree.expanded.add(file);
      this.#unfolded.add(file);
    }
    const all = plural(this.files.length, 'file');
    this.#count.textContent = listed.length < this.files.length ? `${countText(listed.length)} of ${all}` : all;
    this.#status.textContent = this.#statusText(listed.length);
    this.filter.offerFormatsOf(this.files);
    this.#tree.setRoots(listed);
  }

  #statusText(listed: number): string {
    const { remaining } = this.#scanner;
    if (!this.#hasFilter) return '';
    if (remaining > 0) return `Still reading ${countText(remaining)}. More may come.`;
    return listed === 0 ? 'Nothing matches.' : '';
  }

  #showNews(entry: Entry): void {
    const isFirstLook = entry.traits === undefined;
    if (isFirstLook && entry === this.#tree.selected) this.#tree.expanded.add(entry);
    this.#tree.redraw(entry);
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
    const thumbnail = this.#scanner.thumbnailOf(entry);
    const models = entry.models?.length ?? 0;
    const sign = thumbnail === 'unreadable' ? 'warning' : models > 0 ? 'archive' : 'cube';
    const picture =
      typeof thumbnail === 'object'
        ? h('img', { className: 'thumbnail', src: thumbnail.url, alt: '' })
        : h('span', `thumbnail ${thumbnail ?? 'waiting'}`, thumbnail && icon(sign));
    const remarks = [thumbnail === 'unreadable' && 'Cannot be read', models > 0 && plural(models, 'model')];
    const signs = (entry.traits ?? []).map((trait) => {
      const name = TRAIT_SIGNS[trait];
      return name && h('span', { className: trait, role: 'img', ariaLabel: labelOf(trait) }, icon(name));
    });
    const lines = h(
      'span',
      'lines',
      h('span', 'name', entry.name),
      h('span', 'remark place', h('bdi', {}, entry.mark ?? pathEnd(entry.place))),
      h('span', 'remark traits', signs, remarks.filter(Boolean).join(' · ')),
    );
    return [picture, lines];
  }
}
