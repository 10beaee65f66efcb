// Values as people read them.

import type { Json } from 'relicmesh';
import { isRecord, listSome } from 'relicmesh/toolkit';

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

function fieldTexts(fields: Record<string, Json | undefined>): string[] {
  const texts = Object.entries(fields).map(([key, value]) => [key, inlineText(value)]);
  return texts.filter(([, text]) => text !== '').map(([key, text]) => `${key}: ${text}`);
}

function inlineText(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return Number.isInteger(value) ? String(value) : numberText(value);
  if (typeof value === 'string') return value;
  return (Array.isArray(value) ? value.map(inlineText) : fieldTexts(value)).join(', ');
}

/** Each field of a record, or record of a list, has a line. */
export function jsonText(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(inlineText).join(value.some(isRecord) ? '\n' : ', ');
  return typeof value === 'object' && value !== null ? fieldTexts(value).join('\n') : inlineText(value);
}

/** The end of a long path, which tells more than its start. */
export function pathEnd(path: string): string {
  return path.replace(/^.+(?=(?:[/>][^/>]+){2}$)/, '…');
}

const MOST_NAMES = 3;

export function namesText(names: string[]): string {
  return listSome(names, MOST_NAMES);
}
