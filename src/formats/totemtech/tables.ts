// The animation and sound tables of a LOD or a SKIN. What an entry is goes by the record that it names, not by its table.
import { groupBy } from '../../core/collections.js';
import type { Library } from './library.js';
import type { TableEntry } from './records/lod.js';
import { typeNameOf } from './records/table.js';
import { ANIMATION_SYMBOLS } from './symbols.js';
import type { TypedResource } from './types.js';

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
