// Finds the functions that play a range of frames, by how their parameters reach SetAnimTime.

import type { Outline, Routine } from './outline.js';
import type { Steps } from './statements.js';
import { assignmentsOf, type Expression, eachExpression, eachPart, eachStatement } from './syntax.js';

/** Places in a function's list of parameters. The last frame follows the first. */
export interface RangeParameters {
  first: number;
  speed?: number;
}

const LARGEST_HELPER = 80;
const LONGEST_CHAIN = 4;
const COMPARISONS = new Set(['<', '>', '<=', '>=', '=']);

/** The variable or field that an expression is. */
const nameOf = (part: Expression): string =>
  part.is === 'name' ? part.name : part.is === 'field' ? `\\${part.name}` : '';

/** The variables and fields that an expression computes with. */
function namesIn(expression: Expression): string[] {
  return 'args' in expression ? expression.args.flatMap(namesIn) : [nameOf(expression)].filter(Boolean);
}

/** The names whose values become the frame, or are compared with it. `setters` gives each function's frame parameter. */
function namesOfFrame({ body }: Routine, setters: Map<string, number>, steps: Steps): Set<string> {
  const names = new Set<string>();
  const links: [from: string[], to: string[]][] = [];
  eachStatement(body, (statement) => {
    for (const { target, value } of assignmentsOf(statement)) if (value) links.push([[nameOf(target)], namesIn(value)]);
    eachExpression(statement, (part) => {
      steps.spend(1);
      const frame = part.is === 'call' && part.args[setters.get(part.name) ?? -1];
      if (frame) for (const name of namesIn(frame)) names.add(name);
      if (part.is === 'operation' && COMPARISONS.has(part.operator)) links.push([namesIn(part), namesIn(part)]);
    });
  });
  for (let round = 0; round < LONGEST_CHAIN; round++)
    for (const [from, to] of links) if (from.some((name) => names.has(name))) for (const name of to) names.add(name);
  return names;
}

/** A bound is assigned, compared or clamped to as it is. The present frame and the speed are added and multiplied. */
function usesOf({ body }: Routine): Record<'bounding' | 'stepping', Set<string>> {
  const [bounding, stepping] = [new Set<string>(), new Set<string>()];
  const note = (part: Expression): void => {
    if (!('args' in part)) return;
    const isStep = part.is === 'operation' && ['+', '*', '/'].includes(part.operator);
    if (isStep || !part.args.some((arg) => arg.is === 'literal'))
      for (const arg of part.args) (isStep ? stepping : bounding).add(nameOf(arg));
  };
  eachStatement(body, (statement) => {
    if (statement.is === 'assign') {
      bounding.add(nameOf(statement.value));
      eachPart(statement.value, note);
    } else eachExpression(statement, note);
  });
  return { bounding, stepping };
}

function rangeOf(routine: Routine, names: string[]): RangeParameters | undefined {
  const { bounding, stepping } = usesOf(routine);
  const scoreOf = (name: string): number => (name ? 2 * Number(bounding.has(name)) - Number(stepping.has(name)) : -9);
  const scores = names.slice(1).map((name, at) => scoreOf(names[at]) + scoreOf(name));
  const best = Math.max(...scores);
  if (best < 2) return undefined;
  const first = scores.indexOf(best);
  const isSpeed = (at: number): boolean =>
    !!names[at] && stepping.has(names[at]) && (at > first || !bounding.has(names[at]));
  return { first, speed: [first + 2, first - 1].find(isSpeed) };
}

export function findRangeHelpers(outline: Outline, steps: Steps): Map<Routine, RangeParameters> {
  const helpers = new Map<Routine, RangeParameters>();
  const setters = new Map([['setanimtime', 1]]);
  const reaching = outline.reaching(setters.keys());
  const small = [...outline.functions.values()].filter(
    ({ name, size }) => reaching.has(name) && size <= LARGEST_HELPER,
  );
  for (let round = 0; round < LONGEST_CHAIN; round++) {
    for (const routine of small) {
      if (helpers.has(routine) || setters.has(routine.name)) continue;
      const ofFrame = namesOfFrame(routine, setters, steps);
      const names = routine.parameters.map(({ name }) => (ofFrame.has(name) ? name : ''));
      const range = rangeOf(routine, names);
      if (range) helpers.set(routine, range);
      else if (names.some(Boolean)) setters.set(routine.name, names.findIndex(Boolean));
    }
  }
  return helpers;
}
