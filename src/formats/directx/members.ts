// Cuts a run of values into the members of a template.
import { plural } from '../../core/diagnostics.js';
import { type Field, type Layout, minSizeOf, type Scalar, scalarsOf } from './layout.js';
import type { ValueRun } from './scanner.js';
import type { XValue } from './types.js';

/** Why a run does not fit a template. Callers try other readings before it becomes an error. */
export class Misfit {
  field = '';
  constructor(readonly problem: string) {}
}

/** Checks values against their types, and brings each to its type's range or precision, in place. */
export class MemberReader {
  /** The position in the run. */
  at = 0;

  constructor(
    private readonly run: ValueRun,
    private readonly floatBits: 32 | 64,
  ) {}

  /** Reads from the start of the run. Values may be left over: compare `at` with the run's count. */
  read(layout: Layout): Record<string, XValue> | Misfit {
    const members: Record<string, XValue> = {};
    const starts: number[] = [];
    this.at = 0;
    for (const field of layout.fields) {
      const start = this.at;
      starts.push(start);
      const misfit = this.#passField(field, starts);
      if (misfit) return Object.assign(misfit, { field: field.key });
      members[field.key] = this.#valueOf(field, start);
    }
    return members;
  }

  #passField({ type, factor, sizedBy }: Field, starts: number[]): Misfit | undefined {
    let count = factor;
    for (let i = 0; i < sizedBy.length; i++) count *= this.run.numbers[starts[sizedBy[i]]];
    const [needed, left] = [count * minSizeOf(type), this.run.count - this.at];
    if (!(needed <= left && count >= 0))
      return new Misfit(`needs at least ${plural(needed, 'value')}, but has ${left}`);
    if (needed === 0) return undefined;
    if (typeof type === 'string') return this.#passScalars(type, count);
    if (type.isFixed && type.scalars.size === 1) return this.#passScalars([...type.scalars][0], needed);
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
    const { numbers, strings } = this.run;
    const start = this.at;
    const end = start + count;
    this.at = end;
    for (let at = start; at < end && (type === 'string' || strings.size > 0); at++) {
      if (strings.has(at) === (type === 'string')) continue;
      return new Misfit(
        type === 'string' ? 'has a number where a string belongs' : 'has a string where a number belongs',
      );
    }
    if (type === 'float') {
      if (this.floatBits === 32) for (let at = start; at < end; at++) numbers[at] = Math.fround(numbers[at]);
    } else if (type !== 'string') {
      for (let at = start; at < end; at++) {
        const value = numbers[at];
        if (value >>> 0 !== value && (value | 0) !== value)
          return new Misfit(`has ${value} where a whole number belongs`);
        numbers[at] = type === 'signed' ? value | 0 : value >>> 0;
      }
    }
    return undefined;
  }

  #valueOf({ type, isArray }: Field, start: number): XValue {
    const { numbers, strings } = this.run;
    if (typeof type === 'string' && !isArray) return strings.get(start) ?? numbers[start];
    const values = numbers.subarray(start, this.at);
    const scalars = scalarsOf(type);
    if (scalars.has('string')) return Array.from(values, (value, i) => strings.get(start + i) ?? value);
    if (scalars.size === 1 && scalars.has('unsigned')) return new Uint32Array(values);
    return scalars.size === 1 && scalars.has('float') && this.floatBits === 32
      ? new Float32Array(values)
      : values.slice();
  }
}
