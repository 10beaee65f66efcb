// motlabel.bin, which names the motions, and the unpacked motdat.lz, which has their keys.

import { readRecords, struct } from '../../../../core/binary/layout.js';
import { f32, u8, u16, u32 } from '../../../../core/binary/layout-values.js';
import { RecordReader } from '../../../../core/binary/records.js';
import type { Context } from '../../../../core/context.js';
import { readName } from '../../document/sections.js';
import { MONKEY } from '../codes.js';
import { JOINT_COUNT } from './skeletons.js';

/** Its offsets lead to five streams that are read side by side. */
const MOTION = struct({
  frames: u16,
  unknown02: u16,
  joints: u32,
  keyCounts: u32,
  keyFrames: u32,
  valueCounts: u32,
  values: u32,
});
const JOINT = struct({ joint: u8, unknown01: u8, mask: u16 });

/** From the mask's highest bit down: position XYZ, rotation XYZ, and three that the game does not use. */
const CHANNEL_COUNT = 9;
const MOST_VALUES = 3;
const BYTES_PER_KEY = 64;

export interface Key {
  frame: number;
  value: number;
  slopeIn: number;
  slopeOut: number;
}

export interface Motion {
  /** They count from 1, and the last shows the same as the first. */
  frames: number;
  /** For each joint that has any, the keys of its nine channels. */
  joints: Map<number, Key[][]>;
}

/** By number. The first names no motion. */
export function readMotionNames(bytes: Uint8Array, context: Context): string[] {
  const reader = new RecordReader(bytes, 'big', context);
  return readRecords(reader, 'names', u32, reader.field('count', u32.read) + 1).map((offset) => {
    const name = readName(reader, offset);
    context.budget.spend(name.length, 'The names of the motions');
    return name;
  });
}

type Streams = Record<'keyCounts' | 'keyFrames' | 'valueCounts' | 'values', RecordReader>;

/** The value comes last, after one slope for both sides or one for each. */
function readKey({ keyFrames, valueCounts, values }: Streams): Key {
  const frame = keyFrames.field('keyFrames', u16.read);
  const count = valueCounts.field('valueCounts', u8.read);
  if (count > MOST_VALUES) valueCounts.fail(MONKEY.DAMAGED, `A key cannot have ${count} values.`);
  const numbers = readRecords(values, 'values', f32, count);
  const value = numbers.pop() ?? 0;
  return { frame, value, slopeIn: numbers[0] ?? 0, slopeOut: numbers.at(-1) ?? 0 };
}

function readChannels(mask: number, streams: Streams): Key[][] {
  return Array.from({ length: CHANNEL_COUNT }, (_, channel) => {
    const count = mask & (1 << (CHANNEL_COUNT - 1 - channel)) ? streams.keyCounts.field('keyCounts', u8.read) : 0;
    streams.values.context.budget.spend(count * BYTES_PER_KEY, 'The keys of the motions');
    return Array.from({ length: count }, () => readKey(streams));
  });
}

/** `number` counts from 1. */
export function readMotion(bytes: Uint8Array, number: number, context: Context): Motion {
  const file = new RecordReader(bytes, 'big', context);
  return file.seek((number - 1) * MOTION.size).fieldAt(['motions', number], () => {
    const record = MOTION.read(file);
    const count = Math.floor((record.keyCounts - record.joints) / JOINT.size);
    if (count < 0 || count > JOINT_COUNT) file.fail(MONKEY.DAMAGED, `A motion cannot move ${count} joints.`);
    const streams: Streams = {
      keyCounts: file.part(record.keyCounts),
      keyFrames: file.part(record.keyFrames),
      valueCounts: file.part(record.valueCounts),
      values: file.part(record.values),
    };
    const joints = readRecords(file.part(record.joints), 'joints', JOINT, count);
    return {
      frames: record.frames,
      joints: new Map(joints.map(({ joint, mask }) => [joint, readChannels(mask, streams)])),
    };
  });
}
