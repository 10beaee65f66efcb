// What Super Monkey Ball has room for. It checks none of this, and overwrites its own memory.
import { sumOf } from '../../../../core/collections.js';
import { plural, RelicmeshError } from '../../../../core/diagnostics.js';
import { STAGE } from '../codes.js';
import type { ItemKind } from '../document/layout.js';
import type { StageDocument } from '../document/types.js';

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

export function checkCounts({ groups }: StageDocument): void {
  const total = (kind: ItemKind): number => sumOf(groups, (group) => group[kind].length);
  checkGroupCount(groups.length);
  checkPartCount(total('parts'));
  checkCount('The stage', total('goals'), 8, 'goal');
  checkCount('The stage', total('bananas'), 256, 'banana');
  const objects = total('bumpers') + total('jamabars') + 2 * total('goals');
  checkCount('The stage', objects, 128, 'object', ' (bumpers, jamabars and two for each goal)');
}

/** `files` are the unpacked definition, the GMA and the TPL. */
export function checkMemory(files: Uint8Array[]): void {
  const size = sumOf(files, ({ length }) => length);
  checkCount('The stage', size, MOST_BYTES, 'byte', ' in its definition, GMA and TPL, where the limit is 3 MiB');
}
