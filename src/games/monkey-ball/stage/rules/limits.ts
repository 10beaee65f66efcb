// What each game has room for. They check none of this, and overwrite their own memory.
import { sumOf } from '../../../../core/collections.js';
import { plural, RelicmeshError } from '../../../../core/diagnostics.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import type { ItemKind } from '../../../../formats/gma/stage/document/layout.js';
import type { StageDocument, StageGroup } from '../../../../formats/gma/stage/document/types.js';
import { gameOf, type StageGame } from './games.js';

const MOST_TRIANGLES = 32_768;
/** The second game has no known limit of groups or parts. More than these cannot fit its memory. */
const LIMITS = {
  smb1: { groups: 72, parts: 128, goals: 8, objects: 128, bytes: 0x300000, bytesForGroup: 0 },
  smb2: { groups: 2184, parts: 32_768, goals: 16, objects: 144, bytes: 0x320000, bytesForGroup: 320 },
};
const MOST_BANANAS = 256;
/** An object keeps the number of its group in a signed byte. */
const GROUPS_WITH_OBJECTS = 128;

function checkCount(subject: string, count: number, most: number, unit: string, note = ''): void {
  if (count <= most) return;
  const message = `${subject} has ${plural(count, unit)}${note}; the game has room for ${plural(most, unit)}.`;
  throw new RelicmeshError(STAGE.GAME_LIMIT, message);
}

export function checkGroupCount(count: number, game: StageGame): void {
  checkCount('The stage', count, LIMITS[game].groups, 'group', ', one for each thing that moves');
}

export function checkPartCount(count: number, game: StageGame): void {
  checkCount('The stage', count, LIMITS[game].parts, 'part');
}

export function checkTriangleCount(group: string, count: number): void {
  checkCount(group, count, MOST_TRIANGLES, 'collision triangle');
}

const totalOf = (stage: StageDocument | undefined, kind: ItemKind): number =>
  sumOf(stage?.groups ?? [], (group) => group[kind].length);

const objectsIn = ({ bumpers, jamabars, goals, switches = [], wormholes = [] }: StageGroup): number =>
  bumpers.length + jamabars.length + switches.length + wormholes.length + 2 * goals.length;
const objectsOf = (stage: StageDocument | undefined): number => sumOf(stage?.groups ?? [], objectsIn);

/** A stage may keep as many as the one of the same game that it came from had: the party games load theirs in other ways. */
export function checkCounts(stage: StageDocument, source?: StageDocument): void {
  const game = gameOf(stage);
  const origin = source && gameOf(source) === game ? source : undefined;
  const { goals, objects } = LIMITS[game];
  checkGroupCount(stage.groups.length, game);
  checkPartCount(totalOf(stage, 'parts'), game);
  checkCount('The stage', totalOf(stage, 'goals'), Math.max(goals, totalOf(origin, 'goals')), 'goal');
  checkCount('The stage', totalOf(stage, 'bananas'), Math.max(MOST_BANANAS, totalOf(origin, 'bananas')), 'banana');
  const note = ` (bumpers, jamabars${stage.smb2 ? ', switches, wormholes' : ''} and two for each goal)`;
  checkCount('The stage', objectsOf(stage), Math.max(objects, objectsOf(origin)), 'object', note);
  const reach = stage.groups.findLastIndex((group) => objectsIn(group) > 0) + 1;
  checkCount(
    'The stage',
    reach,
    GROUPS_WITH_OBJECTS,
    'group',
    ' up to the last with a goal, bumper, jamabar, switch or wormhole',
  );
}

/** `files` are the unpacked definition, the GMA and the TPL; `had` is the size of those that they start from. */
export function checkMemory(stage: StageDocument, files: Uint8Array[], had: number): void {
  const { bytes, bytesForGroup } = LIMITS[gameOf(stage)];
  const size = sumOf(files, ({ length }) => length);
  const note = ` in its definition, GMA and TPL, where the limit is ${bytes / 2 ** 20} MiB`;
  if (size > had) checkCount('The stage', size + bytesForGroup * stage.groups.length, bytes, 'byte', note);
}
