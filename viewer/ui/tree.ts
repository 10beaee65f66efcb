// A tree of any size: only the rows in view have elements.
import { type Child, fill, h, icon } from './dom.js';

export interface TreeOptions<Item> {
  label: string;
  className: string;
  rowHeight: number;
  /** Undefined for a leaf. */
  childrenOf(item: Item): Item[] | undefined;
  render(item: Item): Child[];
  /** What pointing at a row tells; by default its name in full. */
  titleOf?(item: Item): string;
  /** `isPassing` when the user is only moving through with the arrow keys. */
  onSelect?(item: Item, isPassing: boolean): void;
  onExpand?(item: Item): void;
  /** For the space bar. */
  onToggle?(item: Item): void;
  /** Other rows have come into view. */
  onScroll?(): void;
}

interface Row<Item> {
  item: Item;
  depth: number;
  isLeaf: boolean;
}

const SPARE_ROWS = 3;
// Deeper rows are not indented further, or their names would leave the panel.
const DEEPEST_INDENT = 12;

export class Tree<Item> {
  readonly element: HTMLElement;
  readonly expanded = new Set<Item>();
  readonly #sheet = h('div', 'tree-sheet');
  readonly #elements = new Map<Item, HTMLElement>();
  #roots: Item[] = [];
  #rows: Row<Item>[] = [];
  #selected?: Item;
  #height = 0;

  constructor(private readonly options: TreeOptions<Item>) {
    const { className, label } = options;
    this.element = h(
      'div',
      { className: `tree ${className}`, role: 'tree', ariaLabel: label, tabIndex: 0 },
      this.#sheet,
    );
    this.element.addEventListener('scroll', () => this.#place());
    this.element.addEventListener('keydown', (event) => this.#press(event));
    new ResizeObserver(() => this.#resize()).observe(this.element);
  }

  get itemsInView(): Item[] {
    return this.#rowsInView().map(([, { item }]) => item);
  }

  get selected(): Item | undefined {
    return this.#selected;
  }

  /** Marks an item and scrolls to it, without calling `onSelect`. */
  set selected(item: Item | undefined) {
    this.#selected = item;
    this.#scrollToSelected();
    this.#place();
  }

  /** The selected row keeps its place in the view, or else the first row there, while others come and go above it. */
  setRoots(roots: Item[]): void {
    const inView = this.#rowsInView(0);
    const anchor = inView.find(([, { item }]) => item === this.#selected) ?? (this.element.scrollTop > 0 && inView[0]);
    const { scrollTop } = this.element;
    this.#roots = roots;
    this.#listRows();
    const index = anchor ? this.#indexOf(anchor[1].item) : -1;
    if (anchor && index >= 0 && index !== anchor[0]) {
      this.element.scrollTop = scrollTop + (index - anchor[0]) * this.options.rowHeight;
    }
    this.#place();
  }

  /** After children have come or gone. */
  refresh(): void {
    this.#listRows();
    this.#place();
  }

  #listRows(): void {
    this.#rows = [];
    const pending = this.#roots.map((item) => ({ item, depth: 0 })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const children = this.options.childrenOf(next.item);
      this.#rows.push({ ...next, isLeaf: !children });
      if (!children || !this.expanded.has(next.item)) continue;
      for (const item of children.toReversed()) pending.push({ item, depth: next.depth + 1 });
    }
    this.#sheet.style.height = `${this.#rows.length * this.options.rowHeight}px`;
  }

  /** After an item's content has changed; by default, that of all. */
  redraw(only?: Item): void {
    for (const [item, { lastElementChild }] of this.#elements) {
      if (lastElementChild && (only === undefined || item === only)) fill(lastElementChild, this.options.render(item));
    }
  }

  setExpanded(item: Item, isExpanded: boolean): void {
    if (isExpanded) {
      this.expanded.add(item);
      this.options.onExpand?.(item);
    } else this.expanded.delete(item);
    this.refresh();
  }

  /** Selects the row that is this many below the selected one, as the user would. */
  step(rows: number): void {
    const row = this.#rows[Math.max(0, Math.min(this.#indexOf(this.#selected) + rows, this.#rows.length - 1))];
    if (row && row.item !== this.#selected) this.#choose(row.item, true);
  }

  /** A list that was out of the page has lost its place. */
  #resize(): void {
    const wasHidden = this.#height === 0;
    this.#height = this.element.clientHeight;
    if (wasHidden) this.#scrollToSelected();
    this.#place();
  }

  #scrollToSelected(): void {
    const { rowHeight } = this.options;
    const top = this.#indexOf(this.#selected) * rowHeight;
    const { scrollTop, clientHeight } = this.element;
    if (top >= 0) this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
  }

  #indexOf(item: Item | undefined): number {
    return this.#rows.findIndex((row) => row.item === item);
  }

  #choose(item: Item, isPassing: boolean): void {
    this.selected = item;
    this.options.onSelect?.(item, isPassing);
  }

  #rowsInView(spare = SPARE_ROWS): [index: number, row: Row<Item>][] {
    const { scrollTop, clientHeight } = this.element;
    const { rowHeight } = this.options;
    if (clientHeight === 0) return [];
    const first = Math.max(0, Math.floor(scrollTop / rowHeight) - spare);
    const end = Math.ceil((scrollTop + clientHeight) / rowHeight) + spare;
    return this.#rows.slice(first, end).map((row, i) => [first + i, row]);
  }

  /** A row keeps its element while it stays in view, so that a click on it is never lost. */
  #place(): void {
    const rows = this.#rowsInView();
    const items = new Set(rows.map(([, { item }]) => item));
    for (const [item, element] of this.#elements) {
      if (items.has(item)) continue;
      element.remove();
      this.#elements.delete(item);
    }
    let previous: HTMLElement | undefined;
    for (const [index, row] of rows) {
      const element = this.#elements.get(row.item) ?? this.#createRow(row.item, previous);
      element.style.top = `${index * this.options.rowHeight}px`;
      element.style.setProperty('--depth', String(Math.min(row.depth, DEEPEST_INDENT)));
      element.ariaLevel = String(row.depth + 1);
      element.ariaExpanded = row.isLeaf ? null : String(this.expanded.has(row.item));
      element.ariaSelected = String(row.item === this.#selected);
      previous = element;
    }
    this.element.ariaActiveDescendantElement = this.#elements.get(this.#selected as Item) ?? null;
    this.options.onScroll?.();
  }

  #createRow(item: Item, previous: HTMLElement | undefined): HTMLElement {
    const twisty = h('span', 'twisty', icon('chevron'));
    const content = h('span', 'row-content', this.options.render(item));
    const element = h('div', { className: 'row', role: 'treeitem' }, twisty, content);
    element.style.height = `${this.options.rowHeight}px`;
    // A name that is cut short can be read in full by pointing at it.
    element.onpointerenter = (): void =>
      element.setAttribute(
        'title',
        this.options.titleOf?.(item) ?? content.querySelector('.name, .value')?.textContent ?? '',
      );
    element.onclick = ({ target }): void => {
      if (target === twisty) this.setExpanded(item, !this.expanded.has(item));
      else if (target === element) this.#choose(item, false);
    };
    this.#elements.set(item, element);
    this.#sheet.insertBefore(element, previous ? previous.nextSibling : this.#sheet.firstChild);
    return element;
  }

  #press(event: KeyboardEvent): void {
    const index = this.#indexOf(this.#selected);
    const page = Math.max(1, Math.floor(this.element.clientHeight / this.options.rowHeight) - 1);
    const all = this.#rows.length;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: all,
      Home: -all,
    };
    if (event.key in steps) this.step(steps[event.key]);
    else if (index < 0 || !this.#pressOnRow(event.key, index)) return;
    event.preventDefault();
  }

  /** Whether the key meant anything. */
  #pressOnRow(key: string, index: number): boolean {
    const { item, depth, isLeaf } = this.#rows[index];
    const isOpen = !isLeaf && this.expanded.has(item);
    if (key === 'Enter') this.#choose(item, false);
    else if (key === ' ' && this.options.onToggle) this.options.onToggle(item);
    else if (key === 'ArrowRight' && isOpen) this.step(1);
    else if (key === 'ArrowRight' && !isLeaf) this.setExpanded(item, true);
    else if (key === 'ArrowLeft' && isOpen) this.setExpanded(item, false);
    else if (key === 'ArrowLeft' && depth > 0) {
      this.step(this.#rows.findLastIndex((row, i) => i < index && row.depth < depth) - index);
    } else return false;
    return true;
  }
}
