// Following offsets. Any number of them may point at one place, so all that they reach counts against the budget.
import { type Layout, readRecords } from '../../../../core/binary/layout.js';
import type { RecordReader } from '../../../../core/binary/records.js';
import { readName } from '../../document/sections.js';
import type { List } from './layout.js';

/** How much larger a record is as objects than in the file, generously. */
const GROWTH = 32;

/** The records of a list, each passed through `resolve` under its own path. */
export function readList<Item, Result = Item>(
  file: RecordReader,
  step: string | number,
  { count, offset }: List,
  layout: Layout<Item>,
  resolve?: (item: Item) => Result,
): Result[] {
  if (count === 0) return [];
  const reader = file.field(step, () => file.part(offset));
  reader.field(step, () => reader.checkCount(count, layout.size, 'items'));
  file.context.budget.spend(count * layout.size * GROWTH, 'A list of records', reader.place);
  const read = (): unknown => (resolve ? resolve(layout.read(reader)) : layout.read(reader));
  return readRecords(reader, step as string, { ...layout, read } as Layout<unknown>, count) as Result[];
}

/** Numbers up to `end`, which is passed and left out. */
export function readUntil(file: RecordReader, offset: number, layout: Layout<number>, end: number): number[] {
  const reader = file.part(offset);
  const values: number[] = [];
  for (let value = layout.read(reader); value !== end; value = layout.read(reader)) values.push(value);
  file.context.budget.spend(values.length * GROWTH, 'A list of numbers', reader.place);
  return values;
}

/** Reads each name once, and remembers where it stood. */
export class NameReader {
  readonly #names = new Map<number, string>();

  constructor(private readonly file: RecordReader) {}

  at(offset: number): string {
    const name = this.#names.get(offset) ?? (offset === 0 ? '' : readName(this.file, offset));
    this.#names.set(offset, name);
    return name;
  }

  get offsets(): number[] {
    return [...this.#names.keys()];
  }

  get inFileOrder(): string[] {
    return [...new Set([...this.#names].sort(([a], [b]) => a - b).map(([, name]) => name))];
  }
}
