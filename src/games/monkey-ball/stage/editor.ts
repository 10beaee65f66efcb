// What a 3D editor offers for a stage.
import { PLAYBACKS, STATES } from '../../../formats/gma/stage/document/layout-second.js';
import type { AddedObject, EditedValue, GameEditor } from '../../editor.js';
import type { Role } from './extras.js';
import { FOG_NAMES } from './rules/fog.js';
import { NODE_NAMES, OBJECT_KINDS, OBJECTS, type ObjectKind } from './rules/objects.js';

const titleOf = (name: string): string => name[0].toUpperCase() + name.slice(1).replaceAll('_', ' ');

const HELP: Partial<Record<ObjectKind, string>> = {
  starts: "Where the ball starts. It rolls off along Blender's +Y",
  switches: 'Second game only. Give it the groups that it acts on',
  wormholes: 'Second game only. Give it the wormhole that it leads to',
};

function objectsOf(kind: ObjectKind): AddedObject[] {
  const { name: start, sorts = [], bounds } = OBJECTS[kind];
  // A kind with one sort has a plain form too, as a banana beside a bunch.
  const names = [...(sorts.length < 2 ? [start] : []), ...sorts.map((sort) => `${start}_${sort}`)];
  const shape: Partial<AddedObject> | undefined =
    kind === 'spheres' ? { shape: 'sphere' } : kind === 'fallOutBoxes' ? { shape: 'box' } : undefined;
  return names.map((name) => ({
    name,
    title: titleOf(name),
    help: HELP[kind],
    ...(shape && { ...shape, size: bounds?.[1][0] }),
    extras: { stage: { role: kind } },
  }));
}

function forRoles(roles: Role[], key: string, title: string, more: Partial<EditedValue>): EditedValue {
  return { on: 'node', path: ['stage', key], title, when: { path: ['stage', 'role'], is: roles }, ...more };
}

/** Only the stages of the second game have these. */
function ifPresent(key: string, title: string, more: Partial<EditedValue> = {}): EditedValue {
  return { on: 'node', path: ['stage', key], title, ...more };
}

export const stageEditor: GameEditor = {
  title: 'Super Monkey Ball',
  formats: ['stage'],
  objects: [
    ...OBJECT_KINDS.flatMap(objectsOf),
    { name: NODE_NAMES.fallOutHeight, title: 'Fall out height', help: 'Below this the ball is out' },
    {
      name: NODE_NAMES.group,
      title: 'Group',
      help: 'What is parented to it moves as one',
      extras: { stage: { role: 'group', playback: 'loop', state: 'play' } },
    },
  ],
  values: [
    ifPresent('shadow', 'Casts a shadow'),
    ifPresent('playback', 'Playback', { choices: PLAYBACKS }),
    ifPresent('state', 'At the start', { choices: STATES }),
    ifPresent('loop', 'Loop (s)'),
    forRoles(['group'], 'conveyor', 'Conveyor', { usual: [0, 0, 0] }),
    {
      ...ifPresent('scroll', 'Scrolling', { usual: [0, 0] }),
      when: { path: ['stage', 'playback'], is: [...PLAYBACKS] },
    },
    {
      ...ifPresent('seesaw', 'Seesaw', { usual: { sensitivity: 1.5, friction: 4, spring: 20 } }),
      when: { path: ['stage', 'playback'], is: ['seesaw'] },
    },
    forRoles(['switches'], 'targets', 'Acts on', { usual: [], namesNodes: true }),
    forRoles(['wormholes'], 'to', 'Leads to', { usual: '', namesNodes: true }),
    { on: 'scene', path: ['stage', 'fog'], title: 'Fog', choices: FOG_NAMES },
  ],
  backdrop: { path: ['stage', 'role'], is: ['scenery', 'background', 'fallOutHeight'] },
};
