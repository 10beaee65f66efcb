// What a trace finds out about the models that a program loads.

import type { Vec3 } from '../../../core/math/vector.js';
import type { Place } from './syntax.js';

export interface Skin {
  path: string;
  /** LoadTexture's. */
  flags: number;
}

/** From an entity to one below it, by FindChild or GetChild. `anyChild` stands for a walk over all that are below. */
export type Step = { is: 'named'; name?: string } | { is: 'child'; number: number } | { is: 'anyChild' };

/** A skin on a model. */
export interface AppliedSkin extends Skin {
  place: Place;
  /** To the child that has the skin. It is empty for the model itself, and for all its children. */
  route: Step[];
  /** From 0. By default every surface has the skin. */
  surface?: number;
  /** On a hierarchy, a command changes only the entity that it is given. */
  isRootOnly: boolean;
  /** A brush replaces the colours too. */
  isBrush: boolean;
  /** Whether it always follows the load, so that the file's own textures are never seen. */
  isCertain: boolean;
}

export type MeshCommand =
  { is: 'scale' | 'rotate' | 'move'; by: Vec3 } | { is: 'fit'; corner: Vec3; size: Vec3; isUniform: boolean };

/** One load of a model, which its copies share. */
export interface Mesh {
  path: string;
  place: Place;
  /** The trace's clock at the load. */
  born: number;
  /** Whether it keeps its parts and animation, as LoadAnimMesh and LoadMD2 do. */
  isAnimated: boolean;
  loaderMatrix?: number[];
  /** By their place and arguments, since the trace may pass one statement twice. */
  commands: Map<string, MeshCommand>;
  skins: Map<string, AppliedSkin>;
}

export interface Range {
  first: number;
  last: number;
  /** Frames for each update. */
  speed?: number;
  name?: string;
}

export interface Pitch {
  degrees: number;
  /** Whether it is added to another entity's pitch, which shows that it corrects the model. */
  isRelative: boolean;
}

export interface ModelFindings {
  meshes: Mesh[];
  /** By their bounds. */
  ranges: Map<string, Range>;
  /** The files of LoadAnimSeq. */
  sequenceFiles: Set<string>;
  /** Of each RotateEntity, by its place. */
  pitches: Map<string, Pitch>;
}

/** By the model's path. */
export type Findings = Map<string, ModelFindings>;
