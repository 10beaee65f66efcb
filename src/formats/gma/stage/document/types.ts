// Fields called "unknown" carry their offset in hexadecimal. Names are one character a byte.
import type { Vec2, Vec3 } from '../../../../core/math/vector.js';

/** A STAGEnnn.lz of Super Monkey Ball, unpacked. */
export interface StageDocument {
  /** The loop, in whole seconds. */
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
}

export interface StagePlace {
  position: Vec3;
  /** About X, Y and Z, 65536 to the turn. X applies first. */
  angles: Vec3;
  /** For a goal, its letter `B`, `G` or `R` times 256; for a cone, its flags. */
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
}

export interface StageMirror {
  name: string;
  unknown04: number;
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
export interface StageGroup extends StagePlace, StageItems, StageCollision {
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
}
