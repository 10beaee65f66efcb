// A BlitzBasic file as a tree. Names are in lower case.

/** A whole number is a bigint and a float is a number, because they divide and print differently. */
export type Scalar = bigint | number | string;

/** "%", "#", "$", the name of a Type, or "" where none is written. */
export type Tag = string;

export interface Place {
  file: string;
  line: number;
}

export interface Name {
  is: 'name';
  name: string;
  tag: Tag;
}

/** Also an element of a Dim array, which is spelt alike. */
export interface Call {
  is: 'call';
  name: string;
  args: Expression[];
}

export interface Field {
  is: 'field';
  of: Expression;
  name: string;
}

export interface Element {
  is: 'element';
  of: Expression;
  index: Expression;
}

export type Expression =
  | Name
  | Call
  | Field
  | Element
  | { is: 'literal'; value: Scalar }
  | { is: 'operation'; operator: string; args: Expression[] }
  /** `New`, or some record that exists: `First`, `Last` and `Object`. */
  | { is: 'record'; type: string; isNew: boolean };

export interface Declaration {
  name: string;
  tag: Tag;
  value?: Expression;
}

/** An arm of an If has one test, and a Case has its labels. Else and Default have none. */
export interface Arm {
  tests: Expression[];
  body: Statement[];
}

export type Action =
  | { is: 'assign'; target: Expression; value: Expression }
  | { is: 'do'; call: Call }
  | { is: 'declare'; scope: 'const' | 'global' | 'local' | 'dim'; names: Declaration[] }
  | { is: 'if'; arms: Arm[] }
  | { is: 'select'; subject: Expression; arms: Arm[] }
  | { is: 'for'; target: Expression; from: Expression; to: Expression; step: Expression; body: Statement[] }
  | { is: 'each'; target: Expression; type: string; body: Statement[] }
  /** While and Repeat. It runs as long as `test` holds. */
  | { is: 'loop'; test: Expression; testsFirst: boolean; body: Statement[] }
  | { is: 'return'; value?: Expression }
  | { is: 'exit' }
  | { is: 'label' | 'gosub' | 'restore' | 'include'; name: string }
  | { is: 'data' | 'read'; items: Expression[] }
  | { is: 'function'; name: string; tag: Tag; parameters: Declaration[]; body: Statement[] }
  | { is: 'type'; name: string; fields: Declaration[] };

/** `comment` is the one at the end of its line. */
export type Statement = Action & Place & { comment?: string };
export type StatementOf<Kind extends Action['is']> = Statement & { is: Kind };

/** Visits each statement and those inside it, but not the bodies of functions. */
export function eachStatement(body: readonly Statement[], visit: (statement: Statement) => void): void {
  for (const statement of body) {
    visit(statement);
    if ('arms' in statement) for (const arm of statement.arms) eachStatement(arm.body, visit);
    else if ('body' in statement && statement.is !== 'function') eachStatement(statement.body, visit);
  }
}

/** A copy of a statement in which each block directly inside it is changed. */
export function mapBlocks(statement: Statement, change: (body: Statement[]) => Statement[]): Statement {
  if ('arms' in statement)
    return { ...statement, arms: statement.arms.map((arm) => ({ ...arm, body: change(arm.body) })) };
  return 'body' in statement ? { ...statement, body: change(statement.body) } : statement;
}

function ownExpressions(statement: Statement): Expression[] {
  switch (statement.is) {
    case 'assign':
      return [statement.target, statement.value];
    case 'do':
      return [statement.call];
    case 'declare':
      return statement.names.flatMap(({ value }) => value ?? []);
    case 'if':
      return statement.arms.flatMap(({ tests }) => tests);
    case 'select':
      return [statement.subject, ...statement.arms.flatMap(({ tests }) => tests)];
    case 'for':
      return [statement.target, statement.from, statement.to, statement.step];
    case 'each':
      return [statement.target];
    case 'loop':
      return [statement.test];
    case 'return':
      return statement.value ? [statement.value] : [];
    case 'read':
      return statement.items;
    default:
      return [];
  }
}

/** Visits an expression and all its parts. */
export function eachPart(expression: Expression, visit: (part: Expression) => void): void {
  visit(expression);
  const { is } = expression;
  if (is === 'call' || is === 'operation') for (const arg of expression.args) eachPart(arg, visit);
  else if (is === 'field' || is === 'element') eachPart(expression.of, visit);
  if (is === 'element') eachPart(expression.index, visit);
}

/** Visits every part of a statement's own expressions. */
export function eachExpression(statement: Statement, visit: (part: Expression) => void): void {
  for (const expression of ownExpressions(statement)) eachPart(expression, visit);
}

/** What a statement assigns, with the value where one is written. */
export function assignmentsOf(statement: Statement): { target: Expression; value?: Expression }[] {
  if ('target' in statement) return [statement];
  if (statement.is === 'read') return statement.items.map((target) => ({ target }));
  if (statement.is !== 'declare') return [];
  return statement.names.flatMap(({ name, tag, value }) => (value ? { target: { is: 'name', name, tag }, value } : []));
}
