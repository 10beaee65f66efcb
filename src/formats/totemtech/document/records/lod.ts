import type { Fields, Layout, ValueOf } from '../../../../core/binary/layout.js';
import { list, optional, struct } from '../../../../core/binary/layout.js';
import { f32, i32, u16, u32, vec2, vec3 } from '../../../../core/binary/layout-values.js';
import type { RecordReader } from '../../../../core/binary/records.js';
import { ANIMATED_SUBTYPE, BOX, CYLINDER, HEADER, id, SPHERE } from './shapes.js';

/** The bit of `flags` by which the game knows that there is an animation table. */
export const HAS_ANIMATIONS = 0x80;

/** The 17 optional volumes, named by shape and number. What each does in the game is unknown. */
export const SLOT_SHAPES = {
  sphere1: SPHERE,
  sphere2: SPHERE,
  cylinder3: CYLINDER,
  box4: BOX,
  sphere5: SPHERE,
  cylinder6: CYLINDER,
  box7: BOX,
  sphere8: SPHERE,
  cylinder9: CYLINDER,
  box10: BOX,
  sphere11: SPHERE,
  cylinder12: CYLINDER,
  box13: BOX,
  sphere14: SPHERE,
  sphere15: struct({ center: vec3, radius: f32, index: i32 }),
  sphere16: SPHERE,
  sphere17: SPHERE,
};

export type SlotName = keyof typeof SLOT_SHAPES;
export type LodSlots = { [Name in SlotName]?: ValueOf<(typeof SLOT_SHAPES)[Name]> & { presenceByte?: number } };
export const SLOT_NAMES = Object.keys(SLOT_SHAPES) as SlotName[];

const SLOTS = struct(
  Object.fromEntries(SLOT_NAMES.map((name) => [name, optional<object>(SLOT_SHAPES[name])])) as Fields<LodSlots>,
);

/** An ANIMATION or a SOUND, and the symbol by which the game asks for it. */
export interface TableEntry {
  symbol: number;
  id: number;
}
export const TABLE = list(struct<TableEntry>({ symbol: u32, id }));

type LodStart = ValueOf<typeof START>;
const START = struct({
  header: HEADER,
  slots: SLOTS,
  unknown18: vec2,
  /** 128 when there is an animation table, else 0. */
  flags: u16,
  /** SKINs or MESHes. */
  parts: list(id),
});

/** What ties a model to its volumes, animations and sounds. */
export interface Lod extends LodStart {
  /** Undefined when the LOD has just one table. */
  animations: TableEntry[] | undefined;
  /** The table that is always there. The game takes it for sounds; the specification, when alone, for animations. */
  sounds: TableEntry[];
}

const hasTwoTablesForGame = (lod: LodStart): boolean => (lod.flags & HAS_ANIMATIONS) !== 0;
const hasTwoTablesBySpecification = (lod: LodStart): boolean => lod.header.subtype === ANIMATED_SUBTYPE;

function readTables(reader: RecordReader, start: LodStart, hasTwo: boolean): Lod {
  const animations = hasTwo ? reader.field('animations', TABLE.read) : undefined;
  return { ...start, animations, sounds: reader.field('sounds', TABLE.read) };
}

export const LOD: Layout<Lod> = {
  size: START.size + TABLE.size,
  /** By the game's rule; if that misses the record's end, by the specification's. */
  read(reader): Lod {
    const start = START.read(reader);
    const asForGame = reader.attempt(() => {
      const lod = readTables(reader, start, hasTwoTablesForGame(start));
      return reader.remaining === 0 ? lod : undefined;
    });
    return asForGame ?? readTables(reader, start, hasTwoTablesBySpecification(start));
  },
  write(writer, lod): void {
    START.write(writer, lod);

    const hasTwo = lod.animations !== undefined;
    if (hasTwo !== hasTwoTablesForGame(lod) && hasTwo !== hasTwoTablesBySpecification(lod)) {
      writer.refuse(
        `there exactly if the flags have bit ${HAS_ANIMATIONS} or the subtype is ${ANIMATED_SUBTYPE}`,
        'animations',
      );
    }
    if (lod.animations) writer.field('animations', TABLE.write, lod.animations);
    writer.field('sounds', TABLE.write, lod.sounds);
  },
  blank: () => ({ ...START.blank(), animations: undefined, sounds: [] }),
};

/** The LOD with a subtype and flags by which the game and the specification both find its tables. */
export function withConsistentFlags(lod: Lod): Lod {
  const otherSubtype = hasTwoTablesBySpecification(lod) ? 0 : lod.header.subtype;
  return {
    ...lod,
    header: { ...lod.header, subtype: lod.animations ? ANIMATED_SUBTYPE : otherSubtype },
    flags: lod.animations ? lod.flags | HAS_ANIMATIONS : lod.flags & ~HAS_ANIMATIONS,
  };
}
