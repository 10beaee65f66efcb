import type { ValueOf } from '../../../core/layout.js';
import { list, optional, repeated, struct, varying, when } from '../../../core/layout.js';
import { byteList, bytes, u16, u32, vec2, vec3, vectorList } from '../../../core/layout-values.js';
import { HEADER, type Header, id, isSkinned } from './shapes.js';

export type Patch = ValueOf<typeof PATCH>;
const PATCH = struct({
  uvs: repeated(vec2, 4),
  unknownVectors: repeated(vec3, 4),
  normals: repeated(u16, 4),
  edges: repeated(u16, 4),
  /** Bit `2 << e` reverses edge `e`. */
  flags: u32,
  unknown: bytes(36),
  materialAnimation: id,
});

const COLLISION_GRID = struct({
  unknownItems: byteList(6),
  unknownList: list(u16),
  bitCount: u32,
  bits: varying(({ bitCount }: { bitCount: number }) => repeated(u32, bitCount > 0 ? (bitCount >>> 5) + 1 : 0)),
  unknown: bytes(88),
});

/** Bicubic Bézier patches, each given by its four edges. */
export type Surface = ValueOf<typeof SURFACE>;
export const SURFACE = struct({
  header: HEADER,
  points: vectorList(3),
  unknownItems: repeated(byteList(24), 2),
  patches: list(PATCH),
  edges: list(struct({ from: u16, to: u16, fromHandle: u16, toHandle: u16 })),
  normals: vectorList(3),
  unknownLargeItems: byteList(104),
  unknownShorts: list(u16),
  unknownSmallItems: byteList(24),
  collisionGrid: when((surface: { header: Header }) => !isSkinned(surface), optional(COLLISION_GRID)),
  unknownWords: list(u32),
});
