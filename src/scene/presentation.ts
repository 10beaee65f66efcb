// How a game shows a scene, beyond what glTF can say. A game works it out from the extras, so it is never stored.
import type { Vec2, Vec3 } from '../core/math/vector.js';
import type { Json, Material, Primitive, SceneNode, Texture } from './types.js';

/**
 * How thick fog is at the share `t` of the way from its start to its end:
 * - `linear`: t
 * - `exponential`: 1 - 2^(-8t), and `squared`: 1 - 2^(-8t²)
 * - `reverseExponential`: 2^(-8(1 - t)), and `reverseSquared`: 2^(-8(1 - t)²)
 */
export type FogCurve = 'linear' | 'exponential' | 'squared' | 'reverseExponential' | 'reverseSquared';

export interface Fog {
  curve: FogCurve;
  start: number;
  end: number;
  color: Vec3;
}

/** A thing that the game places in a level, with its settings in the game's own words and units. */
export type Entity = { kind: string; values: Record<string, Json | undefined> };

/** How far each texture moves in a second, in U and V. */
export type TextureSpeeds = ReadonlyMap<Texture, Vec2>;

export interface Presentation {
  /** Where the game's camera is when play begins, and what it looks at. */
  start?: { eye: Vec3; target: Vec3 };
  /** The direction that the model faces, where that is not glTF's +Z. */
  front?: Vec3;
  fog?: Fog;
  /** The materials that the fog leaves clear. */
  unfogged?: ReadonlySet<Material>;
  /** With this colour, the scene's own lights are all the light that the game gives to what has no lightmap. */
  ambient?: Vec3;
  /** What the game does not light: without a lightmap, it has its full brightness. */
  unlit?: ReadonlySet<Primitive>;
  /** Its mesh is drawn around the camera, behind all else, one primitive after another. */
  sky?: SceneNode;
  /** This node and those below it surround the level, and are not played in. */
  scenery?: SceneNode;
  /** For the textures of each node's own mesh. */
  scrolling?: ReadonlyMap<SceneNode, TextureSpeeds>;
  entities?: ReadonlyMap<SceneNode, Entity>;
}
