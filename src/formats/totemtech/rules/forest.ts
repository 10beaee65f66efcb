// Nodes and bones are both linked by ids, and nothing stops those links from leading nowhere or in a circle.
import { groupBy } from '../../../core/collections.js';
import { checkDepth } from '../../../core/limits.js';
import { TOTEM } from '../codes.js';
import type { Library } from './library.js';

export interface Linked {
  id: number;
  parent: number;
  firstChild: number;
  next: number;
}

/** Those that the chain of siblings reaches, in its order; then the rest. */
function inSiblingOrder<Item extends Linked>(parent: Item, children: Item[]): Item[] {
  const byId = new Map(children.map((child) => [child.id, child]));
  const ordered = new Set<Item>();
  for (let child = byId.get(parent.firstChild); child && !ordered.has(child); child = byId.get(child.next)) {
    ordered.add(child);
  }
  return [...new Set([...ordered, ...children])];
}

function findCycleAbove<Item extends Linked>(start: Item, byId: Map<number, Item>): Item {
  const seen = new Set<Item>();
  let item = start;
  for (; !seen.has(item); item = byId.get(item.parent) as Item) seen.add(item);
  return item;
}

/** Calls `make` for the first item of each id, parents first, with what it made for the parent. */
export function walkForest<Item extends Linked, Made>(
  items: Item[],
  library: Library,
  make: (item: Item, parent: Made | undefined) => Made,
): void {
  const byId = new Map(items.toReversed().map((item) => [item.id, item]));
  const distinct = items.filter((item) => byId.get(item.id) === item);
  const isRoot = ({ parent }: Item): boolean => parent === 0 || !byId.has(parent);
  const childrenById = groupBy(
    distinct.filter((item) => !isRoot(item)),
    (item) => item.parent,
  );
  const visited = new Set<Item>();
  const walk = (root: Item): void => {
    const pending: [Item, Made | undefined, number][] = [[root, undefined, 1]];
    for (const [item, parent, depth] of pending) {
      checkDepth(depth, library.context.limits);
      visited.add(item);
      const made = make(item, parent);
      for (const child of inSiblingOrder(item, childrenById.get(item.id) ?? [])) {
        if (child !== root) pending.push([child, made, depth + 1]);
      }
    }
  };
  distinct.filter(isRoot).forEach(walk);
  for (const item of distinct) {
    if (visited.has(item)) continue;
    const root = findCycleAbove(item, byId);
    library.context.report.add(TOTEM.PARENT_CYCLE, `${library.label(root.id)} is its own ancestor.`);
    walk(root);
  }
}

/** What a NODE or a bone that is being written needs in order to be linked. */
export interface Linkable {
  parent: number;
  firstChild: number;
  previous: number;
  next: number;
}

/** Fills in the links to children and siblings, from the parents. */
export function linkForest(itemsById: Map<number, Linkable>): void {
  for (const [parentId, children] of groupBy(itemsById, ([, item]) => item.parent)) {
    const parent = itemsById.get(parentId);
    if (!parent) continue;
    parent.firstChild = children[0][0];
    children.forEach(([, child], index) => {
      child.previous = children[index - 1]?.[0] ?? 0;
      child.next = children[index + 1]?.[0] ?? 0;
    });
  }
}
