// Which bytes each field of a file came from. A large file has millions of fields, so they are kept in one typed array.

import type { FieldPath, Tracer } from 'relicmesh';
import { getOrCreate } from 'relicmesh/toolkit';

export interface Span {
  path: FieldPath;
  start: number;
  end: number;
}

// The columns of a node. Nodes stand in the order of a walk from the top, so those below one follow it up to AFTER.
const STEP = 0;
const START = 1;
const END = 2;
const AFTER = 3;
const COLUMNS = 4;
/** A step from this number up is a name; below it, an index. */
const FIRST_NAME = 2 ** 31;
const ROOT = 0;

export class SpanTree {
  #nodes = new Uint32Array(1024 * COLUMNS);
  #count = 1;
  readonly #names: string[] = [];
  readonly #codes = new Map<string, number>();
  /** The fields that are still being read, from the top. */
  readonly #open: { step: string | number; node: number }[] = [];

  get isEmpty(): boolean {
    return this.#count === 1;
  }

  readonly add: Tracer = (path, start, end) => {
    const open = this.#open;
    let shared = 0;
    while (shared < open.length && open[shared].step === path[shared]) shared++;
    this.#closeTo(shared);
    while (open.length < path.length) open.push({ step: path[open.length], node: this.#create(path[open.length]) });
    if (open.length === 0) return;
    const at = open[open.length - 1].node * COLUMNS;
    this.#nodes[at + START] = start;
    this.#nodes[at + END] = end;
    this.#closeTo(path.length - 1);
  };

  /** Call it once reading has ended, however it did. */
  finish(): void {
    this.#closeTo(0);
    this.#nodes[ROOT + AFTER] = this.#count;
  }

  /**
   * The bytes of a field, or else of the nearest one around it that has any. There are several spans where a field is
   * read in several places, as a table's entry and the record that it points to are.
   */
  spansOf(path: FieldPath): Span[] {
    let nodes = [ROOT];
    let depth = 0;
    for (const step of path) {
      const code = typeof step === 'number' ? step : this.#codes.get(step);
      const below = nodes.flatMap((node) => this.#children(node, (child) => this.#get(child, STEP) === code));
      if (below.length === 0) break;
      nodes = below;
      depth++;
    }
    return depth === 0 ? [] : this.#stretchesOf(nodes).map((span) => ({ ...span, path: path.slice(0, depth) }));
  }

  /** The smallest field that has this byte. */
  spanAt(offset: number): Span | undefined {
    let best = ROOT;
    let size = Number.POSITIVE_INFINITY;
    for (let node = 1; node < this.#count; node++) {
      const start = this.#get(node, START);
      const end = this.#get(node, END);
      if (start > offset || end <= offset || end - start > size) continue;
      best = node;
      size = end - start;
    }
    if (best === ROOT) return undefined;
    return { path: this.#pathOf(best), start: this.#get(best, START), end: this.#get(best, END) };
  }

  #get(node: number, column: number): number {
    return this.#nodes[node * COLUMNS + column];
  }

  #create(step: string | number): number {
    if (this.#count * COLUMNS === this.#nodes.length) {
      const larger = new Uint32Array(this.#nodes.length * 2);
      larger.set(this.#nodes);
      this.#nodes = larger;
    }
    this.#nodes[this.#count * COLUMNS + STEP] =
      typeof step === 'number' ? step : getOrCreate(this.#codes, step, () => FIRST_NAME + this.#names.push(step) - 1);
    return this.#count++;
  }

  #closeTo(depth: number): void {
    while (this.#open.length > depth) this.#nodes[(this.#open.pop()?.node ?? ROOT) * COLUMNS + AFTER] = this.#count;
  }

  #children(node: number, isWanted: (child: number) => boolean): number[] {
    const children: number[] = [];
    for (let child = node + 1; child < this.#get(node, AFTER); child = this.#get(child, AFTER)) {
      if (isWanted(child)) children.push(child);
    }
    return children;
  }

  #pathOf(target: number): FieldPath {
    const path: (string | number)[] = [];
    for (let node = ROOT; node !== target; ) {
      [node] = this.#children(node, (child) => child <= target && target < this.#get(child, AFTER));
      const step = this.#get(node, STEP);
      path.push(step < FIRST_NAME ? step : this.#names[step - FIRST_NAME]);
    }
    return path;
  }

  /** The bytes of these nodes and of all below them, in order, with those that touch made one. */
  #stretchesOf(tops: number[]): Omit<Span, 'path'>[] {
    const stretches: Omit<Span, 'path'>[] = [];
    const extend = (list: typeof stretches, start: number, end: number): void => {
      const last = list.at(-1);
      if (last && start >= last.start && start <= last.end) last.end = Math.max(last.end, end);
      else if (end > start) list.push({ start, end });
    };
    for (const top of tops) {
      for (let node = top; node < this.#get(top, AFTER); node++) {
        extend(stretches, this.#get(node, START), this.#get(node, END));
      }
    }
    const merged: typeof stretches = [];
    for (const { start, end } of stretches.sort((a, b) => a.start - b.start)) extend(merged, start, end);
    return merged;
  }
}
