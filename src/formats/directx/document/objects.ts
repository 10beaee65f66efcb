// Finding objects in a document, and making those of a new one.
import { getOrCreate, keyBefore } from '../../../core/collections.js';
import { STANDARD_TEMPLATES } from './templates.js';
import type { XDocument, XObject, XReference, XTemplate } from './types.js';

export type XChild = XObject | XReference;
export type Floats = Float32Array | Float64Array;

/** Whether this is an object that was read by the template `type`. */
export function isObject(item: XChild | undefined, type: string): item is XObject & { tokens: undefined } {
  if (item?.kind !== 'object' || item.type.length !== type.length || item.tokens) return false;
  return item.type === type || item.type.toLowerCase() === type.toLowerCase();
}

export function topObjects(document: XDocument): XObject[] {
  return document.items.filter((item) => item.kind === 'object');
}

/** These and all below them, in file order. */
export function descendantsOf(roots: readonly XChild[]): XChild[] {
  const all: XChild[] = [];
  const pending = roots.toReversed();
  for (let item = pending.pop(); item; item = pending.pop()) {
    all.push(item);
    if (item.kind === 'object') for (let i = item.children.length - 1; i >= 0; i--) pending.push(item.children[i]);
  }
  return all;
}

/** Calls `visit` with each face's number, the place of its first corner in the flat list, and its number of corners. */
export function forEachFace(faces: Uint32Array, visit: (face: number, start: number, corners: number) => void): void {
  for (let at = 0, face = 0; at < faces.length; at += faces[at] + 1) visit(face++, at + 1, faces[at]);
}

/** Calls `visit` with each key's time, the place of its first value in the flat list, and its number of values. */
export function forEachKey(keys: Float64Array, visit: (time: number, start: number, width: number) => void): void {
  // The reader has checked that both are whole; as integers they need no boxing.
  for (let at = 0; at < keys.length; at += (keys[at + 1] | 0) + 2) visit(keys[at] | 0, at + 2, keys[at + 1] | 0);
}

/** Resolves references. Names repeat, so the expected type counts, and so does the order in the file. */
export class ObjectIndex {
  /** Every object, in file order. */
  readonly objects: XObject[] = [];
  readonly #namesakes = new Map<string, { objects: XObject[]; positions: number[] }>();
  readonly #positions = new Map<XReference, number>();

  constructor(document: XDocument) {
    descendantsOf(topObjects(document)).forEach((item, position) => {
      if (item.kind === 'reference') {
        this.#positions.set(item, position);
        return;
      }
      this.objects.push(item);
      for (const key of [item.name && ` ${item.name}`, item.guid && `<${item.guid}`]) {
        if (!key || item.tokens) continue;
        const known = getOrCreate(this.#namesakes, item.type.toLowerCase() + key, () => ({
          objects: [],
          positions: [],
        }));
        known.objects.push(item);
        known.positions.push(position);
      }
    });
  }

  /** The first object of a type with this GUID or name. */
  first(type: string, target: Omit<XReference, 'kind'>): XObject | undefined {
    return this.#lookUp(type, target)?.objects[0];
  }

  /** The child itself if it is of this type. For a reference: the nearest such object before it, else the first. */
  resolve(child: XChild, type: string): XObject | undefined {
    if (child.kind === 'object') return isObject(child, type) ? child : undefined;
    const found = this.#lookUp(type, child);
    return found?.objects[Math.max(0, keyBefore(found.positions, this.#positions.get(child) ?? 0))];
  }

  /** An object's children of one type, inline or by reference. */
  children(parent: XObject, type: string): XObject[] {
    const found: XObject[] = [];
    for (const child of parent.children) {
      const object = this.resolve(child, type);
      if (object) found.push(object);
    }
    return found;
  }

  #lookUp(
    type: string,
    { name, guid }: Omit<XReference, 'kind'>,
  ): { objects: XObject[]; positions: number[] } | undefined {
    const byGuid = guid === undefined ? undefined : this.#namesakes.get(`${type.toLowerCase()}<${guid}`);
    return byGuid ?? (name === undefined ? undefined : this.#namesakes.get(`${type.toLowerCase()} ${name}`));
  }
}

/** Members that are sizes of arrays may be left out. */
export function createObject(
  type: string,
  members: XObject['members'] = {},
  children: XChild[] = [],
  name?: string,
): XObject {
  return { kind: 'object', type, name, members, children };
}

/** The standard templates that these objects use, directly or not, each after those that it needs. */
export function templatesFor(objects: XObject[]): XTemplate[] {
  const types = new Set(
    descendantsOf(objects).flatMap((item) => (item.kind === 'object' ? item.type.toLowerCase() : [])),
  );
  for (const type of types) {
    const { members = [], restriction = [] } = STANDARD_TEMPLATES.get(type) ?? {};
    for (const member of members) types.add(member.type.toLowerCase());
    if (Array.isArray(restriction)) for (const { name } of restriction) types.add(name.toLowerCase());
  }
  return [...STANDARD_TEMPLATES].flatMap(([type, template]) => (types.has(type) ? template : []));
}
