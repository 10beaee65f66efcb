import { getOrCreate } from '../../core/collections.js';

/** One of glTF's top-level arrays: each part is described once, and referred to by its index. */
export class IndexedList<Part, Description> {
  readonly #descriptions: Description[] = [];
  readonly #indices = new Map<Part, number>();

  constructor(private readonly describe: (part: Part) => Description) {}

  indexOf(part: Part): number {
    return getOrCreate(this.#indices, part, () => this.#descriptions.push(this.describe(part)) - 1);
  }

  get items(): Description[] | undefined {
    return unlessNone(this.#descriptions);
  }
}

/** glTF forbids empty arrays. */
export function unlessNone<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Undefined when the numbers are glTF's default, which then need not be written. */
export function unlessDefault(values: number[], ...defaults: number[]): number[] | undefined {
  return values.every((value, i) => value === defaults[i]) ? undefined : values;
}
