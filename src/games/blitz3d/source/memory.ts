// The trace takes every arm that it cannot rule out. Each starts from the same state, and their results are joined.

import { getOrCreate } from '../../../core/collections.js';
import { choiceOf, isOpen, optionsOf, type Slot, settled, type Table, type Value } from './values.js';

export interface Path {
  /** The Case's label, or the arm's number. */
  arm: Value;
  run(): void;
}

/** A value that more arms lead to is taken to hold in any. */
const MOST_ARMS = 32;

export class Memory {
  #clock = 0;
  /** The clock when the innermost arm began. What was made since then needs no undoing. */
  armStart = 0;
  #undo = new Map<Slot, Value>();
  #assumed: Slot[] = [];
  readonly #spend: (steps: number) => void;

  constructor(spend: (steps: number) => void) {
    this.#spend = spend;
  }

  now(): number {
    return ++this.#clock;
  }

  table(): Table {
    return { is: 'table', slots: new Map(), born: this.now() };
  }

  slotIn({ slots, born }: Table, key: string, value?: Value): Slot {
    return getOrCreate(slots, key, () => ({ is: 'slot', value, born }));
  }

  /** An empty slot gets an unknown of its own, so that all who copy it share what is later learnt of it. */
  read(slot: Slot): Value {
    slot.value ??= { is: 'slot', value: undefined, born: slot.born };
    return settled(slot.value);
  }

  write(slot: Slot, value: Value): void {
    if (slot.born < this.armStart && !this.#undo.has(slot)) this.#undo.set(slot, slot.value);
    slot.value = value;
  }

  /** Settles an unknown until the end of the present arm. */
  assume(unknown: Slot, value: Value): void {
    unknown.value = value;
    this.#assumed.push(unknown);
  }

  /** Runs what the program may or may not run. */
  perhaps(run: () => void): void {
    this.branch({}, [
      { arm: 0, run },
      { arm: 1, run: () => {} },
    ]);
  }

  /** Runs paths of which the program takes one. `on` is what decides between them. */
  branch(on: object, paths: Path[]): void {
    const outer = { start: this.armStart, undo: this.#undo, assumed: this.#assumed };
    const written = new Map<Slot, Map<Path, Value>>();
    for (const path of paths) {
      this.armStart = this.now();
      this.#undo = new Map();
      this.#assumed = [];
      path.run();
      for (const [slot, before] of this.#undo) {
        getOrCreate(written, slot, () => new Map()).set(path, settled(slot.value));
        slot.value = before;
      }
      for (const unknown of this.#assumed) unknown.value = undefined;
    }
    this.armStart = outer.start;
    this.#undo = outer.undo;
    this.#assumed = outer.assumed;
    this.#spend(paths.length + written.size * (4 + (paths.length >> 2)));
    for (const [slot, values] of written) {
      const arms = new Map<Value, Value[]>();
      for (const path of paths)
        getOrCreate(arms, values.has(path) ? values.get(path) : slot.value, () => []).push(path.arm);
      this.write(slot, join(on, arms));
    }
  }
}

function join(on: object, armsByValue: Map<Value, Value[]>): Value {
  const values = [...armsByValue.keys()];
  if (values.length === 1) return values[0];
  const options = [...armsByValue].flatMap(([value, arms]) =>
    optionsOf(value).map((option) => ({
      value: option.value,
      when: arms.length > MOST_ARMS ? option.when : [...option.when, { on, arms }],
    })),
  );
  return choiceOf(options, values.some(isOpen));
}
