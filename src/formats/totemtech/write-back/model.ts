// The records of the model that a scene replaces.

import { typeNameOf } from '../document/records/index.js';
import type { Resource, TypedResource } from '../document/types.js';
import { type Library, ofType } from '../rules/library.js';
import type { TableOwner } from '../rules/models.js';

export type Replaceable = TypedResource<'LOD' | 'SKIN' | 'MESH'>;

/** A MESH or a SURFACE of a model, and its number among the parts of its SKIN if it has one. */
export interface Part {
  resource: Resource;
  skin?: TypedResource<'SKIN'>;
  index: number;
}

export interface StoredModel {
  top: Replaceable;
  /** The top itself; or for a SKIN or a MESH, the LODs that have it as a part. */
  lods: TypedResource<'LOD'>[];
  skins: TypedResource<'SKIN'>[];
  parts: Part[];
  /** Whose tables list its clips. */
  owner?: TableOwner;
  /** Of all that it is made of, whether or not the library has it. */
  ids: Set<number>;
}

/** The ids of what a record is drawn or animated with. */
function needsOf(resource: Resource | undefined): number[] {
  switch (resource?.type) {
    case 'LOD':
      return [...resource.data.parts, ...(resource.data.animations ?? []).map(({ id }) => id)];
    case 'SKIN':
      return [...resource.data.parts, ...(resource.data.tables?.animations ?? []).map(({ id }) => id)];
    case 'MESH':
      return resource.data.materials;
    case 'MATERIAL':
      return [resource.data.texture, resource.data.reflection];
    default:
      return [];
  }
}

export function storedModel(top: Replaceable, library: Library): StoredModel {
  const lods =
    top.type === 'LOD' ? [top] : ofType(library.all, 'LOD').filter(({ data }) => data.parts.includes(top.id));
  const follow = (ids: number[], referrer: number, ...types: string[]): (Resource | undefined)[] =>
    ids.map((id) => library.follow(id, referrer, 'MESH', 'SURFACE', ...types));
  const direct = top.type === 'LOD' ? follow([...new Set(top.data.parts)], top.id, 'SKIN') : [top];
  const parts = direct.flatMap((part): Part[] => {
    if (part?.type !== 'SKIN') return part ? [{ resource: part, index: 0 }] : [];
    return follow(part.data.parts, part.id).flatMap((resource, index) =>
      resource ? { resource, skin: part, index } : [],
    );
  });
  const skins = direct.filter((part) => part?.type === 'SKIN');
  // A SKIN with no animations of its own has those of its LOD.
  const owner = top.type === 'SKIN' && top.data.tables?.animations.length ? top : (lods[0] ?? skins[0]);
  // A LOD with only one table has it as `sounds`, whatever it lists.
  const loneTable = lods.flatMap(({ data }) => data.sounds.flatMap(({ id }) => library.find(id) ?? []));
  const ids = new Set(
    [top, ...lods, ...loneTable.filter((each) => typeNameOf(each) === 'ANIMATION')].map(({ id }) => id),
  );
  for (const id of ids) for (const needed of needsOf(library.find(id))) if (needed !== 0) ids.add(needed);
  return { top, lods, skins, parts, owner, ids };
}
