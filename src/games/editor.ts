// What a 3D editor needs to offer a game's objects and their values. It is plain data, which the Blender add-on carries.

import type { Extras, Json } from '../scene/types.js';

export interface GameEditor {
  title: string;
  /** The ids of the formats that store these objects. */
  formats: string[];
  objects: AddedObject[];
  values: EditedValue[];
  /** The nodes that surround the rest, such as a sky, and that a view of the whole leaves out. */
  backdrop: Condition;
}

/** It holds for extras that have one of these values at that path. */
export interface Condition {
  path: string[];
  is: string[];
}

/** An empty node that means something to the game. */
export interface AddedObject {
  /** The node's name. */
  name: string;
  title: string;
  help?: string;
  /** For a volume: its shape, and half its width at a scale of 1. */
  shape?: 'box' | 'sphere';
  size?: number;
  extras?: Extras;
}

/** A value in `extras.relicmesh`. Its JSON type chooses its controls. */
export interface EditedValue {
  on: 'node' | 'scene';
  path: string[];
  title: string;
  help?: string;
  /** Where it is offered. Without this, wherever the extras have the value. */
  when?: Condition;
  /** What is shown while the extras lack it. */
  usual?: Json;
  choices?: readonly string[];
  isWhole?: boolean;
  /** It is the name of a node, or a list of them. */
  namesNodes?: boolean;
  /** It is an object whose keys the user may add and remove. */
  table?: {
    /** The pattern of a key. */
    key: string;
    /** The keys that the scene overrules, such as a position, with all their members. */
    overruled: { keys: string[]; when?: Condition }[];
    /** A first value of each type, by the type's title. */
    samples: Record<string, Json>;
  };
}
