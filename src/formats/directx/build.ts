// Making the objects of a new document.

import { descendantsOf, type XChild } from './objects.js';
import { STANDARD_TEMPLATES } from './templates.js';
import type { XObject, XTemplate } from './types.js';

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
