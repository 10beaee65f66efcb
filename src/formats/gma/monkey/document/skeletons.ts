// motskl.bin. docs/internals/formats/monkey-ball.md names the source of the layouts.

import { readAt, repeated, struct } from '../../../../core/binary/layout.js';
import { u8, u32, vec3 } from '../../../../core/binary/layout-values.js';
import { RecordReader } from '../../../../core/binary/records.js';
import type { Context } from '../../../../core/context.js';
import type { Vec3 } from '../../../../core/math/vector.js';
import { MONKEY } from '../codes.js';

export const JOINT_COUNT = 28;
export const NO_PARENT = -1;

/** These stand where their parents do, and the file has no offset for them. */
const WITHOUT_OFFSET = [0, 1, 5, 16, 21, 26];

const HEADER = struct({ offset: u32, count: u32 });
const SKELETON = struct({
  unknown00: u32,
  children: u32,
  fixedAngles: u32,
  offsets: u32,
  offsetsAgain: u32,
  name: u32,
});
const CHILD_TABLE = repeated(struct({ count: u32, offset: u32 }), JOINT_COUNT);
const OFFSETS = repeated(vec3, JOINT_COUNT - WITHOUT_OFFSET.length);

export interface Skeleton {
  /** Each joint comes after its parent. */
  parents: number[];
  offsets: Vec3[];
  /** The turn that the hips have beyond their keys, in radians. */
  hipAngles: Vec3;
}

function readParents(reader: RecordReader, tableOffset: number): number[] {
  const parents: number[] = new Array(JOINT_COUNT).fill(NO_PARENT);
  readAt(reader, tableOffset, 'children', CHILD_TABLE).forEach(({ count, offset }, joint) => {
    for (const child of readAt(reader, offset, 'childNumbers', repeated(u8, count))) {
      if (child <= joint || parents[child] !== NO_PARENT)
        reader.fail(MONKEY.DAMAGED, `Joint ${child} cannot be a child of joint ${joint}.`);
      parents[child] = joint;
    }
  });
  const orphan = parents.lastIndexOf(NO_PARENT);
  return orphan > 0 ? reader.fail(MONKEY.DAMAGED, `Joint ${orphan} has no parent.`) : parents;
}

export function readSkeleton(bytes: Uint8Array, number: number, context: Context): Skeleton {
  const reader = new RecordReader(bytes, 'big', context);
  const { offset, count } = HEADER.read(reader);
  if (number >= count) reader.fail(MONKEY.DAMAGED, `The file has no skeleton ${number}.`);
  return reader.seek(offset + number * SKELETON.size).fieldAt(['skeletons', number], () => {
    const record = SKELETON.read(reader);
    const parents = readParents(reader, record.children);
    const stored = readAt(reader, record.offsets, 'offsets', OFFSETS);
    return {
      parents,
      offsets: parents.map((_, joint): Vec3 => (!WITHOUT_OFFSET.includes(joint) && stored.shift()) || [0, 0, 0]),
      hipAngles: readAt(reader, record.fixedAngles, 'fixedAngles', vec3),
    };
  });
}
