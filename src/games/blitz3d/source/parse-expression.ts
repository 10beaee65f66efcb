// BlitzBasic's expressions. Not binds loosest, so `Not a And b` denies both.

import type { Expression, Scalar } from './syntax.js';
import type { Token, Tokens } from './tokens.js';

/** Thrown for a line that is not BlitzBasic. One object serves, since a binary file has thousands of such lines. */
export const BAD_LINE = new SyntaxError('The line is not BlitzBasic.');

const LEVELS = ['and or xor', '< > = <= >= <>', '+ -', 'shl shr sar', '* / mod', '^'];
const PRECEDENCE = new Map(LEVELS.flatMap((level, at) => level.split(' ').map((sign) => [sign, at + 1] as const)));

/** These take their operand with or without parentheses. */
const PREFIXES = new Set(['abs', 'sgn', 'int', 'float', 'str', 'handle', 'before', 'after']);
const CONSTANTS: Record<string, Scalar> = { true: 1n, false: 0n, null: 0n };

/** Bounds the depth of the tree, and so of every walk over it. */
const MOST_PARTS = 400;

export const literal = (value: Scalar): Expression => ({ is: 'literal', value });
export const operation = (operator: string, ...args: Expression[]): Expression => ({ is: 'operation', operator, args });

export class ExpressionParser {
  readonly #tokens: Tokens;
  #parts = 0;

  constructor(tokens: Tokens) {
    this.#tokens = tokens;
  }

  expect(kind: string): Token {
    if (this.#tokens.kind !== kind) throw BAD_LINE;
    return this.#tokens.next();
  }

  expression(): Expression {
    this.#parts = 0;
    return this.#binary(1);
  }

  /** A variable, field or element, as the left side of an assignment has it. */
  target(): Expression {
    this.#parts = 0;
    return this.#variable();
  }

  /** One item or more, with commas between. */
  list<Item>(read: () => Item): Item[] {
    const items = [read()];
    while (this.#tokens.take(',')) items.push(read());
    return items;
  }

  #count(): void {
    if (++this.#parts > MOST_PARTS) throw BAD_LINE;
  }

  #binary(lowest: number): Expression {
    let left = this.#unary();
    for (;;) {
      const level = PRECEDENCE.get(this.#tokens.kind) ?? 0;
      if (level < lowest) return left;
      left = operation(this.#tokens.next().kind, left, this.#binary(level + 1));
    }
  }

  #unary(): Expression {
    const tokens = this.#tokens;
    this.#count();
    const { kind, name, tag, value } = tokens.peek();
    if (kind === 'name') {
      const following = tokens.peek(1).kind;
      const hasOperand = following === 'name' || following === 'literal' || following === '(';
      const isSearch = (name === 'first' || name === 'last') && following === 'name';
      const isCast = name === 'object' && tag.length > 0 && hasOperand;
      if (!isSearch && !isCast && !(hasOperand && PREFIXES.has(name)) && name !== 'pi') return this.#variable();
      tokens.next();
      if (name === 'pi') return literal(Math.PI);
      if (isSearch) return { is: 'record', type: tokens.next().name, isNew: false };
      const operand = this.#unary();
      return isCast ? { is: 'record', type: tag, isNew: false } : operation(name, operand);
    }
    if (tokens.take('literal')) return literal(value);
    if (Object.hasOwn(CONSTANTS, kind)) return literal(CONSTANTS[tokens.next().kind]);

    if (tokens.take('not')) return operation('=', this.#binary(1), literal(0n));
    if (tokens.take('-')) return operation('-', literal(0n), this.#unary());
    if (tokens.take('~')) return operation('xor', literal(-1n), this.#unary());
    if (tokens.take('+')) return this.#unary();
    if (tokens.take('new')) return { is: 'record', type: this.expect('name').name, isNew: true };
    this.expect('(');
    const inner = this.#binary(1);
    this.expect(')');
    return inner;
  }

  #variable(): Expression {
    const tokens = this.#tokens;
    const { name, tag } = this.expect('name');
    let result: Expression = { is: 'name', name, tag };
    if (tokens.take('(')) {
      result = { is: 'call', name, args: tokens.kind === ')' ? [] : this.list(() => this.#binary(1)) };
      this.expect(')');
    }
    for (; ; this.#count()) {
      if (tokens.take('\\')) {
        if (!tokens.peek().name) throw BAD_LINE;
        result = { is: 'field', of: result, name: tokens.next().name };
      } else if (tokens.take('[')) {
        result = { is: 'element', of: result, index: this.#binary(1) };
        this.expect(']');
      } else return result;
    }
  }
}
