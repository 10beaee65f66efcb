// A file as its fields and its bytes, for the Document tab. It is read once more for this, with a tracer.
import type { FieldPath, RelicmeshError, Tracer } from 'relicmesh';
import { Reporter } from 'relicmesh';
import type { BareFile } from 'relicmesh/toolkit';
import { attempt, forkJob } from 'relicmesh/toolkit';
import { blobOf } from '../blob.js';
import { type DocumentRow, DocumentRows, valueAt } from './document-rows.js';
import { type Span, SpanTree } from './span-tree.js';

/** Where reading stopped. */
export interface Fault {
  /** The field that was being read. */
  path: FieldPath;
  offset: number;
  message: string;
  /** The record that was kept as bytes. Without one, the whole file was refused. */
  record?: Span;
}

export interface AnatomySummary {
  bytes: Blob;
  /** The title of the wrapper that the bytes were taken out of. */
  wrapper?: string;
  /** Whether the format tells the bytes of its fields. */
  isTraced: boolean;
  rows: DocumentRow[];
  faults: Fault[];
  /** The record of the model that is open, in a file that has several. */
  pathOfModel?: FieldPath;
}

/** A count may stand before the numbers of a list. */
const COUNT_SIZES = [0, 2, 4];

type Numbers = ArrayBufferView & { length: number; BYTES_PER_ELEMENT: number };

export class Anatomy {
  #spans = new SpanTree();
  #faults: Fault[] = [];
  #document: unknown = {};
  rows = new DocumentRows({});

  /** A file that cannot be read still has the fields before its fault. `model` is the name of the one that is open. */
  async read({ bytes, ranges, format, job, wrapper }: BareFile, model?: string): Promise<AnatomySummary> {
    // Of a large archive there is only the start, which its reader would take for a file that is cut short.
    const codec = ranges ? undefined : await format?.load();
    const traced = forkJob(job, { trace: this.#trace, report: new Reporter() });
    const readDamaged = codec && 'readDamaged' in codec ? codec.readDamaged : undefined;
    const document = attempt(
      () => codec?.read(bytes, traced),
      (error) => this.#afterRefusal(error, readDamaged && (() => readDamaged(bytes, traced))),
    );
    const namesOfIds = document && codec && 'namesOfIds' in codec ? codec.namesOfIds : undefined;
    const nameOfId = await attempt(async () => namesOfIds?.(document, forkJob(job, { report: new Reporter() })));
    this.#document = document ?? {};
    this.#spans.finish();
    this.rows = new DocumentRows(this.#document, { nameOfId, separator: format?.nameSeparator });
    return {
      bytes: blobOf(bytes),
      wrapper: wrapper?.format.title,
      isTraced: !this.#spans.isEmpty,
      rows: this.rows.below(0),
      faults: this.#faults,
      pathOfModel: model === undefined ? undefined : this.rows.pathOf(model),
    };
  }

  /** `items` narrows a list to a stretch of it. */
  spansOf(path: FieldPath, items?: [first: number, last: number]): Span[] {
    if (!items) return this.#spansOfField(path);
    const [first, last] = items.map((index) => this.#spansOfField([...path, index]));
    const isOneRun = first.length === 1 && last.length === 1 && first[0].start <= last[0].start;
    return isOneRun ? [{ path, start: first[0].start, end: last[0].end }] : this.#spansOfField(path);
  }

  spanAt(offset: number): Span | undefined {
    const span = this.#spans.spanAt(offset);
    const list = span && this.#numbersIn(span);
    if (!span || !list || offset < list.start) return span;
    return this.#spansOfField([...span.path, Math.floor((offset - list.start) / list.size)])[0];
  }

  /** Notes where reading stopped, and gives the sound parts, where the format can read those. */
  #afterRefusal({ message, diagnostic: { place } }: RelicmeshError, readDamaged?: () => unknown): unknown {
    const isKnown = this.#faults.at(-1)?.message === message;
    if (!isKnown && place?.offset !== undefined) this.#faults.push({ path: [], offset: place.offset, message });
    if (!readDamaged) return undefined;
    const refusal = this.#faults.filter(({ record }) => !record);
    this.#spans = new SpanTree();
    this.#faults = [];
    const document = attempt(readDamaged);
    this.#faults = [...this.#faults.filter(({ record }) => record), ...refusal];
    return document;
  }

  readonly #trace: Tracer = (path, start, end, message) => {
    if (message !== undefined) {
      this.#faults.push({ path: [...path], offset: start, message });
      return;
    }
    // The first field to end after a fault is the one whose reader caught it.
    const fault = this.#faults.at(-1);
    if (fault) fault.record ??= { path: [...path], start, end };
    this.#spans.add(path, start, end);
  };

  #spansOfField(path: FieldPath): Span[] {
    const spans = this.#spans.spansOf(path);
    const index = path.at(-1);
    const list = spans.length === 1 && spans[0].path.length === path.length - 1 && this.#numbersIn(spans[0]);
    if (!list || typeof index !== 'number') return spans;
    return [{ path, start: list.start + index * list.size, end: list.start + (index + 1) * list.size }];
  }

  /** Numbers in bulk are read as one field. Where they fill it, the place of each follows. */
  #numbersIn({ path, start, end }: Span): { start: number; size: number } | undefined {
    const value = valueAt(this.#document, path);
    if (!ArrayBuffer.isView(value) || !COUNT_SIZES.includes(end - start - value.byteLength)) return undefined;
    return { start: end - value.byteLength, size: (value as Numbers).BYTES_PER_ELEMENT };
  }
}
