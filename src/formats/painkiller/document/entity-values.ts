// What the assignments of a level, entity or template file add up to, and edits of single values.
import { isRecord } from '../../../core/collections.js';
import { type EntityAssignment, type EntityDocument, lineBreakOf } from './entity.js';
import { type EntityTable, type EntityValue, isSameValue, pathOfKey } from './lua-values.js';

/** Values by their keys, such as "Fog.End", in the order in which they apply. */
export type OwnValues = Record<string, EntityValue>;

const isInside = (key: string, outer: string): boolean =>
  key.startsWith(outer) && /^[.[]/.test(key.slice(outer.length));

/** A file calls its object `o`, or by its `name`. It may assign into other variables too. */
const isOwn = ({ root = 'o' }: EntityAssignment, name: string): boolean =>
  root === 'o' || root.toLowerCase() === name.toLowerCase();

/** The known values that a file gives its object. */
export function ownValuesOf({ assignments }: EntityDocument, name: string): OwnValues {
  const values = new Map<string, EntityValue>();
  const outers = new Set<string>();
  for (const { key, value } of assignments.filter((each) => isOwn(each, name))) {
    if (outers.delete(key)) for (const other of values.keys()) if (isInside(other, key)) values.delete(other);
    for (const { index } of key.matchAll(/[.[]/g)) outers.add(key.slice(0, index));
    values.delete(key);
    if (value !== undefined) values.set(key, value);
  }
  return Object.fromEntries(values);
}

/** A copy of `base` with the values applied. A table that a key leads through is made if it is not there. */
export function withValues(base: EntityTable, values: OwnValues): EntityTable {
  const object = structuredClone(base);
  for (const [key, value] of Object.entries(values)) {
    const path = pathOfKey(key);
    if (!path || path.includes('__proto__')) continue;
    const last = path.pop() as string;
    let table: EntityValue = object;
    for (const step of path) {
      if (!isRecord(table)) break;
      if (!Object.hasOwn(table, step) || typeof table[step] !== 'object' || table[step] === null) table[step] = {};
      table = table[step];
    }
    if (Array.isArray(table)) setComponent(table, last, value);
    else if (value === null) delete (table as EntityTable)[last];
    else (table as EntityTable)[last] = structuredClone(value);
  }
  return object;
}

const COMPONENTS: Record<string, string> = { Vector: 'XYZ', VectorA: 'XYZA', Color: 'RGBA', Quaternion: 'WXYZ' };

/** As in `o.Pos.Y = 2`. */
function setComponent(constructed: (string | number)[], name: string, value: EntityValue): void {
  const at = [...COMPONENTS[constructed[0]]].indexOf(name) + 1;
  if (at === 0 || typeof value !== 'number') return;
  while (constructed.length < at) constructed.push(0);
  constructed[at] = value;
}

export function valueAt(object: EntityTable, key: string): EntityValue | undefined {
  let value: EntityValue | undefined = object;
  for (const step of pathOfKey(key) ?? []) {
    value = isRecord(value) && Object.hasOwn(value, step) ? (value as EntityTable)[step] : undefined;
  }
  return value;
}

/** Changes the line that gives a key its value, or adds one at the end. */
export function setValue(document: EntityDocument, name: string, key: string, value: EntityValue): void {
  const { assignments, end } = document;
  const last = assignments.findLast(
    (each) => isOwn(each, name) && (each.key === key || isInside(key, each.key) || isInside(each.key, key)),
  );
  if (last?.key === key) {
    if (!isSameValue(last.value, value)) last.value = value;
    return;
  }
  // What follows the last assignment may be a comment on its line, or a function.
  const lineBreak = lineBreakOf(document);
  const isOpen = end ? !end.endsWith('\n') : assignments.length > 0;
  assignments.push({ key, value, before: (end ?? '') + (isOpen ? lineBreak : '') });
  document.end = lineBreak;
}

/** Takes out the lines that assign to a key. The comments and functions around them stay. */
export function removeValue(document: EntityDocument, name: string, key: string): void {
  const { assignments } = document;
  for (let at = assignments.length - 1; at >= 0; at--) {
    if (assignments[at].key !== key || !isOwn(assignments[at], name)) continue;
    const [{ before = '' }] = assignments.splice(at, 1);
    const next: EntityAssignment | undefined = assignments[at];
    const between = before + ((next ? next.before : document.end) ?? '').replace(/^[ \t]*;?[ \t]*(\r?\n)?/, '');
    if (next) next.before = between;
    else document.end = between;
  }
}
