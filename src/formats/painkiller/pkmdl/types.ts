import type { Container, MeshBody } from '../container/types.js';
import type { StoredName } from '../fields.js';

/** A skinned model. Every known file holds one object. */
export type PkmdlDocument = Container<PkmdlModel>;

export interface PkmdlModel {
  kind: 'AnimatedMesh';
  /** 1 in every known file: the number of skeletons or of roots. */
  unknown: number;
  /** Depth first: a bone's parent is the nearest earlier one that is still owed children. */
  bones: PkmdlBone[];
  meshes: PkmdlMesh[];
}

export interface PkmdlBone {
  name: StoredName;
  /** The bind pose, relative to the parent: 16 floats in the order of a glTF node's. */
  matrix: Float32Array;
  childCount: number;
}

/** The vertices are in the model's space, in the bind pose. */
export interface PkmdlMesh extends MeshBody {
  name: StoredName;
  skin: PkmdlSkin;
}

/** The weights of all vertices, one vertex after another. */
export interface PkmdlSkin {
  /** For each vertex, how many of `bones` and `weights` are its own. */
  counts: Uint32Array;
  bones: Uint16Array;
  weights: Float32Array;
}

export const PKMDL_CLASS = 'AnimatedMesh';
export const MAX_CHILDREN = 0xff;
/** A bone and its weight. */
export const WEIGHT_SIZE = 6;
