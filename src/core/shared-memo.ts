// Results that pass between the threads of a run, as bytes in its SharedCache.

import { Memo } from './memo.js';
import type { SharedCache } from './shared-cache.js';

export interface SharedKind<Value> {
  name: string;
  /** What a run of one thread keeps. */
  mostBytes: number;
  sizeOf(value: Value): number;
  toBytes(value: Value): Uint8Array;
  fromBytes(bytes: Uint8Array): Value;
}

export function kindOfBytes(name: string, mostBytes: number): SharedKind<Uint8Array> {
  return { name, mostBytes, sizeOf: ({ length }) => length, toBytes: (bytes) => bytes, fromBytes: (bytes) => bytes };
}

/** For small values that JSON can hold. */
export function kindOfFacts<Value>(name: string): SharedKind<Value> {
  return {
    name,
    mostBytes: 2 ** 21,
    sizeOf: () => 100,
    toBytes: (value) => new TextEncoder().encode(JSON.stringify(value)),
    fromBytes: (bytes) => JSON.parse(new TextDecoder().decode(bytes)),
  };
}

/** One of several threads keeps only its latest results, which spares copying them out of the shared cache. */
const MOST_BYTES_BESIDE_SHARED = 4 * 2 ** 20;

/** As a `Memo`. The values must not be changed. */
export class SharedMemo<Value> {
  readonly #own: Memo<Value>;

  /** `sharedCache` gives none until the run has started its workers. */
  constructor(
    private readonly kind: SharedKind<Value>,
    private readonly sharedCache: () => SharedCache | undefined,
  ) {
    this.#own = new Memo(Math.min(kind.mostBytes, sharedCache() ? MOST_BYTES_BESIDE_SHARED : Infinity), kind.sizeOf);
  }

  find(key: string): Value | undefined {
    const own = this.#own.find(key);
    if (own !== undefined) return own;
    const bytes = this.sharedCache()?.find(`${this.kind.name} ${key}`);
    return bytes && this.#own.keep(key, this.kind.fromBytes(bytes));
  }

  keep(key: string, value: Value): Value {
    this.sharedCache()?.keep(`${this.kind.name} ${key}`, this.kind.toBytes(value));
    return this.#own.keep(key, value);
  }

  async get(key: string, work: () => Promise<Value>): Promise<Value> {
    return this.find(key) ?? this.keep(key, await work());
  }
}
