// The file's own structure beside its bytes. Each level of the tree is fetched from the worker when it is first opened.

import type { FieldPath } from 'relicmesh';
import { describeField, plural, sumOf } from 'relicmesh/toolkit';
import { type Child, fill, h, icon, note } from '../ui/dom.js';
import { HexPane } from '../ui/hex-pane.js';
import { explain } from '../ui/notice.js';
import { Tree } from '../ui/tree.js';
import type { AnatomySummary, Fault } from '../worker/anatomy.js';
import type { WorkerClient } from '../worker/client.js';
import { type DocumentRow, MOST_ROWS_FOUND } from '../worker/document-rows.js';
import type { Span } from '../worker/span-tree.js';

const MOST_FAULTS_LISTED = 500;
// A search goes through the whole document, so it waits for a pause in the typing.
const TYPING_MS = 200;

const offsetText = (offset: number): string => `0x${offset.toString(16)}`;
const startsWith = (path: FieldPath, start: FieldPath): boolean => start.every((step, i) => path[i] === step);
/** The row of the record that has a fault: the one around the field that was kept as bytes. */
const ownerOf = ({ record }: Fault): FieldPath => record?.path.slice(0, -1) ?? [];

/** Whether a row is the field, or lies on the way to it. */
function leadsTo({ path, items }: DocumentRow, target: FieldPath): boolean {
  const index = target[path.length];
  return startsWith(target, path) && (!items || (typeof index === 'number' && index >= items[0] && index <= items[1]));
}

function describeSpans(spans: Span[]): Child[] {
  const size = sumOf(spans, ({ start, end }) => end - start);
  const places = spans.length > 1 ? `, in ${plural(spans.length, 'place')} from` : ' at';
  const where = `${plural(size, 'byte')}${places} ${offsetText(spans[0].start)}`;
  return [h('code', {}, describeField(spans[0].path)), note(where)];
}

function describeFault({ path, offset, message, record }: Fault): Child[] {
  const share = record
    ? `, after ${offset - record.start} of the record's ${plural(record.end - record.start, 'byte')}`
    : '';
  return [
    path.length > 0 && h('code', {}, describeField(path)),
    h('p', 'stopped', `Reading stopped at ${offsetText(offset)}${share}. ${message}`),
  ];
}

class DocumentPanel {
  readonly parts: Child[];
  readonly #fetched = new Map<DocumentRow, DocumentRow[]>();
  readonly #caption = h('div', { className: 'caption', role: 'status' });
  readonly #search = h('input', { type: 'search', placeholder: 'Find a name or a value', ariaLabel: 'Find a field' });
  readonly #tree: Tree<DocumentRow>;
  readonly #hex: HexPane;
  /** Counts the user's choices, so that the answer to an earlier one is dropped. */
  #choices = 0;
  #searchTimer?: number;

  constructor(
    private readonly worker: WorkerClient,
    private readonly file: AnatomySummary,
  ) {
    const { rows, faults, bytes, isTraced, wrapper, pathOfModel } = file;
    this.#hex = new HexPane(bytes, (offset) => this.#attempt(this.#chooseByte(offset)));
    this.#tree = new Tree({
      label: 'Document',
      className: 'document',
      rowHeight: 24,
      childrenOf: (row) => (row.handle === undefined ? undefined : (this.#fetched.get(row) ?? [])),
      render: (row) => this.#render(row),
      titleOf: ({ path, preview }) => `${describeField(path)} ${preview}`,
      onExpand: (row) => this.#attempt(this.#fetchBelow(row)),
      onSelect: (row, isPassing) => {
        if (!isPassing) this.#tree.setExpanded(row, !this.#tree.expanded.has(row));
        this.#attempt(this.#chooseField(row));
      },
    });
    this.#tree.setRoots(rows);
    this.#search.oninput = (): void => {
      clearTimeout(this.#searchTimer);
      this.#searchTimer = window.setTimeout(() => this.#attempt(this.#find()), TYPING_MS);
    };
    this.#search.onkeydown = (event): void => {
      if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
      event.preventDefault();
      this.#tree.element.focus();
      this.#tree.step(Number.NEGATIVE_INFINITY);
    };
    const hint = isTraced
      ? 'Choose a field to see its bytes, or a byte to see its field.'
      : 'This format does not tell the bytes of its fields.';
    fill(this.#caption, note(hint), wrapper && note(`These are the bytes inside the ${wrapper}.`));
    this.parts = [
      faults.some(({ record }) => record) && this.#faultList(),
      rows.length > 0 && this.#search,
      rows.length > 0 && this.#tree.element,
      h('div', 'byte-bar', this.#caption, this.#offsetBox()),
      this.#hex.element,
    ];
    const fatal = faults.find(({ record }) => !record);
    if (fatal) this.#showFault(fatal);
    else if (pathOfModel) this.#attempt(this.#openField(pathOfModel));
  }

  /** The fields that are found take the place of the tree. When it comes back, it shows the one that was chosen. */
  async #find(): Promise<void> {
    const query = this.#search.value.trim();
    if (query === '') return this.#revealField(this.#tree.selected?.path ?? [], ++this.#choices);
    const found = await this.worker.call('searchDocument', query);
    if (query !== this.#search.value.trim()) return;
    this.#tree.setRoots(found);
    this.#tree.element.scrollTop = 0;
    const count = plural(found.length, 'field');
    fill(this.#caption, note(found.length < MOST_ROWS_FOUND ? `Found ${count}.` : `These are the first ${count}.`));
  }

  async #openField(path: FieldPath): Promise<void> {
    await this.#revealField(path, ++this.#choices);
    const row = this.#tree.selected;
    if (!row) return;
    this.#tree.setExpanded(row, true);
    // Its own fields follow it, so it is scrolled to from below, which leaves it at the top.
    this.#tree.element.scrollTop = this.#tree.element.scrollHeight;
    this.#tree.selected = row;
    await this.#chooseField(row);
  }

  #attempt(work: Promise<unknown>): void {
    work.catch((error) => fill(this.#caption, explain(error)));
  }

  #render({ label, preview, handle, path, items, place }: DocumentRow): Child[] {
    const hasFault = !items && this.file.faults.some((fault) => startsWith(ownerOf(fault), path));
    return [
      hasFault && icon('warning'),
      h('span', 'key', label),
      h('span', handle === undefined ? 'value' : 'remark', preview),
      place && h('span', 'remark where', place),
    ];
  }

  #faultList(): HTMLElement {
    const { faults } = this.file;
    const listed = faults.slice(0, MOST_FAULTS_LISTED);
    const title = `${plural(faults.length, 'record does', 'records do')} not parse`;
    const select = h(
      'select',
      { className: 'faults', ariaLabel: 'Records that do not parse' },
      new Option(listed.length < faults.length ? `${title}; the first ${listed.length}` : title, ''),
      listed.map((fault) => new Option(describeField(fault.path))),
    );
    select.onchange = (): void => {
      const fault = listed[select.selectedIndex - 1];
      if (!fault) return;
      this.#showFault(fault);
      this.#attempt(this.#revealField(ownerOf(fault), ++this.#choices));
    };
    return select;
  }

  #offsetBox(): HTMLElement {
    const box = h('input', {
      type: 'text',
      placeholder: 'Go to',
      ariaLabel: 'Go to an offset',
      title: 'An offset, such as 420 or 0x1a4',
      pattern: '\\d+|0[xX][\\da-fA-F]+',
    });
    box.onchange = (): void => {
      if (box.value !== '' && box.reportValidity()) this.#hex.choose(Number(box.value));
    };
    return box;
  }

  async #fetchBelow(row: DocumentRow): Promise<DocumentRow[]> {
    if (row.handle !== undefined && !this.#fetched.has(row)) {
      const rows = await this.worker.call('documentRows', row.handle);
      if (!this.#fetched.has(row)) this.#fetched.set(row, rows);
      this.#tree.refresh();
    }
    return this.#fetched.get(row) ?? [];
  }

  #showFault(fault: Fault): void {
    this.#hex.light([{ start: fault.record?.start ?? 0, end: fault.offset }], fault.offset);
    this.#hex.reveal(fault.offset);
    fill(this.#caption, describeFault(fault));
  }

  async #chooseField({ path, items }: DocumentRow): Promise<void> {
    if (!this.file.isTraced) return;
    const choice = ++this.#choices;
    const spans = await this.worker.call('spansOf', path, items);
    if (choice !== this.#choices) return;
    const depth = spans[0]?.path.length ?? 0;
    const fault = this.file.faults.find((other) => ownerOf(other).length === depth && startsWith(path, ownerOf(other)));
    if (fault) return this.#showFault(fault);
    this.#hex.light(spans);
    if (depth > 0) this.#hex.reveal(spans[0].start);
    const remark = depth > 0 ? 'It is read as part of' : 'It follows from the file as a whole.';
    fill(this.#caption, depth < path.length && note(remark), depth > 0 && describeSpans(spans));
  }

  async #chooseByte(offset: number): Promise<void> {
    const choice = ++this.#choices;
    const span = await this.worker.call('spanAt', offset);
    if (choice !== this.#choices) return;
    const fault = this.file.faults.find(({ record, offset: stop }) =>
      record ? offset >= record.start && offset < record.end : !span || offset === stop,
    );
    if (fault && offset >= fault.offset) {
      this.#hex.light([], fault.offset);
      fill(this.#caption, describeFault(fault));
    } else {
      this.#hex.light(span ? [span] : [], fault?.offset);
      fill(this.#caption, span ? describeSpans([span]) : note(`No field is known for byte ${offsetText(offset)}.`));
    }
    await this.#revealField(span?.path ?? [], choice);
  }

  /** Unfolds the tree as far along the path as the document goes. */
  async #revealField(path: FieldPath, choice: number): Promise<void> {
    let found: DocumentRow | undefined;
    this.#search.value = '';
    this.#tree.setRoots(this.file.rows);
    for (let rows = this.file.rows; choice === this.#choices; ) {
      const next = rows.find((row) => leadsTo(row, path));
      if (!next) {
        this.#tree.refresh();
        this.#tree.selected = found;
        return;
      }
      if (found) this.#tree.expanded.add(found);
      found = next;
      rows = await this.#fetchBelow(next);
    }
  }
}

export function documentPanel(worker: WorkerClient): HTMLElement {
  const element = h('div', 'anatomy', h('div', 'page', h('progress', { ariaLabel: 'Reading the fields' })));
  worker.call('anatomy').then(
    (file) => fill(element, new DocumentPanel(worker, file).parts),
    (error) => fill(element, h('div', 'page', explain(error))),
  );
  return element;
}
