// The top-level assignments of a Lua file. Nothing is run: only literals, tables, arithmetic and constructors are known.
import luaparse, { type Expression, type Statement, type TableConstructorExpression } from 'luaparse';
import { CORE } from '../../../core/codes.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { checkDepth, type Limits } from '../../../core/limits.js';
import { PAINKILLER } from '../codes.js';
import { CONSTRUCTORS, type EntityTable, type EntityValue } from './lua-values.js';

export interface ParsedAssignment {
  root: string;
  path: string[];
  value: EntityValue | undefined;
  /** Where the statement starts and ends in the text. */
  range: [number, number];
}

const OPERATORS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '^': (a, b) => a ** b,
};

const finite = (value: number): number | undefined => (Number.isFinite(value) ? value + 0 : undefined);

/** "__proto__" is no key of a plain object. */
function asStep(value: EntityValue | undefined): string | undefined {
  return (typeof value === 'string' || typeof value === 'number') && value !== '__proto__' ? String(value) : undefined;
}

function tableOf(
  { fields }: TableConstructorExpression,
  inner: (node: Expression) => EntityValue | undefined,
): EntityTable {
  const table: EntityTable = {};
  let count = 0;
  for (const field of fields) {
    const key = field.type === 'TableValue' ? ++count : field.type === 'TableKey' ? inner(field.key) : field.key.name;
    const [step, value] = [asStep(key), inner(field.value)];
    if (step !== undefined && value !== undefined && value !== null) table[step] = value;
  }
  return table;
}

function evaluate(node: Expression, limits: Limits, depth = 0): EntityValue | undefined {
  checkDepth(depth, limits);
  const inner = (each: Expression): EntityValue | undefined => evaluate(each, limits, depth + 1);
  switch (node.type) {
    case 'StringLiteral':
    case 'BooleanLiteral':
      return node.value;
    case 'NumericLiteral':
      return finite(node.value);
    case 'NilLiteral':
      return null;
    case 'TableConstructorExpression':
      return tableOf(node, inner);
    case 'UnaryExpression': {
      const value = inner(node.argument);
      return node.operator === '-' && typeof value === 'number' ? finite(-value) : undefined;
    }
    case 'BinaryExpression': {
      const [a, b] = [inner(node.left), inner(node.right)];
      if (node.operator === '..' && typeof a === 'string' && typeof b === 'string') return a + b;
      return typeof a === 'number' && typeof b === 'number' ? finite(OPERATORS[node.operator]?.(a, b)) : undefined;
    }
    case 'CallExpression': {
      const { base } = node;
      const isNew = base.type === 'MemberExpression' && base.identifier.name === 'New';
      const type = CONSTRUCTORS.find((name) => isNew && base.base.type === 'Identifier' && base.base.name === name);
      const numbers = node.arguments.map(inner);
      return type && numbers.every((each) => typeof each === 'number') ? [type, ...numbers] : undefined;
    }
    default:
      return undefined;
  }
}

function assignmentOf(statement: Statement, limits: Limits): ParsedAssignment | [] {
  if (statement.type !== 'AssignmentStatement' || statement.variables.length > 1) return [];
  const path: string[] = [];
  let target: Expression = statement.variables[0];
  while (target.type === 'MemberExpression' || target.type === 'IndexExpression') {
    const step = asStep(target.type === 'MemberExpression' ? target.identifier.name : evaluate(target.index, limits));
    if (step === undefined) return [];
    checkDepth(path.unshift(step), limits);
    target = target.base;
  }
  if (target.type !== 'Identifier' || path.length === 0) return [];
  const { range } = statement as unknown as Pick<ParsedAssignment, 'range'>;
  return { root: target.name, path, value: evaluate(statement.init[0], limits), range };
}

function parseStatements(text: string): Statement[] {
  try {
    return luaparse.parse(text, { luaVersion: '5.1', encodingMode: 'pseudo-latin1', comments: false, ranges: true })
      .body;
  } catch (error) {
    // luaparse has no limit on nesting but the call stack.
    if (error instanceof RangeError) throw new RelicmeshError(CORE.LIMIT_EXCEEDED, 'The Lua is nested too deeply.');
    const { message, line, column = 0 } = error as Error & { line?: number; column?: number };
    // For some stray characters, luaparse fails while it words its own error.
    const reason = line === undefined ? 'unexpected text' : message.replace(/^\[\d+:\d+\] /, '').slice(0, 120);
    const place = line === undefined ? undefined : { line, column: column + 1 };
    throw new RelicmeshError(PAINKILLER.BAD_LUA, `The file is not Lua: ${reason.replace(/\p{Cc}/gu, '?')}.`, place);
  }
}

/** `text` has one character for each byte. */
export function parseAssignments(text: string, limits: Limits): ParsedAssignment[] {
  return parseStatements(text).flatMap((statement) => assignmentOf(statement, limits));
}
