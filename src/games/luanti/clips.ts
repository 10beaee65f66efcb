// The frame ranges of a definition, in the spellings of the libraries of mobs and players.

import { isRecord } from '../../core/collections.js';
import { extensionOf } from '../../core/files/paths.js';
import type { ClipCut } from '../../scene/edit-options.js';
import type { Definition } from './sandbox.js';

/** A speed is in frames a second. */
type Range = [name: string, start: unknown, end: unknown, speed: unknown];

const USUAL_SPEED = 15;
const PLAYER_SPEED = 30;
const LARGEST = 2 ** 30;

/** Lua takes a string of digits for a number. */
export function numberOf(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return typeof number === 'number' && Math.abs(number) < LARGEST ? number : undefined;
}

function rangesOf(table: Record<string, unknown>): Range[] {
  return Object.entries(table).flatMap(([key, value]): Range[] => {
    if (key.endsWith('_start')) {
      const name = key.slice(0, -'_start'.length);
      const speed = table[`${name}_speed`] ?? (name === 'run' ? table.speed_run : undefined) ?? table.speed_normal;
      return [[name, value, table[`${name}_end`], speed]];
    }
    // Of a list, the mob plays one by chance.
    return [value].flat().flatMap((item, index): Range[] => {
      if (!isRecord(item)) return [];
      const range = item.range ?? item.frames ?? item;
      const [start, end] = Array.isArray(range) ? range : isRecord(range) ? [range.x, range.y] : [];
      return [[index > 0 ? `${key}_${index + 1}` : key, start, end, item.speed]];
    });
  });
}

/** Single poses and ranges that run backwards are left out. */
export function clipsOf({ kind, fields }: Definition, model: string): Record<string, ClipCut> {
  const usualSpeed = numberOf(fields.animation_speed) ?? (kind === 'player' ? PLAYER_SPEED : USUAL_SPEED);
  // Luanti's frame 0 is a B3D's key 1.
  const shift = extensionOf(model) === '.b3d' ? 1 : 0;
  const ranges = [fields.animation, fields.animations].filter(isRecord).flatMap(rangesOf);
  const clips = ranges.flatMap(([name, ...values]): [string, ClipCut][] => {
    const [first, end, speed = usualSpeed] = values.map(numberOf);
    if (!name || first === undefined || end === undefined) return [];
    const [start, rate] = [Math.max(0, first), Math.abs(speed)];
    if (end <= start || rate < 0.01) return [];
    return [[name, { start: start + shift, end: end + shift, rate, trim: true }]];
  });
  return Object.fromEntries(clips);
}
