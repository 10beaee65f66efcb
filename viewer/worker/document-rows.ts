// A document as the rows of a tree. It stays in the worker, and the page asks for one level at a time.

import type { FieldPath } from 'relicmesh';
import { describeField, plural, shortestFloat32 } from 'relicmesh/toolkit';

export interface DocumentRow {
  label: string;
  preview: string;
  path: FieldPath;
  /** Set where the row is a stretch of the list at `path`. */
  items?: [first: number, last: number];
  /** Set where the row has rows below it, which this number asks for. */
  handle?: number;
  /** Its path in words, for a row that a search has taken out of its place. */
  place?: string;
}

const ITEMS_PER_PAGE = 100;
const MOST_NUMBERS_INLINE = 4;
const LONGEST_PREVIEW = 200;
export const MOST_ROWS_FOUND = 200;

/** For a document that has ids in place of names. */
interface Naming {
  nameOfId?(id: number): string | undefined;
  /** Between the parts of a name, of which a row shows the last. */
  separator?: string;
}

interface Field {
  path: FieldPath;
  value: unknown;
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** A stretch of a long list. */
class Page {
  constructor(
    readonly list: ArrayLike<unknown>,
    readonly start: number,
    readonly end: number,
  ) {}
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function itemAt(list: ArrayLike<unknown>, index: number): unknown {
  return list instanceof Float32Array ? shortestFloat32(list[index]) : list[index];
}

type Part = [step: string | number, value: unknown];

function partsOfPage({ list, start, end }: Page): Part[] {
  let step = 1;
  while (end - start > step * ITEMS_PER_PAGE) step *= ITEMS_PER_PAGE;
  return Array.from({ length: Math.ceil((end - start) / step) }, (_, i) => {
    const from = start + i * step;
    const to = Math.min(end, start + (i + 1) * step);
    return step === 1 ? [from, itemAt(list, from)] : [`${from} to ${to - 1}`, new Page(list, from, to)];
  });
}

function partsOf(value: object): Part[] {
  if (value instanceof Page) return partsOfPage(value);
  if (value instanceof Set) return partsOf([...value]);
  if (isList(value)) return partsOfPage(new Page(value, 0, value.length));
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return entries
    .filter(([, part]) => part !== undefined)
    .map(([key, part]) => [typeof key === 'number' ? key : String(key), part]);
}

/** Every field, the nearest to the top first. Numbers in bulk are not looked into. */
function* fieldsOf(document: object): Generator<Field> {
  const pending = [{ path: [] as FieldPath, value: document }];
  for (const { path, value: owner } of pending) {
    for (const [step, value] of Array.isArray(owner) ? owner.entries() : partsOf(owner)) {
      const field = { path: [...path, step], value };
      yield field;
      if (isObject(value) && !ArrayBuffer.isView(value)) pending.push({ path: field.path, value });
    }
  }
}

export function valueAt(document: unknown, path: FieldPath): unknown {
  return path.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], document);
}

export class DocumentRows {
  readonly #values: { value: object; path: FieldPath }[];

  constructor(
    document: unknown,
    private readonly naming: Naming = {},
  ) {
    this.#values = [{ value: isObject(document) ? document : { document }, path: [] }];
  }

  /** Handle 0 is the document itself. */
  below(handle: number): DocumentRow[] {
    const owner = this.#values[handle] ?? { value: {}, path: [] };
    return partsOf(owner.value).map(([step, value]) =>
      value instanceof Page
        ? { ...this.#rowOf(String(step), { path: owner.path, value }), items: [value.start, value.end - 1] }
        : this.#rowOf(String(step), { path: [...owner.path, step], value }),
    );
  }

  /** The first fields whose name or value has every word. */
  search(query: string): DocumentRow[] {
    const words = query.toLowerCase().split(/\s+/);
    const rows: DocumentRow[] = [];
    for (const field of fieldsOf(this.#values[0].value)) {
      const { path, value } = field;
      const step = path[path.length - 1];
      const shown = this.#inlineText(value) ?? this.#summaryOf(value as object);
      const text = `${typeof step === 'string' ? step : ''} ${shown} ${this.#nameOf(value) ?? ''}`.toLowerCase();
      if (words.every((word) => text.includes(word)))
        rows.push({ ...this.#rowOf(String(step), field), place: describeField(path) });
      if (rows.length === MOST_ROWS_FOUND) break;
    }
    return rows;
  }

  /** Of the first record with this name. */
  pathOf(name: string): FieldPath | undefined {
    for (const { path, value } of fieldsOf(this.#values[0].value)) if (this.#nameOf(value) === name) return path;
    return undefined;
  }

  #rowOf(label: string, { path, value }: Field): DocumentRow {
    const preview = this.#inlineText(value);
    if (preview !== undefined) return { label, path, preview };
    const handle = this.#values.push({ value: value as object, path }) - 1;
    return { label, path, preview: this.#summaryOf(value as object), handle };
  }

  #nameOf(record: unknown): string | undefined {
    const { name, id } = (isObject(record) ? record : {}) as Record<string, unknown>;
    if (typeof name === 'string') return name;
    return typeof id === 'number' ? this.naming.nameOfId?.(id) : undefined;
  }

  #shortened(name: string | undefined): string | undefined {
    const { separator } = this.naming;
    return (separator && name?.split(separator).at(-1)) || name;
  }

  /** The whole of a value that fits on its row. */
  #inlineText(value: unknown): string | undefined {
    if (typeof value === 'string')
      return JSON.stringify(value.slice(0, LONGEST_PREVIEW)) + (value.length > LONGEST_PREVIEW ? '…' : '');
    if (typeof value === 'number') return this.#shortened(this.naming.nameOfId?.(value)) ?? String(value);
    if (!isObject(value)) return String(value);
    if (!isList(value) || value.length > MOST_NUMBERS_INLINE) return undefined;
    const items = Array.from(value, (_, i) => itemAt(value, i));
    const areNumbers = items.every((item) => typeof item === 'number');
    return areNumbers ? `[${items.map((item) => this.#inlineText(item)).join(', ')}]` : undefined;
  }

  #summaryOf(value: object): string {
    if (value instanceof Uint8Array) return plural(value.length, 'byte');
    if (isList(value)) return plural(value.length, ArrayBuffer.isView(value) ? 'number' : 'item');
    if (value instanceof Map || value instanceof Set) return plural(value.size, 'item');
    const { type, kind } = value as Record<string, unknown>;
    return [type ?? kind, this.#shortened(this.#nameOf(value))]
      .filter((word) => typeof word === 'string')
      .join(' ')
      .slice(0, LONGEST_PREVIEW);
  }
}
