// Which meshes a definition shows, and with which textures.

import { isRecord } from '../../core/collections.js';
import type { Definition } from './sandbox.js';

export interface Skin {
  mesh: string;
  /** A texture string for each surface. */
  textures: string[];
  /** What tells it from the grown animal, such as "child". */
  form?: string;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : typeof value === 'string' ? [value] : []);

/** A node's tile may be a table. */
function textureOf(item: unknown): string {
  const text = isRecord(item) ? (item.name ?? item.image) : item;
  return typeof text === 'string' ? text : '';
}

/** A list of lists has a look in each. A flat list is one look. */
function listsIn(value: unknown): unknown[][] {
  const items = listOf(value);
  return items.some(Array.isArray) ? items.map(listOf) : items.length > 0 ? [items] : [];
}

function skinsOn(mesh: unknown, lists: unknown[][], form?: string): Skin[] {
  return typeof mesh === 'string' ? lists.map((list) => ({ mesh, textures: list.map(textureOf), form })) : [];
}

/** A mesh with no textures still has its clips. */
const orBare = (lists: unknown[][]): unknown[][] => (lists.length > 0 ? lists : [[]]);

function creatureSkins({ fields }: Definition): Skin[] {
  // Creatura picks one string, and draws every surface with it.
  const each = (...values: unknown[]): unknown[][] => values.flatMap(listOf).map(listOf);
  const grown = each(fields.textures, fields.male_textures, fields.female_textures);
  const meshes = listOf(fields.meshes);
  return [
    ...skinsOn(fields.mesh, meshes.length > 0 ? grown : orBare(grown)),
    ...meshes.flatMap((mesh, index) => {
      const own = each(listOf(fields.mesh_textures)[index]);
      return skinsOn(mesh, own.length > 0 ? own : orBare(grown));
    }),
    ...skinsOn(fields.child_mesh ?? fields.mesh ?? meshes[0], each(fields.child_textures), 'child'),
  ];
}

export function skinsOf(definition: Definition): Skin[] {
  const { kind, fields } = definition;
  const visual = kind === 'node' ? fields.drawtype : fields.visual;
  if (typeof visual === 'string' && visual !== 'mesh') return [];
  if (kind === 'creature') return creatureSkins(definition);
  if (kind === 'node') return skinsOn(fields.mesh, [listOf(fields.tiles)]);
  const grown = orBare(listsIn(fields.textures));
  const gotten = listsIn(fields.gotten_texture);
  return [
    ...skinsOn(fields.mesh, grown),
    ...skinsOn(fields.child_mesh ?? fields.mesh, listsIn(fields.child_texture), 'child'),
    ...skinsOn(fields.gotten_mesh ?? fields.mesh, fields.gotten_mesh && !gotten.length ? grown : gotten, 'gotten'),
  ];
}
