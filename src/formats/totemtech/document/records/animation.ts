// Read from the game's loader; no retail file has confirmed it.

import type { Layout, ValueOf } from '../../../../core/binary/layout.js';
import { list, repeated, struct, when } from '../../../../core/binary/layout.js';
import { byteList, f32, i16, i32, u16, u32 } from '../../../../core/binary/layout-values.js';
import type { Vec3, Vec4 } from '../../../../core/math/vector.js';
import { id } from './shapes.js';

export const FRAMES_PER_SECOND = 60;
/** What 1 stands for in a vector key. */
export const VECTOR_UNIT = 0.001;
/** What 1 stands for in a rotation key, once its unused low bits are shifted out. */
export const ROTATION_UNIT = 0.0005;
export const ROTATION_SHIFT = 4;
/** The mode of a curve that steps. Any other interpolates. */
export const STEP_MODE = 3;
export const SMOOTH_MODE = 1;
export const EVENTS_WITH_TEXT = [17, 18, 19];

export interface Curve<Key> {
  mode: number;
  keys: Key[];
}

export function curve<Key>(key: Layout<Key>): Layout<Curve<Key>> {
  return struct({ mode: u16, keys: list(key) });
}

const FLOAT_CURVE = curve(struct({ frame: i16, junk: u16, value: f32, tangentIn: f32, tangentOut: f32 }));

const shorts3 = repeated<number, Vec3>(i16, 3);

/** In thousandths. The curve is a cubic Hermite spline, with tangents for a whole segment rather than a second. */
export type VectorKey = ValueOf<typeof VECTOR_KEY>;
const VECTOR_KEY = struct({ frame: i16, value: shorts3, tangentIn: shorts3, tangentOut: shorts3 });

export type RotationKey = ValueOf<typeof ROTATION_KEY>;
const ROTATION_KEY = struct({
  frame: i16,
  /** As x, y, z, w, where 32,000 is 1. */
  value: repeated<number, Vec4>(i16, 4),
  junk: u16,
  /** Of the arc to the next key. */
  angle: f32,
  inverseSine: f32,
});

const EVENT = struct({
  code: i32,
  value: u32,
  text: when(({ code }: { code: number }) => EVENTS_WITH_TEXT.includes(code), byteList(1)),
  argument: id,
});

const TRACK = {
  /** The short name of a bone, a part or a material. */
  target: id,
  /** The game sets it anew on loading. */
  index: u16,
};

export type BoneTrack = ValueOf<typeof BONE_TRACK>;
export const BONE_TRACK = struct({
  ...TRACK,
  translation: curve(VECTOR_KEY),
  rotation: curve(ROTATION_KEY),
  scale: curve(VECTOR_KEY),
  events: curve(struct({ frame: i16, events: list(EVENT) })),
});

export type Animation = ValueOf<typeof ANIMATION>;
export const ANIMATION = struct({
  seconds: f32,
  flags: u16,
  visibilityTracks: list(struct({ ...TRACK, visible: FLOAT_CURVE })),
  boneTracks: list(BONE_TRACK),
  materialTracks: list(
    struct({
      ...TRACK,
      offsetU: FLOAT_CURVE,
      offsetV: FLOAT_CURVE,
      scaleU: FLOAT_CURVE,
      scaleV: FLOAT_CURVE,
      uvRotation: FLOAT_CURVE,
      color: curve(VECTOR_KEY),
      emission: curve(VECTOR_KEY),
      alpha: FLOAT_CURVE,
    }),
  ),
});
