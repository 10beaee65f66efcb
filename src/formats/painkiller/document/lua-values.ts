// The values that level, entity and template files assign, as plain JSON, and how the game's editor spells them.
import { isRecord } from '../../../core/collections.js';

export const CONSTRUCTORS = ['Vector', 'VectorA', 'Color', 'Quaternion'] as const;

/** `Vector:New(1,2,3)` is `['Vector', 1, 2, 3]`. */
export type Constructed = [type: (typeof CONSTRUCTORS)[number], ...numbers: number[]];

/** Keys that are whole numbers, from "1", are those of a list. */
export interface EntityTable {
  [key: string]: EntityValue;
}

/** `null` is Lua's `nil`, which deletes a key. */
export type EntityValue = null | boolean | number | string | Constructed | EntityTable;

const NAME = /^[A-Za-z_]\w*$/;
const KEYWORD =
  /^(and|break|do|else|elseif|end|false|for|function|if|in|local|nil|not|or|repeat|return|then|true|until|while)$/;
const INDEX = /^(0|[1-9]\d{0,8})$/;
const STEP = /(?:^|\.)([A-Za-z_]\w*)|\[(\d+)\]|\["((?:[^"\\]|\\\d{1,3}|\\["\\])*)"\]/gy;
const DIGITS = 14;
const MOST_NESTED = 64;

export const isLuaName = (text: string): boolean => NAME.test(text) && !KEYWORD.test(text);

export function isEntityValue(value: unknown, depth = 0): value is EntityValue {
  if (Array.isArray(value)) return CONSTRUCTORS.includes(value[0]) && value.slice(1).every(Number.isFinite);
  if (isRecord(value))
    return depth < MOST_NESTED && Object.values(value).every((each) => isEntityValue(each, depth + 1));
  return value === null || Number.isFinite(value) || typeof value === 'string' || typeof value === 'boolean';
}

export function isSameValue(a: EntityValue | undefined, b: EntityValue | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function spellString(text: string): string {
  const escaped = (character: string): string => `\\${String(character.charCodeAt(0)).padStart(3, '0')}`;
  return `"${text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, escaped)}"`;
}

const spellIndex = (step: string): string => `[${INDEX.test(step) ? step : spellString(step)}]`;

/** "Points[1]" for `['Points', '1']`. */
export function keyOfPath(path: readonly string[]): string {
  return path.map((step, at) => (isLuaName(step) ? `${at > 0 ? '.' : ''}${step}` : spellIndex(step))).join('');
}

/** Undefined for text that is no key. */
export function pathOfKey(key: string): string[] | undefined {
  const steps = [...key.matchAll(STEP)];
  if (steps.length === 0 || steps.map(([text]) => text).join('') !== key) return undefined;
  const plain = (text: string): string =>
    text.replace(/\\(?:(\d{1,3})|(.))/g, (_, code, same) => same ?? String.fromCharCode(Number(code)));
  return steps.map(([, name, index, quoted]) => name ?? index ?? plain(quoted));
}

export function spellValue(value: EntityValue): string {
  if (value === null) return 'nil';
  if (typeof value === 'string') return spellString(value);
  if (typeof value === 'number') return String(Number(value.toPrecision(DIGITS)));
  if (typeof value === 'boolean') return String(value);
  if (Array.isArray(value)) return `${value[0]}:New(${value.slice(1).map(spellValue).join(',')})`;
  const fields = Object.entries(value).map(
    ([key, each]) => `${isLuaName(key) ? key : spellIndex(key)} = ${spellValue(each)}`,
  );
  return `{${fields.join(', ')}}`;
}
