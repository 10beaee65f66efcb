export interface HeapEntry<Item> {
  item: Item;
  priority: number;
}

/** A queue that gives the item of the highest priority first. */
export class MaxHeap<Item> {
  readonly #entries: HeapEntry<Item>[] = [];

  push(item: Item, priority: number): void {
    const entries = this.#entries;
    let at = entries.length;
    for (; at > 0 && entries[(at - 1) >> 1].priority < priority; at = (at - 1) >> 1)
      entries[at] = entries[(at - 1) >> 1];
    entries[at] = { item, priority };
  }

  pop(): HeapEntry<Item> | undefined {
    const entries = this.#entries;
    const [top, last] = [entries[0], entries.pop()];
    if (!last || entries.length === 0) return last;
    let at = 0;
    for (let child = 1; child < entries.length; child = at * 2 + 1) {
      if (child + 1 < entries.length && entries[child + 1].priority > entries[child].priority) child++;
      if (entries[child].priority <= last.priority) break;
      entries[at] = entries[child];
      at = child;
    }
    entries[at] = last;
    return top;
  }
}
