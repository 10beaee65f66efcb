// The records that stand somewhere in a stage, each as a named node and back.
import type { Mat4 } from '../../../../core/math/matrix.js';
import { scaled, type Vec3 } from '../../../../core/math/vector.js';
import { GOAL_LETTERS as LETTERS } from '../../../../formats/gma/stage/document/layout.js';
import { STATES } from '../../../../formats/gma/stage/document/layout-second.js';
import type { SecondGameGroup, StageItems, StagePlace } from '../../../../formats/gma/stage/document/types.js';
import { type Placed, placeOf } from './places.js';

type Lists = Omit<StageItems, 'parts' | 'mirrors'> &
  Pick<SecondGameGroup, 'switches' | 'wormholes'> & { starts: StagePlace[] };
export type ObjectKind = keyof Lists;
export type StageObject = Lists[ObjectKind][number];

interface Rules<Item> {
  /** How the names of its nodes start. */
  name: string;
  /** What may follow that, to tell its sorts apart. */
  sorts?: string[];
  sortOf?(item: Item): string | undefined;
  /** A volume, which the game does not draw. Its unit shape has these bounds. */
  bounds?: [min: Vec3, max: Vec3];
  placeOf?(item: Item): Placed;
  make(place: Required<Placed>, flags: number, sort: string | undefined): Item;
}

const GOAL_LETTERS: Record<string, number> = LETTERS;
const BUNCH = 1;

const widthOf = ([x, , z]: Vec3): number => Math.max(Math.abs(x), z);
const scaledPlace = (place: Required<Placed>, flags: number): StagePlace & { scale: Vec3 } => ({ ...place, flags });
const cube = (half: number): [Vec3, Vec3] => [scaled([1, 1, 1], -half), scaled([1, 1, 1], half)];

const RULES: { [Kind in ObjectKind]: Rules<Lists[Kind][number]> } = {
  starts: { name: 'start', make: ({ position, angles }, flags) => ({ position, angles, flags }) },
  goals: {
    name: 'goal',
    sorts: Object.keys(GOAL_LETTERS),
    sortOf: ({ flags }) => Object.keys(GOAL_LETTERS).find((color) => GOAL_LETTERS[color] === flags >> 8),
    make: ({ position, angles }, flags, color) => ({
      position,
      angles,
      flags: color || !flags ? (GOAL_LETTERS[color ?? 'blue'] << 8) | (flags & 0xff) : flags,
    }),
  },
  bumpers: { name: 'bumper', make: scaledPlace },
  jamabars: { name: 'jamabar', make: scaledPlace },
  bananas: {
    name: 'banana',
    sorts: ['bunch'],
    sortOf: ({ kind }) => (kind === BUNCH ? 'bunch' : undefined),
    make: ({ position }, _, sort) => ({ position, kind: sort ? BUNCH : 0 }),
  },
  cones: {
    name: 'solid_cone',
    bounds: [
      [-1, 0, -1],
      [1, 1, 1],
    ],
    make: ({ scale, ...place }, flags) => ({ ...place, flags, scale: [widthOf(scale), scale[1], widthOf(scale)] }),
  },
  spheres: {
    name: 'solid_sphere',
    bounds: cube(1),
    placeOf: ({ position, radius }) => ({ position, scale: [radius, radius, radius] }),
    make: ({ position, scale }, flags) => ({
      position,
      radius: Math.max(widthOf(scale), scale[1]),
      flags,
      unknown12: 0,
    }),
  },
  cylinders: {
    name: 'solid_cylinder',
    bounds: [
      [-1, -0.5, -1],
      [1, 0.5, 1],
    ],
    placeOf: ({ position, angles, radius, height }) => ({ position, angles, scale: [radius, height, radius] }),
    make: ({ scale, ...place }, flags) => ({ ...place, flags, radius: widthOf(scale), height: scale[1] }),
  },
  fallOutBoxes: {
    name: 'fall_out_box',
    bounds: cube(0.5),
    make: ({ scale, ...place }, flags) => ({ ...place, flags, scale: scale.map(Math.abs) as Vec3 }),
  },
  switches: {
    name: 'switch',
    sorts: [...STATES],
    sortOf: ({ flags }) => STATES[flags],
    make: ({ position, angles }, flags, sort) => ({
      position,
      angles,
      flags: sort ? (STATES as readonly string[]).indexOf(sort) : flags,
      id: 0,
      unknown16: 0,
    }),
  },
  wormholes: { name: 'wormhole', make: ({ position, angles }, flags) => ({ position, angles, flags, unknown00: 1 }) },
};

export const OBJECTS: Record<ObjectKind, Rules<StageObject>> = RULES;
export const OBJECT_KINDS = Object.keys(OBJECTS) as ObjectKind[];
export const GROUP_OBJECT_KINDS = OBJECT_KINDS.filter((kind) => kind !== 'starts');

/** The names of the other nodes that have a meaning. */
export const NODE_NAMES = {
  group: 'stage_group',
  collision: 'collision',
  fallOutHeight: 'fall_out_height',
  background: 'scenery',
} as const;

export function placeOfObject(kind: ObjectKind, item: StageObject): Placed {
  return OBJECTS[kind].placeOf?.(item) ?? item;
}

export function nameOfObject(kind: ObjectKind, item: StageObject): string {
  const { name, sortOf } = OBJECTS[kind];
  const sort = sortOf?.(item);
  return sort ? `${name}_${sort}` : name;
}

/** The words of a node's name, without numbers: "Goal_red.001" gives "goal_red". */
export function wordsOf(name: string): string {
  return (name.toLowerCase().match(/\p{L}+/gu) ?? []).join('_');
}

export function makeObject(kind: ObjectKind, matrix: Mat4, name: string, flags: number): StageObject {
  const { sorts, make } = OBJECTS[kind];
  const sort = wordsOf(name)
    .split('_')
    .find((word) => sorts?.includes(word));
  return make(placeOf(matrix), flags, sort);
}
