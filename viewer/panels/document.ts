// The file's own structure beside its bytes. Each level of the tree is fetched from the worker when it is first opened.

import type { FieldPath } from 'relicmesh';
import { describeField, plural } from 'relicmesh/toolkit';
import { type Child, fill, h, icon, note } from '../ui/dom.js';
import { HexPane } from '../ui/hex-pane.js';
import { explain } from '../ui/notice.js';
import { Tree } from '../ui/tree.js';
import type { AnatomySummary, Fault } from '../worker/anatomy.js';
import type { WorkerClient } from '../worker/client.js';
import type { DocumentRow } from '../worker/document-rows.js';
import type { Span } from '../worker/span-tree.js';

const MOST_FAULTS_LISTED = 500;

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
  const size = spans.reduce((sum, { start, end }) => sum + end - start, 0);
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
  readonly #tree: Tree<DocumentRow>;
  readonly #hex: HexPane;
  /** Counts the user's choices, so that the answer to an earlier one is dropped. */
  #choices = 0;

  constructor(
    private readonly worker: WorkerClient,
    private readonly file: AnatomySummary,
  ) {
    const { rows, faults, bytes, isTraced, wrapper } = file;
    this.#hex = new HexPane(bytes, (offset) => this.#attempt(this.#chooseByte(offset)));
    this.#tree = new Tree({
      label: 'Document',
      className: 'document',
      rowHeight: 24,
      childrenOf: (row) => (row.handle === undefined ? undefined : (this.#fetched.get(row) ?? [])),
      render: (row) => this.#render(row),
      onExpand: (row) => this.#attempt(this.#fetchBelow(row)),
      onSelect: (row, isPassing) => {
        if (!isPassing) this.#tree.setExpanded(row, !this.#tree.expanded.has(row));
        this.#attempt(this.#chooseField(row));
      },
    });
    this.#tree.setRoots(rows);
    const hint = isTraced
      ? 'Choose a field to see its bytes, or a byte to see its field.'
      : 'This format does not tell the bytes of its fields.';
    fill(this.#caption, note(hint), wrapper && note(`These are the bytes inside the ${wrapper}.`));
    this.parts = [
      faults.some(({ record }) => record) && this.#faultList(),
      rows.length > 0 && this.#tree.element,
      h('div', 'byte-bar', this.#caption, this.#offsetBox()),
      this.#hex.element,
    ];
    const fatal = faults.find(({ record }) => !record);
    if (fatal) this.#showFault(fatal);
  }

  #attempt(work: Promise<unknown>): void {
    work.catch((error) => fill(this.#caption, explain(error)));
  }

  #render({ label, preview, handle, path, items }: DocumentRow): Child[] {
    const hasFault = !items && this.file.faults.some((fault) => startsWith(ownerOf(fault), path));
    return [
      hasFault && icon('warning'),
      h('span', 'key', label),
      h('span', handle === undefined ? 'value' : 'remark', preview),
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
    const fault = this.file.faults.find(({ record }) => !record || (offset >= record.start && offset < record.end));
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
