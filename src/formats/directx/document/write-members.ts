// An object's values with the strict separators: "," between elements, and ";" after each member.
import { RelicmeshError } from '../../../core/diagnostics.js';
import { X } from '../codes.js';
import type { Emitter } from './emitters.js';
import { type Field, type Layout, minSizeOf, type Scalar } from './layout.js';
import { describeObject } from './read-values.js';
import type { XMember, XObject, XTemplate, XValue } from './types.js';

type Values = ArrayLike<number | string>;

const asList = (value: XValue | undefined): Values =>
  typeof value === 'object' ? value : value === undefined ? [] : [value];

/** Walks one member's flat values. Without an emitter it only measures. */
class Walk {
  at = 0;
  /** The values in one type of array, which keeps the loops fast. A string's place means nothing. */
  readonly #numbers: Float64Array;
  readonly #hasStrings: boolean;
  /** The first value of each field of the elements that are being walked, outermost first. */
  readonly #firsts: number[] = [];

  constructor(
    private readonly values: Values,
    private readonly fail: (problem: string) => never,
    private readonly emitter?: Emitter,
  ) {
    this.#numbers = values instanceof Float64Array ? values : new Float64Array(values as ArrayLike<number>);
    this.#hasStrings = Array.isArray(values) && values.some((value) => typeof value === 'string');
  }

  /** `base` is the first free place in `#firsts`. `lineDepth` puts each element on a line of its own. */
  field(type: Scalar | Layout, count: number, base: number, lineDepth?: number): void {
    const { emitter } = this;
    const needed = count * minSizeOf(type);
    if (!(needed <= this.#numbers.length - this.at)) this.fail('has too few values');
    if (needed <= 0) return;
    for (let element = 0; element < count; element++) {
      if (element > 0) emitter?.separator(',');
      if (element > 0 && lineDepth !== undefined) emitter?.line(lineDepth);
      if (typeof type === 'string') this.#scalar(type);
      else this.element(type, base);
    }
    emitter?.separator(';');
  }

  element({ fields }: Layout, base: number): void {
    for (let i = 0; i < fields.length; i++) {
      const field = fields[i];
      this.#firsts[base + i] = this.#numbers[this.at];
      this.field(field.type, countOf(field, this.#firsts, base), base + i + 1);
    }
  }

  #scalar(type: Scalar): void {
    const at = this.at++;
    const value = this.#numbers[at];
    const isString = this.#hasStrings && typeof this.values[at] === 'string';
    if (isString !== (type === 'string')) this.fail(`has a ${typeof this.values[at]} where it must not`);
    if (isString) this.emitter?.string(this.values[at] as string);
    else if (type === 'float') this.emitter?.float(value);
    else if (value >>> 0 === value || (value | 0) === value) this.emitter?.integer(value);
    else this.fail(`has ${value} where a whole number belongs`);
  }
}

/** `firsts` has the first value of each field, from `base` on. */
function countOf({ factor, sizedBy }: Field, firsts: number[], base = 0): number {
  let count = factor;
  for (let i = 0; i < sizedBy.length; i++) count *= firsts[base + sizedBy[i]];
  return count;
}

function countElements(type: Scalar | Layout, values: Values, fail: (problem: string) => never): number {
  if (typeof type === 'string' || type.isFixed) return values.length / minSizeOf(type);
  const walk = new Walk(values, fail);
  const { length } = values;
  let count = 0;
  for (; walk.at < length; count++) walk.element(type, 0);
  return count;
}

export function writeMembers(object: XObject, { fields }: Layout, emitter: Emitter, depth: number): void {
  const failIn =
    (field: Field) =>
    (problem: string): never => {
      throw new RelicmeshError(X.BAD_DOCUMENT, `${describeObject(object)} ${problem}.`, { field: field.key });
    };
  const lists = fields.map(({ key }) => asList(object.members[key]));
  // Sizes follow their arrays, so that an edit takes effect.
  fields.forEach((field, i) => {
    const isMeasurable = field.sizedBy.length === 1 && field.factor * minSizeOf(field.type) > 0;
    if (isMeasurable) lists[field.sizedBy[0]] = [countElements(field.type, lists[i], failIn(field)) / field.factor];
  });
  const firsts = lists.map((values) => values[0] as number);
  fields.forEach((field, i) => {
    const walk = new Walk(lists[i], failIn(field), emitter);
    if (lists[i].length > 0) emitter.line(depth);
    walk.field(field.type, countOf(field, firsts), 0, depth);
    if (walk.at < lists[i].length) failIn(field)('has too many values');
  });
}

function writeMember({ type, name, dimensions }: XMember, emitter: Emitter): void {
  emitter.line(1);
  if (dimensions.length > 0) emitter.keyword('array');
  emitter.keyword(type);
  if (name !== '') emitter.name(name);
  for (const size of dimensions) {
    emitter.symbol('[');
    if (typeof size === 'number') emitter.size(size);
    else emitter.name(size);
    emitter.symbol(']');
  }
  emitter.terminator(';');
}

function writeRestriction(restriction: XTemplate['restriction'], emitter: Emitter): void {
  if (restriction === 'closed') return;
  emitter.line(1);
  emitter.symbol('[');
  if (restriction === 'open') emitter.symbol('...');
  else {
    restriction.forEach(({ name, guid }, i) => {
      if (i > 0) emitter.terminator(',');
      emitter.name(name);
      if (guid) emitter.guid(guid);
    });
  }
  emitter.symbol(']');
}

export function writeTemplate({ name, guid, members, restriction }: XTemplate, emitter: Emitter): void {
  emitter.line(0);
  emitter.keyword('template');
  emitter.name(name);
  emitter.symbol('{');
  if (guid) {
    emitter.line(1);
    emitter.guid(guid);
  }
  for (const member of members) writeMember(member, emitter);
  writeRestriction(restriction, emitter);
  emitter.line(0);
  emitter.symbol('}');
}
