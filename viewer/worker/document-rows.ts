// A document as the rows of a tree. It stays in the worker, and the page asks for one level at a time.

import type { FieldPath } from 'relicmesh';
import { plural, shortestFloat32 } from 'relicmesh/toolkit';

export interface DocumentRow {
  label: string;
  preview: string;
  path: FieldPath;
  /** Set where the row is a stretch of the list at `path`. */
  items?: [first: number, last: number];
  /** Set where the row has rows below it, which this number asks for. */
  handle?: number;
}

const ITEMS_PER_PAGE = 100;
const MOST_NUMBERS_INLINE = 4;
const LONGEST_PREVIEW = 200;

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

/** The whole of a value that fits on its row. */
function inlineText(value: unknown): string | undefined {
  if (typeof value === 'string')
    return JSON.stringify(value.slice(0, LONGEST_PREVIEW)) + (value.length > LONGEST_PREVIEW ? '…' : '');
  if (typeof value !== 'object' || value === null) return String(value);
  if (!isList(value) || value.length > MOST_NUMBERS_INLINE) return undefined;
  const items = Array.from(value, (_, i) => itemAt(value, i));
  return items.every((item) => typeof item === 'number') ? `[${items.join(', ')}]` : undefined;
}

function summaryOf(value: object): string {
  if (value instanceof Uint8Array) return plural(value.length, 'byte');
  if (isList(value)) return plural(value.length, ArrayBuffer.isView(value) ? 'number' : 'item');
  if (value instanceof Map || value instanceof Set) return plural(value.size, 'item');
  const { type, kind, name } = value as Record<string, unknown>;
  return [type ?? kind, name]
    .filter((word) => typeof word === 'string')
    .join(' ')
    .slice(0, LONGEST_PREVIEW);
}

export function valueAt(document: unknown, path: FieldPath): unknown {
  return path.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], document);
}

export class DocumentRows {
  readonly #values: { value: object; path: FieldPath }[];

  constructor(document: unknown) {
    this.#values = [{ value: typeof document === 'object' && document !== null ? document : { document }, path: [] }];
  }

  /** Handle 0 is the document itself. */
  below(handle: number): DocumentRow[] {
    const owner = this.#values[handle] ?? { value: {}, path: [] };
    return partsOf(owner.value).map(([step, part]) => {
      const isPage = part instanceof Page;
      const path = isPage ? owner.path : [...owner.path, step];
      const row: DocumentRow = {
        label: String(step),
        preview: '',
        path,
        items: isPage ? [part.start, part.end - 1] : undefined,
      };
      const preview = inlineText(part);
      if (preview !== undefined) return { ...row, preview };
      const value = part as object;
      return { ...row, preview: summaryOf(value), handle: this.#values.push({ value, path }) - 1 };
    });
  }
}
