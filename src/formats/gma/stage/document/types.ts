// Fields called "unknown" carry their offset in hexadecimal. Names are one character a byte.
import type { Vec2, Vec3 } from '../../../../core/math/vector.js';

/** A STAGEnnn.lz of Super Monkey Ball or Super Monkey Ball 2, unpacked. */
export interface StageDocument {
  /** The loop, in whole seconds. In the second game it has any length, and serves the groups that have none. */
  firstSecond: number;
  lastSecond: number;
  starts: StagePlace[];
  /** The header says 0 for its one start. */
  omitsStartCount?: boolean;
  /** Below this height the ball is out. */
  fallOutY: number;
  /** The first never moves. */
  groups: StageGroup[];
  fixedScenery: StageScenery[];
  tiltingScenery: StageScenery[];
  race?: StageRace;
  golf?: StageGolf;
  unknown24: number;
  /** Records of 36 bytes, in the ending only. */
  unknown8c: Uint8Array[];
  unknown94: Uint8Array;
  /** The order of the names in the file. Others follow these, and unused ones are left out. */
  nameOrder: string[];
  /** Makes it a stage of the second game. */
  smb2?: SecondGameStage;
}

export interface StagePlace {
  position: Vec3;
  /** About X, Y and Z, 65536 to the turn. X applies first. */
  angles: Vec3;
  /**
   * For a goal, its letter `B`, `G` or `R` times 256; for a cone, its flags. In the second game, a goal adds 1 if it casts
   * a shadow, a switch has its state here, and a group 0 to loop, 1 to play once or 2 for a seesaw.
   */
  flags: number;
}

export interface StageBumper extends StagePlace {
  scale: Vec3;
}

export interface StageCone extends StagePlace {
  /** Radius, height, and radius again. */
  scale: Vec3;
}

export interface StageSphere {
  position: Vec3;
  radius: number;
  flags: number;
  unknown12: number;
}

export interface StageCylinder extends StagePlace {
  radius: number;
  height: number;
}

export interface StageBox extends StagePlace {
  /** Its full size. */
  scale: Vec3;
}

export interface StageBanana {
  position: Vec3;
  /** 0 is one banana, and 1 a bunch. */
  kind: number;
}

export interface StagePart {
  /** It is drawn when `flags & 3` is 1; 4 adds it to reflections. */
  flags: number;
  name: string;
  unknown08: number;
  /** The second game stores this in place of `flags`, and no part that is not drawn. */
  reference?: StageReference;
}

export interface StageMirror {
  name: string;
  unknown04: number;
  /** In the second game. */
  unknown08?: number;
}

export interface StageKey {
  /** 0 holds, 1 is linear, and others are cubic. */
  kind: number;
  seconds: number;
  value: number;
  slopeIn: number;
  slopeOut: number;
}

/** Its corners are `position` + Ry·Rx·Rz·(u, v, 0), for (0, 0), `second` and `third`. */
export interface StageTriangle extends StagePlace {
  normal: Vec3;
  second: Vec2;
  third: Vec2;
  edgeNormals: Vec2[];
}

export interface StageCollision {
  triangles: StageTriangle[];
  /** These three are X, then Z. */
  gridOrigin: Vec2;
  cellSize: Vec2;
  cellCounts: Vec2;
  /** At z × count + x, the numbers of the triangles that a ball in that cell is tested against; null for none. */
  cells: (number[] | null)[];
}

/** The records that the header lists for the whole stage, and each group for itself. */
export interface StageItems {
  goals: StagePlace[];
  bumpers: StageBumper[];
  jamabars: StageBumper[];
  bananas: StageBanana[];
  cones: StageCone[];
  spheres: StageSphere[];
  cylinders: StageCylinder[];
  parts: StagePart[];
  fallOutBoxes: StageBox[];
  mirrors: StageMirror[];
}

/** What moves as one. All of it is stored in world space, as it stands when the group is at `position` and `angles`. */
export interface StageGroup extends StagePlace, StageItems, StageCollision, Partial<SecondGameGroup> {
  /** Six lists: rotation X, Y and Z in degrees, then position X, Y and Z. */
  keys?: StageKey[][];
  /** The NaomiLib models of the minimap. */
  nameTable: string[];
  unknown44: Uint8Array;
  unknown94: Uint8Array;
  /** Travel for each frame. */
  conveyor: Vec3;
}

export interface StageScenery {
  /** Bit 0 shows it to one player. */
  flags: number;
  name: string;
  unknown08: number;
  position: Vec3;
  angles: Vec3;
  unknown1e: number;
  scale: Vec3;
  transparency: number;
  animation?: StageAnimation;
  flipBook?: StageFlipBook;
}

export interface StageAnimation {
  firstSecond: number;
  lastSecond: number;
  /** Eleven lists: X, Y and Z of scale, rotation and position; then visible, and transparency. */
  keys: StageKey[][];
}

export interface StageFlipBook {
  /** Each has its sequence in the high byte of `flags`. */
  windows: StagePlace[];
  flames: { position: Vec3; phase: number; unknown0d: Uint8Array }[];
  unknown10: Uint8Array;
  /** In the second game, as a group's. */
  scroll?: Vec2;
}

export interface StageRace {
  /** Three lists. */
  keys: StageKey[][];
  /** Three lists for each. */
  paths: StageKey[][][];
  /** Nine lists of records of 20 bytes. */
  unknown20: Uint8Array[][];
  unknown68: Uint8Array;
}

export interface StageGolf {
  position: Vec3;
  /** Two sets of six lists, as a group has. */
  motions: (StageKey[][] | undefined)[];
  unknown14: Uint8Array;
  /** In the second game: what a compiler wrote in place of the motions' offsets. */
  unknown0c?: number[];
}

export interface SecondGameStage {
  /** Names are also sought in world/wl0N.gma; 0 for none. */
  world: number;
  fog?: StageFog;
  /** Six lists: the fog's start, end, red, green and blue, and an unused one. The game takes these, not the record's. */
  fogKeys?: StageKey[][];
  /** Those that no part or instance uses. */
  spareReferences: { name: string; reference: StageReference }[];
  /** Those that no group lists. */
  spareMarkers: StageMarker[];
  /** Records of 32 bytes. */
  spectators: Uint8Array[];
  /** Each has three lists of keys, for its direction. */
  movingLights: { unknown00: Uint8Array; keys: StageKey[][]; unknown20: Uint8Array }[];
  mirrorPlane?: { flags: number; position: Vec3; angles: Vec3; group: number; unknown18: Uint8Array };
  /** Probably the number of starts. */
  unknown6c: number;
  unknown7c: number;
  /** What the offsets at 0x80 and 0xD4 lead to, as far as the next known record. */
  unknown80?: Uint8Array;
  unknownD4?: Uint8Array;
  unknownA5: Uint8Array;
  unknownD8: Uint8Array;
}

export interface SecondGameGroup {
  /** A switch acts on every group with its id. */
  id: number;
  /** At the start: 0 plays, 1 is paused, 2 plays backwards, 3 at double speed, and 4 backwards at double speed. */
  state: number;
  /** The first and the last second. With 0 and 0, they are the stage's. */
  loop: Vec2;
  /** Sensitivity, friction and spring. */
  seesaw: Vec3;
  /** U and V a second, for the layers of its models that have the flag for it. */
  scroll?: Vec2;
  /** A ball outside it is not tested against the triangles. */
  bounds?: { position: Vec3; radius: number };
  /** Masks of the players for whom it is not solid, and not drawn. */
  playerMasks: number[];
  switches: StageSwitch[];
  wormholes: StageWormhole[];
  instances: StageInstance[];
  markers: StageMarker[];
  unknownB0: number;
  unknownDc: Uint8Array;
}

export interface StageSwitch extends StagePlace {
  id: number;
  unknown16: number;
}

export interface StageWormhole extends StagePlace {
  /** The one that it leads to, counting through the wormholes of all groups. Undefined if there is none. */
  to?: number;
  unknown00: number;
}

/** A model that is drawn at a place of its own. Bit 0 of `flags` hides it from a single player. */
export interface StageInstance extends StagePlace {
  name: string;
  reference?: StageReference;
  scale: Vec3;
}

export interface StageLevel {
  unknown00: number;
  name: string;
  unknown08: number;
  /** The least size on screen at which this level of detail is drawn. */
  leastSize: number;
}

export interface StageReference {
  /** Bit 0 casts shadows, 1 receives them, 2 shows in mirrors, and 3 and 4 are kinds of transparency. */
  flags: number;
  /** The finest level, whose name is that of the part or instance. */
  finest: Omit<StageLevel, 'name'>;
  coarser: StageLevel[];
}

export interface StageMarker extends StagePlace {
  name: string;
  loop: Vec2;
  /** Eight lists. */
  keys: StageKey[][];
  unknown60: Uint8Array;
}

export interface StageFog {
  /** 0 is none, 2 linear, 4 exponential, 5 squared, and 6 and 7 are the last two reversed. */
  type: number;
  unknown01: Uint8Array;
  start: number;
  end: number;
  color: Vec3;
  unknown18: Uint8Array;
}
