// What a node or a scene says beyond its place: in plain custom properties, which win, or else in its extras.
// The properties have the names that BlendToSMBStage2 gives them.
import * as v from 'valibot';
import type { Reporter } from '../../../../core/diagnostics.js';
import { extrasReader, wholeNumber } from '../../../../core/json.js';
import type { Vec2, Vec3 } from '../../../../core/math/vector.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { PLAYBACKS, STATES } from '../../../../formats/gma/stage/document/layout-second.js';
import type { StageGroup } from '../../../../formats/gma/stage/document/types.js';
import type { Scene, SceneNode } from '../../../../scene/types.js';
import { type NodeExtras, real } from '../extras.js';
import { ONCE, PAUSED, SEESAW } from '../rules/clocks.js';
import { FOG_NAMES, FOG_TYPES, type Fog, type FogType } from '../rules/fog.js';

/** For a seesaw that is given no values: sensitivity, friction and spring. */
const USUAL_SEESAW: Vec3 = [1.5, 4, 20];
/** In the order of their bits. */
const PART_FLAGS = ['cast_shadow', 'receive_shadow', 'unk3', 'transparencyA', 'transparencyB'] as const;

/** Blender makes a new property a float, and older versions have no booleans. */
const asNumber = (value: unknown): unknown =>
  typeof value === 'boolean' || (typeof value === 'string' && value.trim() !== '') ? Number(value) : value;
const numeric = (schema: v.GenericSchema<number>): v.OptionalSchema<v.GenericSchema<unknown, number>, undefined> =>
  v.optional(v.pipe(v.unknown(), v.transform(asNumber), schema as v.GenericSchema<unknown, number>));
const number = numeric(real);
const short = numeric(wholeNumber(0, 0xffff));
/** A name, or a pointer to an object as Blender exports it. */
const link = v.optional(
  v.nullable(
    v.union(
      [
        v.string(),
        v.pipe(
          v.object({ name: v.string() }),
          v.transform(({ name }) => name),
        ),
      ],
      'the name of an object',
    ),
  ),
);

const NODE_PROPERTIES = {
  animId: short,
  loopAnim: numeric(wholeNumber(0, 2)),
  initPlaying: numeric(wholeNumber(0, 4)),
  animLoopTime: number,
  conveyorX: number,
  conveyorY: number,
  conveyorZ: number,
  seesawSensitivity: number,
  seesawFriction: number,
  seesawSpring: number,
  texScrollUSpeed: number,
  texScrollVSpeed: number,
  collisionTriangleFlag: short,
  linkedObject: link,
  linkedId: numeric(wholeNumber()),
  whId: numeric(wholeNumber()),
  playerID: number,
  meshType: numeric(wholeNumber()),
  cast_shadow: number,
  receive_shadow: number,
  unk3: number,
  transparencyA: number,
  transparencyB: number,
};

const FOG_ALIASES = new Map<unknown, FogType>([
  ...FOG_NAMES.flatMap((name): [unknown, FogType][] => [
    [name, name],
    [FOG_TYPES[name], name],
  ]),
  ...['NONE', 'LIN', 'EXP', 'EXP2', 'REVEXP', 'REVEXP2'].map((name, i): [unknown, FogType] => [
    `GX_FOG_${name}`,
    FOG_NAMES[i],
  ]),
  // Blender stores a menu's choice as its place in the menu.
  [1, 'linear'],
  [3, 'squared'],
]);

const SCENE_PROPERTIES = {
  falloutProp: number,
  fog_type: v.optional(v.custom((value) => FOG_ALIASES.has(value), `one of ${FOG_NAMES.join(', ')}`)),
  fog_start_distance: number,
  fog_end_distance: number,
  fog_color: v.optional(v.pipe(v.array(real), v.minLength(3, 'a list of 3 numbers'))),
};

const readNode = extrasReader('properties', NODE_PROPERTIES, STAGE.EDIT_IGNORED);
const readScene = extrasReader('properties', SCENE_PROPERTIES, STAGE.EDIT_IGNORED);

export type Properties = ReturnType<typeof readNode>;

export function propertiesOf({ name, properties }: SceneNode, report?: Reporter): Properties {
  return properties ? readNode({ name, extras: { properties } }, report) : {};
}

export interface SceneSettings {
  fallOutY?: number;
  fog: Partial<Fog>;
}

export function settingsOfScene({ name, properties }: Scene, kept: Fog | undefined, report: Reporter): SceneSettings {
  const given = readScene({ name, extras: { properties } }, report);
  const fog = {
    type: FOG_ALIASES.get(given.fog_type) ?? kept?.type,
    start: given.fog_start_distance ?? kept?.start,
    end: given.fog_end_distance ?? kept?.end,
    color: (given.fog_color?.slice(0, 3) as Vec3 | undefined) ?? kept?.color,
  };
  return { fallOutY: given.falloutProp, fog };
}

/** Whether they make a node a group although it has no keys. */
export function asksForGroup(given: Properties): boolean {
  return (
    given.loopAnim === SEESAW ||
    [given.conveyorX, given.conveyorY, given.conveyorZ, given.texScrollUSpeed, given.texScrollVSpeed].some(Boolean)
  );
}

/** Whether a group with these would do something that only the second game can. */
export function needsSecondGame(given: Properties): boolean {
  return [given.loopAnim, given.initPlaying, given.animLoopTime, given.texScrollUSpeed, given.texScrollVSpeed].some(
    (value) => value !== undefined,
  );
}

export function conveyorOf(given: Properties, kept: NodeExtras, former: StageGroup): Vec3 {
  const [x, y, z] = kept.conveyor ?? former.conveyor;
  return [given.conveyorX ?? x, given.conveyorY ?? y, given.conveyorZ ?? z];
}

export function scrollOf(given: Properties, kept: NodeExtras, former: Vec2 | undefined): Vec2 | undefined {
  const [u, w] = kept.scroll ?? former ?? [0, 0];
  const scroll: Vec2 = [given.texScrollUSpeed ?? u, given.texScrollVSpeed ?? w];
  return scroll.some(Boolean) ? scroll : undefined;
}

export type GroupSettings = Pick<StageGroup, 'flags' | 'state' | 'id' | 'seesaw' | 'scroll'>;

/** The add-on swaps the file's first two numbers in both `loopAnim` and `initPlaying`. */
export function settingsOfGroup(
  given: Properties,
  kept: NodeExtras,
  former: StageGroup,
  isNamedSeesaw: boolean,
): GroupSettings {
  const playback = isNamedSeesaw ? SEESAW : kept.playback && PLAYBACKS.indexOf(kept.playback);
  const flags = [ONCE, 0, SEESAW][given.loopAnim ?? -1] ?? playback ?? former.flags;
  const state =
    [PAUSED, 0, 2, 3, 4][given.initPlaying ?? -1] ?? (kept.state && STATES.indexOf(kept.state)) ?? former.state;
  const isNewSeesaw = flags === SEESAW && former.flags !== SEESAW && !former.seesaw?.some(Boolean);
  const [sensitivity, friction, spring] = isNewSeesaw ? USUAL_SEESAW : (former.seesaw ?? [0, 0, 0]);
  const seesaw: Vec3 = [
    given.seesawSensitivity ?? kept.seesaw?.sensitivity ?? sensitivity,
    given.seesawFriction ?? kept.seesaw?.friction ?? friction,
    given.seesawSpring ?? kept.seesaw?.spring ?? spring,
  ];
  return {
    flags,
    state,
    id: given.animId ?? kept.id ?? former.id,
    seesaw,
    scroll: scrollOf(given, kept, former.scroll),
  };
}

export function flagsOfPart(given: Properties, former: number): number {
  const withBit = (flags: number, name: (typeof PART_FLAGS)[number], bit: number): number =>
    given[name] === undefined ? flags : (flags & ~(1 << bit)) | (Number(given[name] !== 0) << bit);
  return PART_FLAGS.reduce(withBit, former) >>> 0;
}
