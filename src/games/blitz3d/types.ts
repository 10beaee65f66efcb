// What a Blitz3D program sees, in its own axes: left-handed, Y up, clockwise front faces.
import type { Mat4 } from '../../core/math/matrix.js';
import type { Vec3 } from '../../core/math/vector.js';
import type { BrushLayer } from '../../formats/b3d/rules/brushes.js';
import type { SceneImage } from '../../scene/types.js';

/** w, x, y, z, in the convention of .x files: the conjugate of the usual quaternion. */
export type Rotation = [w: number, x: number, y: number, z: number];

export interface Entity {
  name: string;
  parent?: Entity;
  children: Entity[];
  /** Position, scale and rotation are relative to the parent. */
  position: Vec3;
  scale: Vec3;
  rotation: Rotation;
  surfaces: Surface[];
  /** The flags of EntityFX. */
  fx: number;
  /** On the entity that `loadAnimMesh` returns; in a B3D, on each node that has bones or an animation. */
  animator?: Animator;
  /** B3D: the brush of the whole mesh, which combines with that of each surface. */
  brush?: Brush;
  /** B3D: what moves the vertices of a skinned mesh. The first is the entity itself. */
  bones?: Bone[];
}

export interface Bone {
  entity: Entity;
  /** The bone's world matrix times this takes a vertex to the world. */
  inverseBind: Mat4;
}

export interface Brush {
  /** Red, green and blue, from 0 to 255. */
  color: Vec3;
  /** From 0 to 1. */
  alpha: number;
  /** An image that was not found has only its name. */
  texture?: SceneImage;
  /** @internal The name that a .x file stores for the texture. */
  textureName?: string;
  /** A B3D's brush has these too, as the file gives them. `texture` is then the image of its first layer. */
  name?: string;
  shininess?: number;
  blend?: number;
  fx?: number;
  layers?: (BrushLayer | undefined)[];
}

/** The vertices are in order of first use. */
export interface Surface {
  brush: Brush;
  /** Three numbers a vertex. */
  positions: Float32Array;
  /** Three numbers a vertex. */
  normals: Float32Array;
  /** Two numbers a vertex. */
  uvs: Float32Array;
  /** Red, green and blue for each vertex. They show under flag 2 of EntityFX. */
  colors: Uint8Array;
  /** Three vertex numbers a triangle. */
  triangles: Uint32Array;
  /** B3D: the second UV set, and each vertex's alpha from 0 to 255, where there are any. */
  secondUvs?: Float32Array;
  alphas?: Uint8Array;
  /** B3D: for each vertex, four numbers in the entity's `bones`, and their weights. */
  bones?: Uint16Array;
  weights?: Float32Array;
}

export interface Keys<Value> {
  /** Whole numbers, rising. */
  frames: number[];
  values: Value[];
}

export interface EntityKeys {
  position: Keys<Vec3>;
  scale: Keys<Vec3>;
  rotation: Keys<Rotation>;
}

export interface Sequence {
  /** In frames. */
  length: number;
  keys: Map<Entity, EntityKeys>;
}

/** As Animate's modes 0 to 3. */
export type AnimateMode = 'stop' | 'loop' | 'ping-pong' | 'one-shot';

export interface Animator {
  sequences: Sequence[];
  /** The number of the current sequence. */
  sequence: number;
  /** In frames. */
  time: number;
  mode: AnimateMode;
  /** Frames for each unit of time. Ping-pong changes its sign at either end. */
  speed: number;
  /** @internal What a sequence may move, where that is not the entity and all below it: a skinned mesh and its bones. */
  entities?: Entity[];
}
