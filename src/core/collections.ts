/** The value under `key`, made and stored first if there is none. */
export function getOrCreate<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const value = create();
  map.set(key, value);
  return value;
}

const MOST_REMEMBERED = 20_000;

/** `work` with a cache, for texts that come many times. The cache is emptied when it is full. */
export function memoized<Value>(work: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    return getOrCreate(known, text, () => work(text));
  };
}

/** Gives a function that starts each piece of work once those before it have ended or failed. */
export function createQueue(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function sumOf<Item>(items: Iterable<Item>, measure: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += measure(item);
  return sum;
}

/** The largest measure, or 0. Unlike a spread into `Math.max`, it takes any number of items. */
export function maxOf<Item>(items: Iterable<Item>, measure: (item: Item) => number): number {
  let max = 0;
  for (const item of items) max = Math.max(max, measure(item));
  return max;
}

/** One loop for every kind of array would be several times as slow. */
function areEqualBytes(a: ArrayBufferView, b: ArrayBufferView): boolean {
  const one = new DataView(a.buffer, a.byteOffset, a.byteLength);
  const other = new DataView(b.buffer, b.byteOffset, b.byteLength);
  const size = a.byteLength;
  let at = 0;
  for (; at + 4 <= size; at += 4) if (one.getInt32(at, true) !== other.getInt32(at, true)) return false;
  for (; at < size; at++) if (one.getUint8(at) !== other.getUint8(at)) return false;
  return true;
}

export function areEqual(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a === b) return true;
  const { length } = a;
  if (length !== b.length) return false;
  if (a instanceof Uint8Array && b instanceof Uint8Array) return areEqualBytes(a, b);
  if (a instanceof Uint32Array && b instanceof Uint32Array) return areEqualBytes(a, b);
  for (let i = 0; i < length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** For plain data. The order of keys counts. */
export const isSameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** These nodes and all below them, depth first, each parent before its children. */
export function nodesUnder<Node extends { children: Node[] }>(roots: readonly Node[]): Node[] {
  const nodes: Node[] = [];
  const pending = roots.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    for (let i = node.children.length - 1; i >= 0; i--) pending.push(node.children[i]);
  }
  return nodes;
}

/** The index of the last of the rising `times` that is not after `time`, or -1. */
export function keyBefore(times: ArrayLike<number>, time: number): number {
  let low = 0;
  let high = times.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
