// Values as people read them.
import type { Json } from '../../src/scene/types.js';

const NUMBERS = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 });

export function countText(count: number): string {
  return count.toLocaleString('en');
}

export function numberText(value: number): string {
  // Adding 0 turns -0 into 0.
  return Number.isInteger(value) ? countText(value + 0) : NUMBERS.format(Number(value.toFixed(6)) + 0);
}

export function numbersText(values: readonly number[]): string {
  return values.map(numberText).join('\u2002');
}

/** "baseColor" gives "Base color", and "blend-mask" gives "Blend mask". */
export function labelOf(key: string): string {
  const words = key.replace(/(?<=[a-z])(?=[A-Z])|-/g, ' ').toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function jsonText(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return Number.isInteger(value) ? String(value) : numberText(value);
  if (typeof value === 'string') return value;
  if (Array.isArray(value))
    return value.map(jsonText).join(value.some((item) => typeof item === 'object') ? '\n' : ', ');
  return Object.entries(value)
    .filter(([, item]) => jsonText(item) !== '')
    .map(([key, item]) => `${key} ${jsonText(item)}`)
    .join(', ');
}
