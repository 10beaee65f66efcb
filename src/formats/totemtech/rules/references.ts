// Which records a record names.

import type { TableEntry } from '../document/records/lod.js';
import type { Resource } from '../document/types.js';
import type { Library } from './library.js';

type References = [ids: number[], ...types: string[]];

const tableOf = (entries: TableEntry[]): References => [entries.map(({ id }) => id), 'ANIMATION', 'SOUND'];

/** The ids that a resource needs, each list with the types that may stand there. Without types, any may. */
export function referencesOf(resource: Resource): References[] {
  switch (resource.type) {
    case 'LOD': {
      const { parts, animations = [], sounds } = resource.data;
      return [[parts, 'SKIN', 'MESH'], tableOf([...animations, ...sounds])];
    }
    case 'SKIN': {
      const { parts, tables: { animations = [], sounds = [] } = {} } = resource.data;
      return [[parts, 'MESH', 'SURFACE'], tableOf([...animations, ...sounds])];
    }
    case 'MESH':
    case 'WARP':
      return [[resource.data.materials, 'MATERIAL']];
    case 'MATERIAL':
      return [[[resource.data.texture, resource.data.reflection], 'BITMAP']];
    case 'MATERIALANIM':
      return [
        [[resource.data.material], 'MATERIAL'],
        [resource.data.texture.keys.map(({ bitmap }) => bitmap), 'BITMAP'],
      ];
    case 'MATERIALOBJ':
    case 'ROTSHAPE':
      return [[resource.data.materialAnimations, 'MATERIALANIM']];
    case 'SURFACE':
      return [[resource.data.patches.map((patch) => patch.materialAnimation), 'MATERIALANIM']];
    case 'NODE': {
      const { parent, firstChild, previous, next, light, fog } = resource.data;
      return [[[parent, firstChild, previous, next], 'NODE'], [[resource.data.resource, light, fog]]];
    }
    default:
      return [];
  }
}

/** The ids that these resources need, directly or through others, and the library lacks. */
export function missingFor(resources: Resource[], library: Library): number[] {
  const reached = new Set(resources.map(({ id }) => id));
  for (const id of reached) {
    const resource = library.find(id);
    for (const [needed] of resource ? referencesOf(resource) : []) for (const each of needed) reached.add(each);
  }
  return [...reached].filter((id) => id !== 0 && !library.find(id));
}
