// What Super Monkey Ball has room for. It checks none of this, and overwrites its own memory.
import { sumOf } from '../../../../core/collections.js';
import { plural, RelicmeshError } from '../../../../core/diagnostics.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import type { ItemKind } from '../../../../formats/gma/stage/document/layout.js';
import type { StageDocument } from '../../../../formats/gma/stage/document/types.js';

const MOST_TRIANGLES = 32_768;
const MOST_BYTES = 3 * 2 ** 20;

function checkCount(subject: string, count: number, most: number, unit: string, note = ''): void {
  if (count <= most) return;
  const message = `${subject} has ${plural(count, unit)}${note}; the game has room for ${plural(most, unit)}.`;
  throw new RelicmeshError(STAGE.GAME_LIMIT, message);
}

export function checkGroupCount(count: number): void {
  checkCount('The stage', count, 72, 'group', ', one for each thing that moves');
}

export function checkPartCount(count: number): void {
  checkCount('The stage', count, 128, 'part');
}

export function checkTriangleCount(group: string, count: number): void {
  checkCount(group, count, MOST_TRIANGLES, 'collision triangle');
}

const totalOf = (stage: StageDocument | undefined, kind: ItemKind): number =>
  sumOf(stage?.groups ?? [], (group) => group[kind].length);

const objectsOf = (stage: StageDocument | undefined): number =>
  totalOf(stage, 'bumpers') + totalOf(stage, 'jamabars') + 2 * totalOf(stage, 'goals');

/** A stage may keep as many as the one that it came from had: the party games load theirs in other ways. */
export function checkCounts(stage: StageDocument, origin?: StageDocument): void {
  checkGroupCount(stage.groups.length);
  checkPartCount(totalOf(stage, 'parts'));
  checkCount('The stage', totalOf(stage, 'goals'), Math.max(8, totalOf(origin, 'goals')), 'goal');
  checkCount('The stage', totalOf(stage, 'bananas'), Math.max(256, totalOf(origin, 'bananas')), 'banana');
  const note = ' (bumpers, jamabars and two for each goal)';
  checkCount('The stage', objectsOf(stage), Math.max(128, objectsOf(origin)), 'object', note);
}

/** `files` are the unpacked definition, the GMA and the TPL; `had` is the size of those that they start from. */
export function checkMemory(files: Uint8Array[], had: number): void {
  const size = sumOf(files, ({ length }) => length);
  if (size > had)
    checkCount('The stage', size, MOST_BYTES, 'byte', ' in its definition, GMA and TPL, where the limit is 3 MiB');
}
