// The trace's way through blocks. It follows what is certain, and takes every other arm and loop once.

import { getOrCreate } from '../../../core/collections.js';
import type { Evaluator, Frame } from './evaluator.js';
import type { Path } from './memory.js';
import { operate } from './operators.js';
import type { Outline } from './outline.js';
import { type Arm, assignmentsOf, type Expression, eachStatement, type Statement, type StatementOf } from './syntax.js';
import { guess, isA, isScalar, numberOf, optionsOf, type Value } from './values.js';

/** How a block ends for certain. */
type Flow = 'next' | 'exit' | 'return';
type Loop = StatementOf<'for' | 'each' | 'loop'>;

export interface Steps {
  readonly spent: number;
  spend(steps: number): void;
}

const MOST_ROUNDS = 256;
const MOST_STEPS_IN_ROUNDS = 20_000;
const MOST_LABELS = 12;
const DEEPEST = 200;

const truthOf = (value: Value): boolean | undefined => (isScalar(value) ? Boolean(Number(value)) : undefined);

export class Statements {
  /** The clock when the innermost While or Repeat began. */
  loopStart = 0;
  readonly #outline: Outline;
  readonly #values: Evaluator;
  readonly #steps: Steps;
  readonly #assigned = new Map<Loop, { names: Set<string>; reads: boolean }>();
  readonly #subroutines = new Set<string>();
  #dataAt = 0;
  #depth = 0;

  constructor(outline: Outline, values: Evaluator, steps: Steps) {
    this.#outline = outline;
    this.#values = values;
    this.#steps = steps;
  }

  restart(): void {
    this.#dataAt = 0;
  }

  run(body: readonly Statement[], frame: Frame): Flow {
    if (this.#depth > DEEPEST) return 'next';
    let flow: Flow = 'next';
    this.#depth++;
    for (const statement of body) {
      // A Goto may lead past a Return to the next label.
      if (flow !== 'next' && (statement.is !== 'label' || this.#subroutines.size > 0)) continue;
      frame.statement = statement;
      this.#steps.spend(1);
      flow = this.#statement(statement, frame);
    }
    this.#depth--;
    return flow;
  }

  #statement(statement: Statement, frame: Frame): Flow {
    const values = this.#values;
    switch (statement.is) {
      case 'assign':
      case 'declare':
        if (statement.is === 'declare' && statement.scope === 'const') break;
        for (const { target, value } of assignmentsOf(statement))
          values.assign(target, value && values.evaluate(value, frame), frame);
        break;
      case 'do':
        values.evaluate(statement.call, frame);
        break;
      case 'if':
        return this.#if(statement.arms, frame);
      case 'select':
        return this.#select(statement, frame);
      case 'for':
        return this.#for(statement, frame);
      case 'loop':
        return this.#while(statement, frame);
      case 'each':
        return this.#anyRound(statement, frame, values.records.create(statement.type, false));
      case 'return':
        frame.results.push(statement.value && values.evaluate(statement.value, frame));
        return 'return';
      case 'exit':
        return 'exit';
      case 'label':
        if (this.#subroutines.size === 0) this.#makeGuesses(frame.locals.slots.keys(), frame);
        break;
      case 'gosub':
        this.#gosub(statement.name, frame);
        break;
      case 'restore':
        this.#dataAt = this.#outline.dataLabels.get(statement.name) ?? 0;
        break;
      case 'read':
        for (const target of statement.items) {
          const item = this.#outline.data[this.#dataAt++];
          values.assign(target, item && values.evaluate(item, frame), frame);
        }
    }
    return 'next';
  }

  #gosub(name: string, frame: Frame): void {
    const { body } = frame.routine;
    this.#steps.spend(body.length >> 3);
    const start = body.findIndex((statement) => statement.is === 'label' && statement.name === name);
    if (start < 0 || this.#subroutines.has(name)) return;
    this.#subroutines.add(name);
    this.run(body.slice(start + 1), frame);
    this.#subroutines.delete(name);
  }

  /** Makes guesses of local variables that may have changed. */
  #makeGuesses(names: Iterable<string>, { locals, routine }: Frame): void {
    const { memory } = this.#values;
    for (const name of names) {
      this.#steps.spend(1);
      const slot = routine.tags.has(name) && memory.slotIn(locals, name);
      if (slot) memory.write(slot, guess(slot.value));
    }
  }

  /** Runs arms of which the program takes one. */
  #branch(on: object, arms: { arm: Value; run(): Flow }[]): Flow {
    const flows = new Set<Flow>();
    this.#values.memory.branch(
      on,
      arms.map(({ arm, run }): Path => ({ arm, run: () => void flows.add(run()) })),
    );
    return flows.size === 1 ? [...flows][0] : 'next';
  }

  /** Settles the unknowns that a test shows to equal something known. */
  #assume(test: Expression, frame: Frame): void {
    if (test.is !== 'operation') return;
    if (test.operator === 'and') for (const arg of test.args) this.#assume(arg, frame);
    if (test.operator !== '=' || test.args.some((arg) => 'args' in arg)) return;
    const [a, b] = test.args.map((arg) => this.#values.evaluate(arg, frame));
    if (isA(a, 'slot') && isScalar(b)) this.#values.memory.assume(a, b);
    else if (isA(b, 'slot') && isScalar(a)) this.#values.memory.assume(b, a);
  }

  /** The tests of `x = A Or x = B`, each of which is followed alone. */
  #alternatives(test: Expression): Expression[] {
    const isKind = (part: Expression): boolean =>
      part.is === 'operation' &&
      part.operator === '=' &&
      part.args.some((arg) => arg.is === 'name' && this.#outline.constants.has(arg.name));
    const parts = (part: Expression): Expression[] =>
      part.is === 'operation' && part.operator === 'or' ? part.args.flatMap(parts) : [part];
    const all = parts(test);
    return all.length <= MOST_LABELS && all.every(isKind) ? all : [test];
  }

  #if(arms: Arm[], frame: Frame): Flow {
    const open: { test?: Expression; body: Statement[] }[] = [];
    let last: Statement[] = [];
    for (const { tests, body } of arms) {
      const truth = tests.length === 0 || truthOf(this.#values.evaluate(tests[0], frame));
      if (truth === undefined) open.push(...this.#alternatives(tests[0]).map((test) => ({ test, body })));
      if (!truth) continue;
      last = body;
      break;
    }
    if (open.length === 0) return this.run(last, frame);
    const paths = [...open, { body: last }].map(({ test, body }: (typeof open)[number], arm) => ({
      arm,
      run: (): Flow => {
        if (test) this.#assume(test, frame);
        return this.run(body, frame);
      },
    }));
    return this.#branch({}, paths);
  }

  #case(test: Expression | undefined, value: Value, body: Statement[], frame: Frame): Flow {
    const { labels, allLabels } = frame;
    const text = typeof value === 'string' ? value.toLowerCase() : undefined;
    const label = text ?? (test?.is === 'name' ? `=${test.name}` : undefined);
    if (label) {
      const partners = this.#outline.partners.get(label) ?? new Set();
      frame.labels = [...labels, label];
      frame.allLabels = [...allLabels, label, ...(partners.size === 1 ? partners : [])];
    }
    const flow = this.run(body, frame);
    Object.assign(frame, { labels, allLabels });
    return flow;
  }

  #select({ subject, arms }: StatementOf<'select'>, frame: Frame): Flow {
    const values = this.#values;
    const selected = values.evaluate(subject, frame);
    const paths: { arm: Value; run(): Flow }[] = [];
    let otherwise = (): Flow => this.run(arms.find(({ tests }) => tests.length === 0)?.body ?? [], frame);
    search: for (const { tests, body } of arms) {
      for (const [at, test] of tests.entries()) {
        const value = values.evaluate(test, frame);
        const isMatch = isScalar(selected) && isScalar(value) ? truthOf(operate('=', [selected, value])) : undefined;
        const run = (): Flow => {
          if (isA(selected, 'slot') && isScalar(value)) values.memory.assume(selected, value);
          else if (selected === 1n) this.#assume(test, frame);
          return this.#case(test, value, body, frame);
        };
        if (isMatch) {
          otherwise = run;
          break search;
        }
        const isWorthItsOwn = at === 0 || (at < MOST_LABELS && (isA(selected, 'slot') || isScalar(selected)));
        if (isMatch === undefined && isWorthItsOwn)
          paths.push({ arm: isScalar(value) ? value : `#${paths.length}`, run });
      }
    }
    if (paths.length === 0) return otherwise();
    return this.#branch(isA(selected, 'slot') ? selected : {}, [...paths, { arm: undefined, run: otherwise }]);
  }

  #contentsOf(loop: Loop): { names: Set<string>; reads: boolean } {
    return getOrCreate(this.#assigned, loop, () => {
      const found = { names: new Set<string>(), reads: false };
      eachStatement(loop.body, (statement) => {
        found.reads ||= statement.is === 'read';
        for (const { target } of assignmentsOf(statement)) if (target.is === 'name') found.names.add(target.name);
      });
      return found;
    });
  }

  /** Runs a loop's body once for all its rounds. */
  #anyRound(loop: Loop, frame: Frame, counter?: Value): Flow {
    this.#values.memory.perhaps(() => {
      this.#makeGuesses(this.#contentsOf(loop).names, frame);
      if ('target' in loop) this.#values.assign(loop.target, counter, frame);
      this.run(loop.body, frame);
    });
    return 'next';
  }

  /** Runs rounds while `goesOn` is certain and they are cheap, and then one for all the rest. */
  #rounds(loop: Loop, frame: Frame, goesOn: (round: number) => boolean | undefined): Flow {
    const limit = this.#steps.spent + MOST_STEPS_IN_ROUNDS;
    for (let round = 0; round < MOST_ROUNDS && this.#steps.spent < limit; round++) {
      this.#steps.spend(1);
      const isDue = goesOn(round);
      if (isDue === undefined) break;
      const flow = isDue ? this.run(loop.body, frame) : 'exit';
      if (flow !== 'next') return flow === 'exit' ? 'next' : flow;
    }
    return this.#anyRound(loop, frame);
  }

  #for(loop: StatementOf<'for'>, frame: Frame): Flow {
    const bounds = [loop.from, loop.to, loop.step].map((bound) => optionsOf(this.#values.evaluate(bound, frame)));
    const [from, to, step] = bounds.map(
      (options) => (options.length === 1 ? numberOf(options[0].value) : undefined) ?? Number.NaN,
    );
    const count = Math.floor((to - from) / step) + 1;
    const isGuess = this.#isGuess(loop.to, frame);
    const { names, reads } = this.#contentsOf(loop);
    const areRoundsAlike =
      loop.target.is === 'name' && frame.routine.untraced.has(loop.target.name) && names.size === 0 && !reads;
    if (areRoundsAlike || !(count <= MOST_ROUNDS) || (isGuess && count <= 1)) return this.#anyRound(loop, frame);
    return this.#rounds(loop, frame, (round) => {
      this.#values.assign(loop.target, from + round * step, frame);
      return round < count;
    });
  }

  #isGuess(bound: Expression, frame: Frame): boolean {
    return bound.is !== 'literal' && bound.is !== 'call' && !isScalar(this.#values.evaluate(bound, frame));
  }

  #while(loop: StatementOf<'loop'>, frame: Frame): Flow {
    const outer = this.loopStart;
    this.loopStart = this.#values.memory.now();
    // Data is read to its end, but the loop that runs the game has none.
    const { reads } = this.#contentsOf(loop);
    const flow = this.#rounds(loop, frame, (round) => {
      if (reads && this.#dataAt >= this.#outline.data.length) return false;
      if (!reads && (loop.test.is === 'literal' || !loop.testsFirst)) return undefined;
      return (round === 0 && !loop.testsFirst) || truthOf(this.#values.evaluate(loop.test, frame));
    });
    this.loopStart = outer;
    return flow;
  }
}
