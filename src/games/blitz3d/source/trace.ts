// Follows a program from its first statement into the functions that it calls, with the arguments that they get.

import { getOrCreate } from '../../../core/collections.js';
import { Commands, FREEING, rangeOf, type Situation } from './commands.js';
import { Evaluator, type Frame, type Host } from './evaluator.js';
import type { Findings, Range } from './findings.js';
import { callFunction, isFunction } from './operators.js';
import type { Outline, Routine } from './outline.js';
import { findRangeHelpers, type RangeParameters } from './range-helpers.js';
import { sliceProgram } from './slice.js';
import { Statements, type Steps } from './statements.js';
import { type Call, eachExpression, type Place, type Scalar, type Statement } from './syntax.js';
import {
  choiceOf,
  combine,
  converted,
  isA,
  isHandle,
  isOpen,
  isScalar,
  optionsOf,
  type Single,
  type Value,
} from './values.js';

export interface TraceContext {
  findings: Findings;
  /** Its `spend` throws to end the trace. */
  steps: Steps;
  /** The program's folder. */
  folder: string;
  find(path: string): string | undefined;
  onLongString(place: Place): void;
}

/** The second pass knows what the first learnt later on, such as the model of each kind. */
const PASSES = 2;
const DEEPEST_CALL = 24;
/** A function that leads to no recorded command is followed only up to this many statements. */
const LARGEST_PLAIN_FUNCTION = 40;
/** A call that took more steps is not repeated with like arguments. */
const COSTLY_CALL = 2000;
/** After this many steps in one function, only a call with a new name or handle is followed. */
const COSTLY_FUNCTION = 300_000;
const CLIP_TITLE = /^[\p{L}][\p{L}\d _-]{0,23}$/u;

/** The variable that takes a statement's result, or else a comment of a word or two. */
function titleOf(statement: Statement | undefined): string | undefined {
  const target =
    statement?.is === 'assign' ? statement.target : statement?.is === 'declare' ? statement.names[0] : undefined;
  const title = target && 'name' in target && !('args' in target) ? target.name : statement?.comment?.trim();
  return title && CLIP_TITLE.test(title) ? title : undefined;
}

function framesFrom(frame: Frame | undefined): Frame[] {
  return frame ? [frame, ...framesFrom(frame.caller)] : [];
}

const isFileName = (value: Scalar): boolean => typeof value === 'string' && /\.[a-z]/i.test(value);

/** The innermost of the running statements that has such a literal. */
function statementWithLiteral(frame: Frame, isWanted: (value: Scalar) => boolean): Statement | undefined {
  return framesFrom(frame)
    .map(({ statement }) => statement)
    .find((statement) => {
      let isFound = false;
      if (statement && !('arms' in statement))
        eachExpression(statement, (part) => {
          if (part.is === 'literal' && isWanted(part.value)) isFound = true;
        });
      return isFound;
    });
}

class Tracer implements Host {
  readonly #outline: Outline;
  readonly #context: TraceContext;
  readonly #values: Evaluator;
  readonly #statements: Statements;
  readonly #commands: Commands;
  /** The functions that lead to a recorded command. */
  readonly #relevant: Set<string>;
  readonly #rangeHelpers: Map<Routine, RangeParameters>;
  /** The steps spent in each function during this pass, and the results of its costly calls. */
  readonly #visits = new Map<Routine, { steps: number; results: Map<string, Value> }>();

  constructor(outline: Outline, context: TraceContext) {
    this.#outline = outline;
    this.#context = context;
    this.#values = new Evaluator(outline, this);
    this.#statements = new Statements(outline, this.#values, context.steps);
    this.#commands = new Commands(context.findings, this.#values.memory, context.folder, context.find);
    this.#relevant = outline.reaching(Commands.RECORDED.keys());
    this.#rangeHelpers = findRangeHelpers(outline, context.steps);
    sliceProgram(outline, this.#rangeHelpers, context.steps);
  }

  spend = (steps: number): void => this.#context.steps.spend(steps);

  onLongString({ statement }: Frame): void {
    if (statement) this.#context.onLongString(statement);
  }

  /** The main program, and then each function that it was not seen to call. */
  runPass(): void {
    const { main, functions } = this.#outline;
    this.#visits.clear();
    this.#commands.restart();
    this.#statements.restart();
    this.#enter(main, []);
    for (const routine of functions.values()) {
      if (this.#visits.has(routine) || !this.#relevant.has(routine.name)) continue;
      const unknowns = routine.parameters.map(() => undefined);
      this.#values.memory.perhaps(() => this.#enter(routine, unknowns));
    }
  }

  call({ name, args }: Call, frame: Frame): Value {
    const values = this.#values;
    const routine = this.#outline.functions.get(name);
    const command = Commands.named(name);
    const isFollowed = routine || command || isFunction(name);
    const given = args.map((arg) => (isFollowed || arg.is === 'call' ? values.evaluate(arg, frame) : undefined));
    if (routine) return this.#follow(routine, given, frame);
    // So that a variable which is used again does not seem to hold what it once did.
    if (FREEING.has(name) && args[0]?.is === 'name' && frame.routine.tags.has(args[0].name))
      values.assign(args[0], 0n, frame);
    if (isFunction(name)) return combine(given, (singles) => values.bounded(callFunction(name, singles), frame));
    const place = frame.statement;
    if (!command || !place) return undefined;
    const at: Situation = {
      place,
      loopStart: this.#statements.loopStart,
      namedAt: () => statementWithLiteral(frame, isFileName) ?? place,
      title: () => titleOf(statementWithLiteral(frame, (value) => Number(value) > 0)),
      helperRanges: () => framesFrom(frame).find(({ ranges }) => ranges)?.ranges ?? [],
      mayVary: given.some(isOpen) || (frame.caller !== undefined && frame.routine.calls.has('countchildren')),
    };
    return combine(given.slice(0, 10), (singles) => {
      this.spend(4);
      return command.call(this.#commands, singles, at);
    });
  }

  #signatureOf(args: Value[], withNumbers: boolean): string {
    const describe = (value: Value): string => {
      if (isA(value, 'record'))
        return [value.key, ...[...this.#values.records.kindOf(value).values()].map(describe)].join();
      if (typeof value === 'bigint') return withNumbers ? String(value) : '#';
      return isHandle(value) ? value.key : typeof value === 'string' ? value : '';
    };
    return args
      .map((arg) =>
        optionsOf(arg)
          .map(({ value }) => describe(value))
          .join('|'),
      )
      .join('\n');
  }

  #follow(routine: Routine, given: Value[], caller: Frame): Value {
    if (routine.body.length === 0) return undefined;
    const frames = framesFrom(caller);
    // One round of recursion shows that a helper goes on to an entity's children.
    const rounds = frames.filter((frame) => frame.routine === routine).length;
    if (frames.length > DEEPEST_CALL || rounds > (routine.size <= LARGEST_PLAIN_FUNCTION ? 1 : 0)) return undefined;
    if (!this.#relevant.has(routine.name)) {
      const isName = (value: Value): boolean =>
        optionsOf(value).some((option) => typeof option.value === 'string' || isHandle(option.value));
      const mayMatter = routine.makes.size > 0 || given.every(isScalar) || given.some(isName);
      if (!mayMatter || routine.size > LARGEST_PLAIN_FUNCTION) return undefined;
    }
    const args = routine.parameters.map(({ value }, at) =>
      at < given.length ? given[at] : value && this.#values.evaluate(value, caller),
    );
    return this.#enter(routine, args, caller);
  }

  #rangesOf(routine: Routine, args: Value[]): Range[] | undefined {
    const helper = this.#rangeHelpers.get(routine);
    if (!helper) return undefined;
    const bounds = args.slice(helper.first, helper.first + 2);
    const speed = args[helper.speed ?? -1];
    const ranges: Range[] = [];
    const add = ([from, to]: Single[]): undefined => {
      const range = rangeOf(from, to, isScalar(speed) ? speed : undefined);
      if (range) ranges.push(range);
    };
    if (!bounds.some(isOpen)) combine(bounds, add);
    return ranges;
  }

  #enter(routine: Routine, args: Value[], caller?: Frame): Value {
    const { steps } = this.#context;
    const { memory } = this.#values;
    const visits = getOrCreate(this.#visits, routine, () => ({ steps: 0, results: new Map() }));
    const signature = (): string => this.#signatureOf(args, visits.steps < COSTLY_FUNCTION);
    if (visits.results.size > 0 && visits.results.has(signature())) return visits.results.get(signature());

    const start = steps.spent;
    const ranges = this.#rangesOf(routine, args);
    const frame: Frame = {
      routine,
      caller,
      locals: memory.table(),
      labels: [],
      allLabels: caller?.allLabels ?? [],
      results: [],
      ranges,
    };
    steps.spend(2 + args.length);
    for (const [at, { name, tag }] of routine.parameters.entries())
      memory.slotIn(frame.locals, name, converted(args[at], tag));
    this.#statements.run(routine.body, frame);
    const { results } = frame;
    const joined = results.length === 1 ? results[0] : choiceOf(results.flatMap(optionsOf), results.some(isOpen));
    const result = converted(joined, routine.tag);
    visits.steps += steps.spent - start;
    if (steps.spent - start > COSTLY_CALL) visits.results.set(signature(), result);
    return result;
  }
}

export function traceProgram(outline: Outline, context: TraceContext): void {
  const tracer = new Tracer(outline, context);
  for (let pass = 0; pass < PASSES; pass++) tracer.runPass();
}
