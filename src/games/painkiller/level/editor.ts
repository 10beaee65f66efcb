// What a 3D editor offers for a level.
import type { Extras } from '../../../scene/types.js';
import type { AddedObject, EditedValue, GameEditor } from '../../editor.js';
import { classOfFile, isBoxClass, SPAWN_PREFIX } from './rules/classes.js';
import { PART_NAMES } from './rules/placement.js';

const SPAWN = `${SPAWN_PREFIX}.CArea`;
const SPAWN_HELP = "Put it about 2 game units above the floor. It faces Blender's -Y";

/** `base` is a template's file, or a class. */
function entity(name: string, title: string, base: string, values: Extras = {}, help?: string): AddedObject {
  const className = classOfFile(`a.${base}`) as string;
  return {
    name,
    title,
    help,
    ...(isBoxClass(className) && { shape: 'box' }),
    extras: { painkiller: { entity: { class: className, values: { BaseObj: base, ...values } } } },
  };
}

const item = (name: string, title: string): AddedObject => entity(name, title, `${name}.CItem`);

function ofTeams(name: string, title: string, base: string, help?: string): AddedObject[] {
  return ['blue', 'red'].map((team, Team) => entity(`${name}_${team}`, `${title}, ${team}`, base, { Team }, help));
}

type Table = NonNullable<EditedValue['table']>;

function table(...overruled: Table['overruled']): Table {
  return {
    key: String.raw`[A-Za-z_]\w*(\.[A-Za-z_]\w*|\[\d+\])*`,
    overruled,
    samples: { Number: 0, Text: '', Switch: true, Vector: ['Vector', 0, 0, 0], Colour: ['Color', 255, 255, 255, 0] },
  };
}

export const levelEditor: GameEditor = {
  title: 'Painkiller',
  formats: ['clevel', 'pkm'],
  objects: [
    { name: PART_NAMES.start, title: "Single player's start", help: "It faces Blender's -Y" },
    entity(SPAWN_PREFIX, 'Spawn point', SPAWN, {}, SPAWN_HELP),
    ...ofTeams(SPAWN_PREFIX, 'Spawn point', SPAWN, SPAWN_HELP),
    ...ofTeams('Flag', 'Flag', 'Flag.CItem'),
    ...ofTeams('TeamBase', 'Team base', 'TeamBase.CBox'),
    entity('Teleport', 'Teleport', 'Teleport.CBox', { 'DestPoint.AName': '' }, 'DestPoint.AName names its area'),
    entity('Area', 'Area', 'CArea', {}, 'A place that a teleport can lead to'),
    item('JumpPad', 'Jump pad'),
    item('CheckPoint', 'Checkpoint'),
    item('EndOfLevel', 'End of the level'),
    item('MegaHealth', 'Mega health'),
    item('ArmorWeak', 'Weak armour'),
    item('AmmoShotgun', 'Shotgun ammunition'),
    item('IMiniGunRL', 'Rocket launcher'),
  ],
  values: [
    {
      on: 'node',
      path: ['painkiller', 'entity', 'values'],
      title: 'Entity',
      help: "Its place, size and light are the object's.",
      table: table(
        { keys: ['Pos', 'Rot', 'Points', 'angle', 'SpawnAngle', 'Scale', 'Size'] },
        {
          keys: ['Type', 'Color', 'Intensity', 'Direction', 'ConeAngle'],
          when: { path: ['painkiller', 'entity', 'class'], is: ['CLight'] },
        },
      ),
    },
    {
      on: 'scene',
      path: ['painkiller', 'levelFile', 'values'],
      title: 'Level',
      help: `Its start and sun are the objects ${PART_NAMES.start} and ${PART_NAMES.sun}.`,
      table: table({ keys: ['Pos', 'Ang', 'DirLight'] }),
    },
  ],
  backdrop: { path: ['painkiller', 'part'], is: ['sky'] },
};
