// The records of a stage definition. All is big-endian, and an offset of 0 means none.
import { type Layout, repeated, struct } from '../../../../core/binary/layout.js';
import { bytes, f32, i8, i16, i32, u16, u32, vec2, vec3 } from '../../../../core/binary/layout-values.js';
import type { Vec2, Vec3 } from '../../../../core/math/vector.js';
import type { StageDocument, StageGroup, StageItems, StageScenery } from './types.js';

export interface List {
  count: number;
  offset: number;
}

export const LIST = struct<List>({ count: u32, offset: u32 });
export const ANGLES = repeated<number, Vec3>(i16, 3);

export const place = { position: vec3, angles: ANGLES, flags: u16 };
export const PLACE = struct(place);
const SCALED_PLACE = struct({ ...place, scale: vec3 });

/** A record as it is stored, with the offset of its name. */
export type Stored<Item> = { [Key in keyof Item]: Key extends 'name' ? number : Item[Key] };
export type ItemKind = keyof StageItems;

/** In the order of the file. */
export const ITEMS: { [Kind in ItemKind]: Layout<Stored<StageItems[Kind][number]>> } = {
  goals: PLACE,
  bumpers: SCALED_PLACE,
  jamabars: SCALED_PLACE,
  bananas: struct({ position: vec3, kind: i32 }),
  cones: SCALED_PLACE,
  spheres: struct({ position: vec3, radius: f32, flags: u16, unknown12: u16 }),
  cylinders: struct({ position: vec3, radius: f32, height: f32, angles: ANGLES, flags: u16 }),
  parts: struct({ flags: u32, name: u32, unknown08: u32 }),
  fallOutBoxes: struct({ position: vec3, scale: vec3, angles: ANGLES, flags: u16 }),
  mirrors: struct({ name: u32, unknown04: u32 }),
};
export const ITEM_KINDS = Object.keys(ITEMS) as ItemKind[];

export function byKind<Value>(make: (kind: ItemKind) => Value): Record<ItemKind, Value> {
  return Object.fromEntries(ITEM_KINDS.map((kind) => [kind, make(kind)])) as Record<ItemKind, Value>;
}

const middleLists = {
  bumpers: LIST,
  jamabars: LIST,
  bananas: LIST,
  cones: LIST,
  spheres: LIST,
  cylinders: LIST,
  parts: LIST,
  fallOutBoxes: LIST,
};

export const HEADER = struct({
  firstSecond: i32,
  lastSecond: i32,
  groups: LIST,
  starts: u32,
  fallOutY: u32,
  goals: LIST,
  goalCount: u32,
  unknown24: u32,
  ...middleLists,
  fixedScenery: LIST,
  tiltingScenery: LIST,
  race: u32,
  startCount: u32,
  mirrors: LIST,
  golf: u32,
  unknown8c: LIST,
  unknown94: bytes(12),
});

export const GROUP = struct({
  ...place,
  keys: u32,
  nameTable: u32,
  triangles: u32,
  cells: u32,
  gridOrigin: vec2,
  cellSize: vec2,
  cellCounts: repeated<number, Vec2>(u32, 2),
  goals: LIST,
  unknown44: bytes(8),
  ...middleLists,
  mirrors: LIST,
  unknown94: bytes(0x24),
  conveyor: vec3,
});

export const KEY = struct({ kind: i32, seconds: f32, value: f32, slopeIn: f32, slopeOut: f32 });
export const GROUP_KEYS = repeated(LIST, 6);

export const TRIANGLE = struct({
  position: vec3,
  normal: vec3,
  angles: ANGLES,
  flags: u16,
  second: vec2,
  third: vec2,
  edgeNormals: repeated(vec2, 2),
});
export const END_OF_CELL = -1;
/** What a group without collision points at: the table of 16 × 16 empty cells. */
export const EMPTY_GRID_SIZE = 1024;

export const SCENERY = struct({
  flags: u32,
  name: u32,
  unknown08: u32,
  position: vec3,
  angles: ANGLES,
  unknown1e: u16,
  scale: vec3,
  transparency: f32,
  animation: u32,
  flipBook: u32,
});
export const ANIMATION = struct({ firstSecond: i32, lastSecond: i32, keys: repeated(LIST, 11) });
export const FLAME = struct({ position: vec3, phase: i8, unknown0d: bytes(3) });
export const FLIP_BOOK = struct({ windows: LIST, flames: LIST, unknown10: bytes(32) });

export const RACE_PATH = repeated(LIST, 3);
export const RACE_RECORD = bytes(20);
export const RACE = struct({ keys: RACE_PATH, paths: LIST, unknown20: repeated(LIST, 9), unknown68: bytes(0x40) });
export const GOLF = struct({ position: vec3, motions: repeated(u32, 2), unknown14: bytes(56) });
export const ENDING_RECORD = bytes(36);

export function blankGroup(): StageGroup {
  return { ...GROUP.blank(), ...byKind(() => []), keys: undefined, nameTable: [], triangles: [], cells: [] };
}

export const PART_DRAWN = 1;
/** For any number of players, and in replays. */
export const ALWAYS_SHOWN = 0x1f;

export const isDrawn = ({ flags }: { flags: number }): boolean => (flags & 3) === PART_DRAWN;
/** Whether one player sees a piece of a stage's scenery, or an object of a course. */
export const isShown = ({ flags }: { flags: number }): boolean => (flags & 1) !== 0;

/** Unlike scenery, an instance is hidden from one player by its lowest bit. */
export const isInstanceShown = (instance: { flags: number }): boolean => !isShown(instance);

/** A stage of the first game with no parts at all draws the models of its name tables. */
export const drawsNameTables = (groups: StageGroup[]): boolean => groups.every(({ parts }) => parts.length === 0);

export const GOAL_LETTERS = { blue: 0x42, green: 0x47, red: 0x52 };

export function sceneryOf({ fixedScenery, tiltingScenery }: StageDocument): StageScenery[] {
  return [...fixedScenery, ...tiltingScenery];
}

/** The records that name a model which the game draws. */
export function namedRecordsOf(stage: StageDocument): { name: string }[] {
  const ofGroups = stage.groups.flatMap(({ parts, mirrors, instances = [] }) => [...parts, ...mirrors, ...instances]);
  return [...ofGroups, ...sceneryOf(stage)];
}

/** With no start and no group, and so not yet fit to be written. */
export function blankStage(): StageDocument {
  const { unknown24, unknown94 } = HEADER.blank();
  const lists = { starts: [], groups: [], fixedScenery: [], tiltingScenery: [], unknown8c: [], nameOrder: [] };
  return { firstSecond: 0, lastSecond: 100, fallOutY: 0, unknown24, unknown94, ...lists };
}
