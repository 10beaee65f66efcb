// Values from a glTF, whose types nothing has checked yet.
import type { AccessorData } from './key-accessors.js';

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function numberOr(value: unknown, fallback: number): number {
  return typeof value === 'number' ? value : fallback;
}

/** `value` if it is a list of as many numbers as `fallback`. */
export function numbersOr<Numbers extends number[]>(value: unknown, fallback: Numbers): Numbers {
  const fits =
    Array.isArray(value) && value.length === fallback.length && value.every((item) => typeof item === 'number');
  return fits ? ([...value] as Numbers) : fallback;
}

const NORMALIZED_RANGES: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32_767, 5123: 65_535 };

/** An accessor's elements as floats, cut or padded to `width` numbers each. A missing fourth number is 1. */
export function floatsOf(accessor: AccessorData, width: number): Float32Array {
  const stored = accessor.getArray() ?? new Float32Array();
  const storedWidth = accessor.getElementSize();
  if (stored instanceof Float32Array && storedWidth === width) return stored;
  const range = accessor.getNormalized() ? NORMALIZED_RANGES[accessor.getComponentType()] : undefined;
  const floats = new Float32Array((stored.length / storedWidth) * width);
  for (let at = 0, from = 0; at < floats.length; at += width, from += storedWidth) {
    for (let i = 0; i < width; i++) {
      if (i >= storedWidth) floats[at + i] = i === 3 ? 1 : 0;
      else floats[at + i] = range ? Math.max(-1, stored[from + i] / range) : stored[from + i];
    }
  }
  return floats;
}
