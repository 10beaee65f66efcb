// What the trace knows of a value. `undefined` is a value that it does not know.

import type { Mesh, Range, Skin, Step } from './findings.js';
import type { Scalar, Tag } from './syntax.js';

/** Where a value is kept. As a value, it is an unknown that a Case or an If can settle for all who share it. */
export interface Slot {
  is: 'slot';
  value: Value;
  /** The trace's clock when its owner was made. */
  born: number;
}

/** Variables by name, or elements by index. */
export interface Table {
  is: 'table';
  slots: Map<string, Slot>;
  born: number;
}

/** Something that a command made. Handles with one `key` are as good as each other. */
export type Handle = { key: string } & (
  | { is: 'entity'; mesh: Mesh; isCopy: boolean; route: Step[] }
  | { is: 'surface'; mesh: Mesh; route: Step[]; index?: number }
  | { is: 'texture'; skin: Skin }
  | { is: 'brush'; skin?: Skin }
  | { is: 'sequence'; range: Range }
  /** A pivot, a sprite, a drawn texture, or a file whose name is not known. */
  | { is: 'other' }
  | BlitzRecord
);

/** An object of a Type. Unless `isMade`, it stands for any of its type. */
export interface BlitzRecord {
  is: 'record';
  key: string;
  type: string;
  isMade: boolean;
  fields: Table;
}

/** An unknown number plus a known one. `pitchOf` is the entity whose pitch the unknown is. */
export interface Sum {
  is: 'sum';
  constant: number;
  pitchOf?: Value[];
}

/** The arms of one If or Select in which an option holds. For a Select, `on` is its subject and the arms are labels. */
export interface Condition {
  on: object;
  arms: Value[];
}

export interface Option {
  value: Single;
  when: Condition[];
}

/** One of several values. If it `isOpen`, it may also be another. No If is decided by a choice. */
export interface Choice {
  is: 'choice';
  options: Option[];
  isOpen: boolean;
}

export type Single = Scalar | Handle | Sum | Table | undefined;
export type Value = Single | Slot | Choice;

export const OTHER: Handle = { is: 'other', key: 'other' };

const MOST_OPTIONS = 32;
const MOST_NUMBERS = 8;
const MOST_CONDITIONS = 3;

export const isScalar = (value: Value): value is Scalar => value !== undefined && typeof value !== 'object';
export const isHandle = (value: Value): value is Handle => typeof value === 'object' && 'key' in value;

export function isA<Kind extends Extract<Value, object>['is']>(
  value: Value,
  kind: Kind,
): value is Extract<Value, object> & { is: Kind } {
  return typeof value === 'object' && value.is === kind;
}

export const numberOf = (value: Value): number | undefined =>
  typeof value === 'bigint' || typeof value === 'number' ? Number(value) : undefined;

export const wholeOf = (value: number): bigint | undefined =>
  Number.isFinite(value) ? BigInt.asIntN(32, BigInt(Math.round(value))) : undefined;

export const textOf = (value: Scalar): string =>
  typeof value === 'number' && Number.isInteger(value) ? value.toFixed(1) : String(value);

/** What an unknown has been settled to, or else the unknown itself. */
export const settled = (value: Value): Value => (isA(value, 'slot') ? (value.value ?? value) : value);

/** A value that may have changed since it was assigned. */
export function guess(value: Value): Value {
  if (isScalar(value)) return { is: 'choice', options: [{ value, when: [] }], isOpen: true };
  return isA(value, 'choice') && !value.isOpen ? { ...value, isOpen: true } : value;
}

const stillHolds = ({ on, arms }: Condition): boolean => {
  const { value } = on as Partial<Slot>;
  return !isScalar(value) || arms.includes(value) || arms.includes(undefined);
};

export function optionsOf(given: Value): Option[] {
  const value = settled(given);
  if (isA(value, 'choice')) return value.options.filter(({ when }) => when.every(stillHolds));
  return [{ value: isA(value, 'slot') ? undefined : value, when: [] }];
}

export const isOpen = (value: Value): boolean => isA(value, 'choice') && value.isOpen;

/** What holds of a value that either of two lists of conditions leads to. */
function either(a: Condition[], b: Condition[]): Condition[] {
  return a.flatMap(({ on, arms }) => {
    const other = b.find((condition) => condition.on === on);
    return other ? { on, arms: [...new Set([...arms, ...other.arms])] } : [];
  });
}

/** Where some options are handles, the others are taken for null. Too many options make an unknown. */
export function choiceOf(options: Option[], open = false): Value {
  const isKnownHandle = (value: Value): boolean => isHandle(value) && (value.is !== 'record' || value.isMade);
  const hasHandles = options.some(({ value }) => isKnownHandle(value) || isA(value, 'table'));
  const distinct = new Map<unknown, Option>();
  let isPartial = open;
  for (const { value, when } of options) {
    if (hasHandles ? !isKnownHandle(value) && !isA(value, 'table') : !isScalar(value)) isPartial = true;
    else {
      const key = isHandle(value) ? value.key : value;
      const known = distinct.get(key);
      distinct.set(key, {
        value: known ? known.value : value,
        when: known ? either(known.when, when) : when.slice(-MOST_CONDITIONS),
      });
    }
  }
  const kept = [...distinct.values()];
  const most = numberOf(kept[0]?.value) === undefined ? MOST_OPTIONS : MOST_NUMBERS;
  if (kept.length === 0 || kept.length > most) return undefined;
  const isSole = kept.length === 1 && (hasHandles || !isPartial);
  return isSole ? kept[0].value : { is: 'choice', options: kept, isOpen: isPartial };
}

const agree = (a: Condition[], b: Condition[]): boolean =>
  a.every(({ on, arms }) => b.every((other) => other.on !== on || other.arms.some((arm) => arms.includes(arm))));

/** Applies `work` to each combination of the values' options that can hold together. */
export function combine(values: Value[], work: (singles: Single[]) => Value): Value {
  if (!values.some((value) => isA(value, 'choice')))
    return work(values.map((value) => (isA(value, 'slot') ? value.value : value) as Single));
  // Most choices are one guess.
  const lists = values.map(optionsOf);
  if (lists.every((options) => options.length === 1 && options[0].when.length === 0)) {
    const result = work(lists.map(([{ value }]) => value));
    return values.some(isOpen) ? guess(result) : result;
  }
  let rows: { singles: Single[]; when: Condition[] }[] = [{ singles: [], when: [] }];
  for (const options of lists) {
    const longer = rows.flatMap(({ singles, when }) =>
      options
        .filter((option) => agree(when, option.when))
        .map((option) => ({ singles: [...singles, option.value], when: [...when, ...option.when] })),
    );
    const fits = longer.length > 0 && longer.length <= 2 * MOST_OPTIONS;
    rows = fits ? longer : rows.map(({ singles, when }) => ({ singles: [...singles, undefined], when }));
  }
  const results = rows.map(({ singles, when }) => ({ result: work(singles), when }));
  if (results.length === 1 && !isScalar(results[0].result)) return results[0].result;
  return choiceOf(
    results.flatMap(({ result, when }) => optionsOf(result).map(({ value }) => ({ value, when }))),
    values.some(isOpen) || results.some(({ result }) => isOpen(result)),
  );
}

/** A value as a variable of this type holds it. */
export function converted(value: Value, tag: Tag): Value {
  if (isA(value, 'choice') && isScalar(value.options[0].value) && tag !== '')
    return combine([value], ([single]) => converted(single, tag));
  if (!isScalar(value)) return value;
  if (tag === '$') return textOf(value);
  const number = typeof value === 'string' ? Number.parseFloat(value) || 0 : Number(value);
  if (tag === '#') return number;
  return typeof value === 'bigint' || (typeof value === 'string' && tag === '') ? value : wholeOf(number);
}
