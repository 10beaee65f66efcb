// Cuts a run of values into the members of a template.
import { plural } from '../../../core/diagnostics.js';
import { type Field, type Layout, minSizeOf, type Row, type Scalar, scalarsOf } from './layout.js';
import type { ValueRun } from './scanner.js';
import type { XValue } from './types.js';

// The same whether signed or not.
const SMALL_INTEGER = 0x3fff_ffff;

/** Why a run does not fit a template. Callers try other readings before it becomes an error. */
export class Misfit {
  field = '';
  constructor(readonly problem: string) {}
}

function isFloatList({ type, isArray }: Field): boolean {
  return typeof type === 'string' ? type === 'float' && isArray : type.scalars.size === 1 && type.scalars.has('float');
}

/** Where so many rows end. It is -1 unless they are all there, with only small whole numbers where those belong. */
function endOfRows(run: ValueRun, from: number, count: number, row: Row, roundsFloats: boolean): number {
  const { numbers, count: end } = run;
  const { heads, hasFloats, length } = row;
  let at = from;
  for (let left = count; left > 0; left--) {
    const list = at + heads;
    if (list > end) return -1;
    const last = list + (length < 0 ? numbers[list - 1] & SMALL_INTEGER : length);
    if (last > end) return -1;
    for (const stop = hasFloats ? list : last; at < stop; at++)
      if ((numbers[at] & SMALL_INTEGER) !== numbers[at]) return -1;
    if (roundsFloats) for (; at < last; at++) numbers[at] = Math.fround(numbers[at]);
    at = last;
  }
  return at;
}

/** Checks values against their types, and brings each to its type's range or precision, in place. */
export class MemberReader {
  /** The position in the run. */
  at = 0;
  #hasStrings = false;
  /** False where the floats are binary or 64 bits wide, or go into a Float32Array that rounds them itself. */
  #roundsFloats = false;

  constructor(
    private readonly run: ValueRun,
    private readonly floatBits: 32 | 64,
    private readonly isText: boolean,
  ) {}

  /** Reads from the start of the run. Values may be left over: compare `at` with the run's count. */
  read(layout: Layout): Record<string, XValue> | Misfit {
    const members: Record<string, XValue> = {};
    const starts: number[] = [];
    this.at = 0;
    this.#hasStrings = this.run.strings.size > 0;
    for (const field of layout.fields) {
      const start = this.at;
      starts.push(start);
      this.#roundsFloats = this.isText && this.floatBits === 32 && !isFloatList(field);
      const misfit = this.#passField(field, starts);
      if (misfit) return Object.assign(misfit, { field: field.key });
      members[field.key] = this.#valueOf(field, start);
    }
    return members;
  }

  #passField({ type, factor, sizedBy }: Field, starts: number[]): Misfit | undefined {
    let count = factor;
    for (let i = 0; i < sizedBy.length; i++) count *= this.run.numbers[starts[sizedBy[i]]];
    const needed = count * minSizeOf(type);
    if (!(needed <= this.run.count - this.at && count >= 0)) return this.#tooFew(needed);
    if (needed === 0) return undefined;
    if (typeof type === 'string') return this.#passScalars(type, count);
    if (type.isFixed && type.scalars.size === 1) return this.#passScalars([...type.scalars][0], needed);
    const end = type.row && !this.#hasStrings ? endOfRows(this.run, this.at, count, type.row, this.#roundsFloats) : -1;
    if (end >= 0) {
      this.at = end;
      return undefined;
    }
    const innerStarts: number[] = [];
    for (let element = 0; element < count; element++) {
      for (let i = 0; i < type.fields.length; i++) {
        innerStarts[i] = this.at;
        const misfit = this.#passField(type.fields[i], innerStarts);
        if (misfit) return misfit;
      }
    }
    return undefined;
  }

  #passScalars(type: Scalar, count: number): Misfit | undefined {
    const { numbers } = this.run;
    const start = this.at;
    const end = start + count;
    this.at = end;
    if (this.#hasStrings || type === 'string') {
      const misfit = this.#checkStrings(type === 'string', start);
      if (misfit || type === 'string') return misfit;
    }
    if (type === 'float') {
      if (this.#roundsFloats) for (let at = start; at < end; at++) numbers[at] = Math.fround(numbers[at]);
      return undefined;
    }
    for (let at = start; at < end; at++) {
      const value = numbers[at];
      if ((value & SMALL_INTEGER) === value) continue;
      if (value >>> 0 !== value && (value | 0) !== value)
        return new Misfit(`has ${value} where a whole number belongs`);
      numbers[at] = type === 'signed' ? value | 0 : value >>> 0;
    }
    return undefined;
  }

  #checkStrings(areWanted: boolean, start: number): Misfit | undefined {
    const { numbers, strings } = this.run;
    for (let at = start; at < this.at; at++) {
      if ((Number.isNaN(numbers[at]) && strings.has(at)) === areWanted) continue;
      return new Misfit(areWanted ? 'has a number where a string belongs' : 'has a string where a number belongs');
    }
    return undefined;
  }

  #tooFew(needed: number): Misfit {
    return new Misfit(`needs at least ${plural(needed, 'value')}, but has ${this.run.count - this.at}`);
  }

  #valueOf(field: Field, start: number): XValue {
    const { type, isArray } = field;
    const { numbers, strings } = this.run;
    if (typeof type === 'string' && !isArray)
      return type === 'string' ? (strings.get(start) as string) : numbers[start];
    const values = numbers.subarray(start, this.at);
    const scalars = scalarsOf(type);
    if (scalars.has('string')) return Array.from(values, (value, i) => strings.get(start + i) ?? value);
    if (scalars.size === 1 && scalars.has('unsigned')) return toUnsigned(values);
    return this.floatBits === 32 && isFloatList(field) ? new Float32Array(values) : values.slice();
  }
}

/** The constructor converts floats to integers several times more slowly. */
function toUnsigned(values: Float64Array): Uint32Array {
  const unsigned = new Uint32Array(values.length);
  for (let at = 0; at < values.length; at++) unsigned[at] = values[at];
  return unsigned;
}
