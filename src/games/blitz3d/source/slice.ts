// Cuts a program down to the statements on which its models depend. Most of a game has nothing to do with them.

import { getOrCreate } from '../../../core/collections.js';
import { Commands, FREEING } from './commands.js';
import { isFunction } from './operators.js';
import type { Outline, Routine } from './outline.js';
import type { RangeParameters } from './range-helpers.js';
import type { Steps } from './statements.js';
import { assignmentsOf, type Call, type Expression, eachExpression, mapBlocks, type Statement } from './syntax.js';

interface Site {
  statement: Statement;
  routine: Routine;
  /** The block that it is in. */
  parent?: Site;
}

/** The arguments that matter, of the commands that a game calls all the time. */
const NEEDED_ARGUMENTS = new Map([
  ['rotateentity', 1],
  ['setanimtime', 1],
]);
const ALWAYS_KEPT = new Set(['label', 'gosub', 'restore', 'read']);

class Slicer {
  readonly #outline: Outline;
  readonly #helpers: Map<Routine, RangeParameters>;
  readonly #steps: Steps;
  readonly #kept = new Set<Statement>();
  /** What has been found to matter: variables, fields, results, and the effects and ends of routines. */
  readonly #needed = new Set<string>();
  /** What is to be done once one of those matters. */
  readonly #waiting = new Map<string, (() => void)[]>();
  readonly #assignedLocals: [Routine, string][] = [];

  constructor(outline: Outline, helpers: Map<Routine, RangeParameters>, steps: Steps) {
    this.#steps = steps;
    this.#outline = outline;
    this.#helpers = helpers;
  }

  slice(): void {
    const routines = [this.#outline.main, ...this.#outline.functions.values()];
    for (const routine of routines) this.#index(routine.body, routine);
    // The set grows as it is walked.
    for (const key of this.#needed) for (const work of this.#waiting.get(key) ?? []) work();
    for (const [routine, name] of this.#assignedLocals)
      if (!this.#needed.has(`${routine.name}:${name}`)) routine.untraced.add(name);
    for (const routine of routines) routine.body = this.#cut(routine.body);
  }

  #cut(body: Statement[]): Statement[] {
    return body
      .filter((statement) => this.#kept.has(statement))
      .map((statement) => mapBlocks(statement, (block) => this.#cut(block)));
  }

  #when(key: string, work: () => void): void {
    this.#steps.spend(2);
    getOrCreate(this.#waiting, key, () => []).push(work);
  }

  /** Of a variable, field, array or function's result. */
  #keyOf(part: Expression, routine: Routine): string {
    if (part.is === 'name') return routine.tags.has(part.name) ? `${routine.name}:${part.name}` : part.name;
    if (part.is === 'element') return this.#keyOf(part.of, routine);
    return part.is === 'field' ? `\\${part.name}` : part.is === 'call' ? `${part.name}()` : '';
  }

  #index(body: Statement[], routine: Routine, parent?: Site): void {
    for (const statement of body) {
      if (statement.is === 'function') continue;
      const site = { statement, routine, parent };
      if (ALWAYS_KEPT.has(statement.is)) this.#keep(site, true);
      if (statement.is === 'return' || statement.is === 'exit')
        this.#when(`${routine.name} ends`, () => this.#keep(site));
      if (statement.is === 'return' && statement.value)
        this.#when(`${routine.name}()`, () => this.#keepFor(site, false, statement.value));
      for (const { target, value } of assignmentsOf(statement)) {
        const isLocal = target.is === 'name' && routine.tags.has(target.name);
        if (isLocal) this.#assignedLocals.push([routine, target.name]);
        const bounds = statement.is === 'for' ? [statement.from, statement.to, statement.step] : [];
        this.#when(this.#keyOf(target, routine), () => this.#keepFor(site, !isLocal, target, value, ...bounds));
      }
      eachExpression(statement, (part) => part.is === 'call' && this.#indexCall(part, site));
      if ('arms' in statement) for (const arm of statement.arms) this.#index(arm.body, routine, site);
      else if ('body' in statement) this.#index(statement.body, routine, site);
    }
  }

  #indexCall({ name, args }: Call, site: Site): void {
    const called = this.#outline.functions.get(name);
    if (called) {
      this.#when(`${name} acts`, () => {
        this.#keep(site, true);
        const range = this.#helpers.get(called);
        for (const at of range ? [range.first, range.first + 1, range.speed ?? -1] : [])
          if (args[at]) this.#needIfCertain(args[at], site.routine, true);
      });
      for (const [at, parameter] of called.parameters.slice(0, args.length).entries()) {
        const key = `${name}:${parameter.name}`;
        const need = (): void => {
          if (this.#needed.has(key) && this.#needed.has(`${name} acts`)) this.#need(args[at], site.routine);
        };
        this.#when(key, need);
        this.#when(`${name} acts`, need);
      }
    } else if (Commands.RECORDED.has(name)) {
      this.#keepFor(site, true, ...args.slice(0, NEEDED_ARGUMENTS.get(name)));
      if (name === 'rotateentity' && args[1]) this.#needIfCertain(args[1], site.routine, true);
    } else if (FREEING.has(name) && args[0]?.is === 'name')
      this.#when(this.#keyOf(args[0], site.routine), () => this.#keep(site));
  }

  #keepFor(site: Site, acts: boolean, ...inputs: (Expression | undefined)[]): void {
    this.#keep(site, acts);
    for (const input of inputs) if (input) this.#need(input, site.routine);
  }

  /** A statement `acts` if it changes more than a local variable, so that its function must be called. */
  #keep(site: Site, acts = false): void {
    const { routine } = site;
    if (acts) this.#needed.add(`${routine.name} acts`);
    this.#needed.add(`${routine.name} ends`);
    for (let at: Site | undefined = site; at && !this.#kept.has(at.statement); at = at.parent) {
      const { statement } = at;
      this.#kept.add(statement);
      const tests =
        'arms' in statement ? statement.arms.flatMap((arm) => arm.tests) : 'test' in statement ? [statement.test] : [];
      if (statement.is === 'select') tests.push(statement.subject);
      for (const test of tests) this.#needIfCertain(test, routine, false);
    }
  }

  #need(part: Expression, routine: Routine): void {
    this.#steps.spend(1);
    this.#needed.add(this.#keyOf(part, routine));
    if ('args' in part) for (const arg of part.args) this.#need(arg, routine);
    else if ('of' in part) this.#need(part.of, routine);
    if (part.is === 'element') this.#need(part.index, routine);
  }

  /** For a value that is of use only if it is certain, which nothing that changes during the game is. */
  #needIfCertain(part: Expression, routine: Routine, withFloats: boolean): void {
    const outline = this.#outline;
    if (part.is === 'name') {
      const isSteady = routine.tags.has(part.name) || outline.fixedGlobals.has(part.name);
      if (isSteady && (withFloats || outline.tagOf(part, routine) !== '#')) this.#need(part, routine);
    } else if (part.is === 'field' && outline.isKind(part, routine)) this.#need(part, routine);
    else if (part.is === 'call' && part.name === 'entitypitch') this.#need(part, routine);
    else if (part.is === 'operation' || (part.is === 'call' && isFunction(part.name)))
      for (const arg of part.args) this.#needIfCertain(arg, routine, withFloats);
  }
}

/** Replaces the body of each routine, and fills in its `untraced`. */
export function sliceProgram(outline: Outline, helpers: Map<Routine, RangeParameters>, steps: Steps): void {
  new Slicer(outline, helpers, steps).slice();
}
