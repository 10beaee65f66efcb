// The resources that can be converted on their own, and their tables of animations and sounds.

import { groupBy } from '../../../core/collections.js';
import { recover } from '../../../core/recover.js';
import { selectName } from '../../select.js';
import { typeNameOf } from '../document/records/index.js';
import type { TableEntry } from '../document/records/lod.js';
import { isSkinned } from '../document/records/shapes.js';
import { ANIMATION_SYMBOLS } from '../document/symbols.js';
import type { Resource, TypedResource } from '../document/types.js';
import { type Library, ofType } from './library.js';

const MODEL_TYPES = ['LOD', 'SKIN', 'MESH', 'SURFACE'];

export function isModel(resource: Resource): boolean {
  return MODEL_TYPES.includes(typeNameOf(resource));
}

/** Those of the first archive, by type and then by name. */
export function listModels({ own, names }: Library): string[] {
  const namesOf = (type: string): string[] =>
    own.filter((resource) => typeNameOf(resource) === type).map(({ id }) => names.nameOf(id));
  return MODEL_TYPES.flatMap((type) => namesOf(type).sort());
}

/** By a unique end of its name; or by its whole name, which also works without a name table and in further archives. */
export function selectModel(library: Library, wanted: string): Resource {
  const byHash = library.find(library.names.idOf(wanted));
  if (byHash && isModel(byHash)) return byHash;
  return library.find(library.names.idOf(selectName(listModels(library), wanted))) as Resource;
}

/** As `selectModel`, but undefined when the name means no model, or several. */
export function findModel(library: Library, wanted: string): Resource | undefined {
  return recover(() => selectModel(library, wanted));
}

/** The models of the first archive that are no part of another. */
export function topModels({ own }: Library): Resource[] {
  const parts = new Set(
    own.flatMap((model) => (model.type === 'LOD' || model.type === 'SKIN' ? model.data.parts : [])),
  );
  return own.filter((resource) => isModel(resource) && !parts.has(resource.id));
}

/** The meshes whose positions some SKIN, here or in another archive, has weights for. */
export function skinnedMeshIds({ all }: Library): Set<number> {
  const flagged = ofType(all, 'MESH').filter(({ data }) => isSkinned(data));
  return new Set([...flagged.map(({ id }) => id), ...ofType(all, 'SKIN').flatMap(({ data }) => data.parts)]);
}

export type TableOwner = TypedResource<'LOD' | 'SKIN'>;

export interface Tables {
  animations: TableEntry[];
  sounds: TableEntry[];
}

/** An ANIMATION, and every symbol that stands for it. */
export interface AnimationUse {
  animation: TypedResource<'ANIMATION'>;
  symbols: number[];
}

/** What an entry is goes by the record that it names, not by its table. */
function ownTables(owner: TableOwner, library: Library): Tables {
  const { animations = [], sounds = [] } = (owner.type === 'LOD' ? owner.data : owner.data.tables) ?? {};
  const tables: Tables = { animations: [], sounds: [] };
  const sort = (entries: TableEntry[], usualType: string): void => {
    for (const entry of entries) {
      const resource = library.follow(entry.id, owner.id, 'ANIMATION', 'SOUND');
      tables[(resource ? typeNameOf(resource) : usualType) === 'ANIMATION' ? 'animations' : 'sounds'].push(entry);
    }
  };
  sort(animations, 'ANIMATION');
  sort(sounds, 'SOUND');
  return tables;
}

/** The entries of a LOD or a SKIN in table order; for a LOD, followed by those of its SKINs. */
export function tablesOf(owner: TableOwner, library: Library): Tables {
  const parts = owner.type === 'LOD' ? [...new Set(owner.data.parts)].map((id) => library.find(id)) : [];
  const all = [owner, ...parts.filter((part) => part?.type === 'SKIN')].map((each) => ownTables(each, library));
  return { animations: all.flatMap((tables) => tables.animations), sounds: all.flatMap((tables) => tables.sounds) };
}

/** Each readable ANIMATION once, where it first appears. */
export function animationUses(entries: TableEntry[], library: Library): AnimationUse[] {
  return [...groupBy(entries, (entry) => entry.id)].flatMap(([id, uses]) => {
    const animation = library.find(id);
    return animation?.type === 'ANIMATION' ? { animation, symbols: uses.map(({ symbol }) => symbol) } : [];
  });
}

/** The animation's own name; without a name table, that of its first symbol. */
export function clipNameOf({ animation: { id }, symbols }: AnimationUse, { names }: Library): string {
  return (names.has(id) ? undefined : ANIMATION_SYMBOLS[symbols[0]]) ?? names.stemOf(id);
}
