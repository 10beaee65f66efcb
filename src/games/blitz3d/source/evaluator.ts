// The trace's variables and expressions.

import { getOrCreate } from '../../../core/collections.js';
import type { Range } from './findings.js';
import { Memory } from './memory.js';
import { LONGEST_STRING, operate } from './operators.js';
import type { Outline, Routine } from './outline.js';
import { Records } from './records.js';
import type { Call, Element, Expression, Field, Statement } from './syntax.js';
import {
  type BlitzRecord,
  choiceOf,
  combine,
  converted,
  guess,
  isA,
  isHandle,
  isScalar,
  optionsOf,
  type Slot,
  settled,
  type Table,
  type Value,
} from './values.js';

/** One call of a function. */
export interface Frame {
  routine: Routine;
  caller?: Frame;
  locals: Table;
  statement?: Statement;
  /** The strings and the names of constants in the Cases that are open: in this function, and with its callers'. */
  labels: string[];
  allLabels: string[];
  results: Value[];
  /** What it was asked to play, if it is a helper that plays a range of frames. */
  ranges?: Range[];
}

export interface Host {
  spend(steps: number): void;
  call(call: Call, frame: Frame): Value;
  onLongString(frame: Frame): void;
}

/** The element that is written at an unknown index. */
const ANY_INDEX = '?';
const MOST_ELEMENTS = 256;
const DEEPEST = 500;

const indexOf = (value: Value): string => {
  const options = optionsOf(value);
  return options.length === 1 && isScalar(options[0].value) ? String(converted(options[0].value, '%')) : ANY_INDEX;
};

export class Evaluator {
  readonly memory: Memory;
  readonly records: Records;
  readonly #outline: Outline;
  readonly #host: Host;
  readonly #globals: Table;
  readonly #arrays = new Map<string, Table>();
  readonly #constants = new Map<string, Value>();
  #depth = 0;

  constructor(outline: Outline, host: Host) {
    this.#outline = outline;
    this.#host = host;
    this.memory = new Memory(host.spend);
    this.records = new Records(this.memory, outline, host.spend);
    this.#globals = this.memory.table();
  }

  evaluate(expression: Expression, frame: Frame): Value {
    if (expression.is === 'literal') return expression.value;
    if (this.#depth > DEEPEST) return undefined;
    this.#host.spend(1);
    this.#depth++;
    const value = this.#evaluate(expression, frame);
    this.#depth--;
    return value;
  }

  /** Makes a string unknown that is too long to be a name. */
  bounded(value: Value, frame: Frame): Value {
    if (typeof value !== 'string' || value.length <= LONGEST_STRING) return value;
    this.#host.onLongString(frame);
    return undefined;
  }

  assign(target: Expression, given: Value, frame: Frame): void {
    const value = converted(given, this.#outline.tagOf(target, frame.routine));
    if (target.is === 'name') this.memory.write(this.#slotOf(target.name, frame), value);
    else if (target.is === 'field' || (target.is === 'element' && target.of.is === 'field')) {
      const { owner, field } = this.#fieldOf(target, frame);
      for (const { value: record } of optionsOf(owner))
        if (isA(record, 'record')) this.records.write(record, field, value, frame);
    } else if (target.is === 'call' || target.is === 'element') {
      const { table, indices } = this.#arrayOf(target, frame);
      const keys = indices.map(indexOf);
      this.memory.write(this.memory.slotIn(table, keys.includes(ANY_INDEX) ? ANY_INDEX : keys.join()), value);
    }
  }

  #evaluate(expression: Exclude<Expression, { is: 'literal' }>, frame: Frame): Value {
    switch (expression.is) {
      case 'name':
        return this.#variable(expression.name, frame);
      case 'record':
        return this.records.create(expression.type, expression.isNew);
      case 'operation': {
        const args = expression.args.map((arg) => this.evaluate(arg, frame));
        return combine(args, (singles) => {
          this.#host.spend(1);
          return this.bounded(operate(expression.operator, singles), frame);
        });
      }
      case 'call':
        return this.#outline.arrays.has(expression.name)
          ? this.#element(expression, frame)
          : this.#host.call(expression, frame);
      default: {
        if (expression.is === 'element' && expression.of.is !== 'field') return this.#element(expression, frame);
        const { owner, field } = this.#fieldOf(expression, frame);
        return combine([owner], ([record]) =>
          isA(record, 'record') ? this.records.read(record, field, frame.allLabels) : undefined,
        );
      }
    }
  }

  /** A local starts as 0 or "". A global that the trace has not seen assigned is unknown. */
  #slotOf(name: string, { routine, locals }: Frame): Slot {
    const tag = routine.tags.get(name);
    return tag === undefined
      ? this.memory.slotIn(this.#globals, name)
      : this.memory.slotIn(locals, name, tag === '$' ? '' : 0n);
  }

  #variable(name: string, frame: Frame): Value {
    if (frame.routine.untraced.has(name)) return undefined;
    const isLocal = frame.routine.tags.has(name);
    const constant = isLocal ? undefined : this.#outline.constants.get(name);
    if (constant?.value) {
      if (!this.#constants.has(name)) {
        this.#constants.set(name, undefined);
        const value = this.evaluate(constant.value, { ...frame, routine: this.#outline.main });
        this.#constants.set(name, converted(value, constant.tag));
      }
      return this.#constants.get(name);
    }
    const value = this.memory.read(this.#slotOf(name, frame));
    return isLocal || this.#outline.fixedGlobals.has(name) ? value : guess(value);
  }

  /** An unknown record becomes one that stands for any, so that what is put in its fields can be read again. */
  #fieldOf(expression: Field | Element, frame: Frame): { owner: Value; field: string } {
    const { of, name } = (expression.is === 'field' ? expression : expression.of) as Field;
    const field = expression.is === 'field' ? name : `${name}[${indexOf(this.evaluate(expression.index, frame))}]`;
    const owner = settled(this.evaluate(of, frame));
    if (isA(owner, 'record') || (isA(owner, 'choice') && isHandle(owner.options[0].value))) return { owner, field };
    const record: BlitzRecord = this.records.create(this.#outline.tagOf(of, frame.routine), false);
    if (isA(owner, 'slot')) {
      record.fields.born = owner.born;
      owner.value = record;
    } else if (of.is === 'name') this.assign(of, record, frame);
    return { owner: record, field };
  }

  #arrayOf(expression: Call | Element, frame: Frame): { table: Table; indices: Value[] } {
    const emptyTable = (born: number): Table => ({ is: 'table', slots: new Map(), born });
    if (expression.is === 'call') {
      const table = getOrCreate(this.#arrays, expression.name, () => emptyTable(0));
      return { table, indices: expression.args.map((arg) => this.evaluate(arg, frame)) };
    }
    const indices = [this.evaluate(expression.index, frame)];
    if (expression.of.is !== 'name') return { table: emptyTable(0), indices };
    const slot = this.#slotOf(expression.of.name, frame);
    if (!isA(slot.value, 'table')) slot.value = emptyTable(slot.born);
    return { table: slot.value, indices };
  }

  /** An unknown index gives any element, and two arrays that are read at one such index stay in step. */
  #element(expression: Call | Element, frame: Frame): Value {
    const { table, indices } = this.#arrayOf(expression, frame);
    const keys = indices.map(indexOf);
    if (!keys.includes(ANY_INDEX)) {
      const slot = table.slots.get(keys.join()) ?? table.slots.get(ANY_INDEX);
      return slot && guess(this.memory.read(slot));
    }
    const latest = table.slots.get(ANY_INDEX);
    if (latest || table.slots.size > MOST_ELEMENTS) return latest && guess(this.memory.read(latest));
    this.#host.spend(table.slots.size);
    const [on] = indices;
    const options = [...table.slots].flatMap(([key, slot]) => {
      const when = typeof on === 'object' && /^\d+$/.test(key) ? [{ on, arms: [BigInt(key)] }] : [];
      return optionsOf(slot.value).map(({ value }) => ({ value, when }));
    });
    return choiceOf(options, true);
  }
}
