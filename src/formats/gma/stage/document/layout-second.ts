// The records that Super Monkey Ball 2 adds to a stage definition, or lays out in another way.
import { adapted, type Layout, repeated, struct } from '../../../../core/binary/layout.js';
import { bytes, f32, i8, i16, u8, u16, u32, vec2, vec3 } from '../../../../core/binary/layout-values.js';
import type { Vec2 } from '../../../../core/math/vector.js';
import { ANGLES, ANIMATION, FLIP_BOOK, GOAL_LETTERS, ITEMS, LIST, place, RACE } from './layout.js';
import type { SecondGameGroup, SecondGameStage, StageFog, StageReference } from './types.js';

export const PLAYBACKS = ['loop', 'once', 'seesaw'] as const;
export const STATES = ['play', 'pause', 'reverse', 'fast', 'rewind'] as const;
export const SHOWN_IN_MIRRORS = 4;
/** The loop that the makers' tools put into the header, and by which some of them know the game. */
export const USUAL_LOOP = { firstSecond: 0, lastSecond: 1000 };

const LETTERS = Object.values(GOAL_LETTERS);
const withHighByte = (flags: number, byte: number | undefined): number =>
  byte === undefined || byte < 0 ? flags : (byte << 8) | (flags & 0xff);
/** The file numbers the colours, and the document has the first game's letters. */
const GOAL_FLAGS = adapted(
  u16,
  (stored) => withHighByte(stored, LETTERS[stored >> 8]),
  (flags: number) => withHighByte(flags, LETTERS.indexOf(flags >> 8)),
);

const { bumpers, jamabars, bananas, cones, spheres, cylinders, fallOutBoxes } = ITEMS;
/** The records that hold no offset, in the order of their lists. */
const PLAIN = {
  goals: struct({ ...place, flags: GOAL_FLAGS }),
  bumpers,
  jamabars,
  bananas,
  cones,
  spheres,
  cylinders,
  fallOutBoxes,
};
export type PlainKind = keyof typeof PLAIN;
export const PLAIN_KINDS = Object.keys(PLAIN) as PlainKind[];

export function byPlainKind<Value>(make: (kind: PlainKind, layout: Layout<object>) => Value): Record<PlainKind, Value> {
  return Object.fromEntries(PLAIN_KINDS.map((kind) => [kind, make(kind, PLAIN[kind] as Layout<object>)])) as Record<
    PlainKind,
    Value
  >;
}

export const SECOND_HEADER = struct({
  firstSecond: f32,
  lastSecond: f32,
  groups: LIST,
  starts: u32,
  fallOutY: u32,
  ...byPlainKind(() => LIST),
  fixedScenery: LIST,
  tiltingScenery: LIST,
  race: u32,
  unknown6c: u32,
  mirrors: LIST,
  golf: u32,
  unknown7c: u32,
  unknown80: u32,
  instances: LIST,
  references: LIST,
  parts: LIST,
  markers: LIST,
  world: i8,
  unknownA5: bytes(3),
  switches: LIST,
  fogKeys: u32,
  wormholes: LIST,
  fog: u32,
  spectators: LIST,
  mirrorPlane: u32,
  movingLights: LIST,
  unknownD4: u32,
  unknownD8: bytes(0x7c4),
});

export const SECOND_GROUP = struct({
  ...place,
  keys: u32,
  conveyor: vec3,
  triangles: u32,
  cells: u32,
  gridOrigin: vec2,
  cellSize: vec2,
  cellCounts: repeated<number, Vec2>(u32, 2),
  ...byPlainKind(() => LIST),
  mirrors: LIST,
  instances: LIST,
  parts: LIST,
  markers: LIST,
  id: u16,
  playerMasks: repeated(u8, 2),
  switches: LIST,
  unknownB0: u32,
  bounds: u32,
  seesaw: vec3,
  wormholes: LIST,
  state: u32,
  loop: vec2,
  scroll: u32,
  unknownDc: bytes(0x3c0),
});

export const SWITCH = struct({ ...place, id: u16, unknown16: u16 });
export const WORMHOLE = struct({ unknown00: u32, ...place, to: u32 });
export const REFERENCE = struct({ flags: u32, levels: LIST });
export const LEVEL = struct({ unknown00: u32, name: u32, unknown08: u32, leastSize: f32 });
export const INSTANCE = struct({ reference: u32, ...place, scale: vec3 });
export const SECOND_MIRROR = struct({ name: u32, unknown04: u32, unknown08: u32 });
export const BOUNDS = struct({ position: vec3, radius: f32 });
export const FOG = struct<StageFog>({
  type: u8,
  unknown01: bytes(3),
  start: f32,
  end: f32,
  color: vec3,
  unknown18: bytes(12),
});
export const SECOND_ANIMATION = struct({ ...ANIMATION.fields, firstSecond: f32, lastSecond: f32 });
/** The offset of a scroll takes the place of the first four unknown bytes of a flip-book. */
export const EFFECTS = struct({
  windows: FLIP_BOOK.fields.windows,
  flames: FLIP_BOOK.fields.flames,
  scroll: u32,
  unknown14: bytes(28),
});
export const MARKER = struct({ name: u32, loop: vec2, ...place, keys: repeated(LIST, 8), unknown60: bytes(16) });
export const SPECTATOR = bytes(32);
export const MOVING_LIGHT = struct({ unknown00: bytes(8), keys: repeated(LIST, 3), unknown20: bytes(0x80) });
export const MIRROR_PLANE = struct({ flags: u32, position: vec3, angles: ANGLES, group: i16, unknown18: bytes(4) });
export const SECOND_RACE = struct({ ...RACE.fields, unknown68: bytes(0x80) });
export const SECOND_GOLF = struct({ position: vec3, motions: repeated(u32, 2) });

export function blankReference(flags = 0): StageReference {
  return { flags, finest: { unknown00: 0, unknown08: 0, leastSize: 0 }, coarser: [] };
}

export function blankSecondGroup(): SecondGameGroup {
  const { id, state, loop, seesaw, playerMasks, unknownB0, unknownDc } = SECOND_GROUP.blank();
  const lists = { switches: [], wormholes: [], instances: [], markers: [] };
  return { id, state, loop, seesaw, scroll: undefined, bounds: undefined, playerMasks, unknownB0, unknownDc, ...lists };
}

export function blankSecondStage(): SecondGameStage {
  const { world, unknown7c, unknownA5, unknownD8 } = SECOND_HEADER.blank();
  const lists = { spareReferences: [], spareMarkers: [], spectators: [], movingLights: [] };
  return { world, unknown6c: 1, unknown7c, unknownA5, unknownD8, ...lists };
}
