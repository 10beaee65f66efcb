// BlitzBasic's operators, and the functions with which programs build file names.

import type { Scalar } from './syntax.js';
import { choiceOf, converted, isA, isScalar, numberOf, type Single, textOf, type Value, wholeOf } from './values.js';

/** Far more than any path has. */
export const LONGEST_STRING = 4096;
const MOST_RANDOM_VALUES = 8;

const COMPARISONS = new Map<string, (a: number | string, b: number | string) => boolean>([
  ['=', (a, b) => a === b],
  ['<>', (a, b) => a !== b],
  ['<', (a, b) => a < b],
  ['>', (a, b) => a > b],
  ['<=', (a, b) => a <= b],
  ['>=', (a, b) => a >= b],
]);

const BITWISE = new Map<string, (a: number, b: number) => number>([
  ['and', (a, b) => a & b],
  ['or', (a, b) => a | b],
  ['xor', (a, b) => a ^ b],
  ['shl', (a, b) => a << b],
  ['shr', (a, b) => a >>> b],
  ['sar', (a, b) => a >> b],
]);

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['mod', (a, b) => a % b],
  ['^', (a, b) => a ** b],
]);

function onScalars(operator: string, a: Scalar, b: Scalar): Single {
  const compare = COMPARISONS.get(operator);
  if (typeof a === 'string' || typeof b === 'string') {
    if (compare) return BigInt(compare(textOf(a), textOf(b)));
    return operator === '+' ? textOf(a) + textOf(b) : undefined;
  }
  const [x, y] = [Number(a), Number(b)];
  if (compare) return BigInt(compare(x, y));
  const bits = BITWISE.get(operator)?.(x, y);
  if (bits !== undefined) return wholeOf(bits);
  const result = ARITHMETIC.get(operator)?.(x, y) ?? Number.NaN;
  if (typeof a === 'bigint' && typeof b === 'bigint' && operator !== '^') return wholeOf(Math.trunc(result));
  return Number.isFinite(result) ? result : undefined;
}

/** The known term of a number. */
export const constantOf = (value: Single): number => (isA(value, 'sum') ? value.constant : (numberOf(value) ?? 0));

function onUnknown(operator: string, a: Single, b: Single): Single {
  if (operator === 'and' && (a === 0n || b === 0n)) return 0n;
  if ((operator !== '+' && operator !== '-') || typeof a === 'string' || typeof b === 'string') return undefined;
  const constant = constantOf(a) + (operator === '-' ? -constantOf(b) : constantOf(b));
  const pitchOf = isA(a, 'sum') ? a.pitchOf : isA(b, 'sum') ? b.pitchOf : undefined;
  return constant === 0 && !pitchOf ? undefined : { is: 'sum', constant, pitchOf };
}

export function operate(operator: string, args: Single[]): Value {
  if (args.length !== 2) return callFunction(operator, args);
  const [a, b] = args;
  return isScalar(a) && isScalar(b) ? onScalars(operator, a, b) : onUnknown(operator, a, b);
}

/** "tex" + Rand(1, 3) names each of three files. */
function anyBetween(a: number, b = 1): Value {
  const length = Math.abs(a - b) + 1;
  if (!(length <= MOST_RANDOM_VALUES)) return undefined;
  return choiceOf(
    Array.from({ length }, (_, at) => ({ value: wholeOf(Math.min(a, b) + at), when: [] })),
    true,
  );
}

const keepingType = (value: Scalar, change: (value: number) => number): Single =>
  typeof value === 'bigint' ? wholeOf(change(Number(value))) : change(Number(value));

const FUNCTIONS = new Map<string, (first: Scalar, ...others: Scalar[]) => Value>([
  ['int', (value) => converted(value, '%')],
  ['float', (value) => converted(value, '#')],
  ['str', textOf],
  ['abs', (value) => keepingType(value, Math.abs)],
  ['sgn', (value) => keepingType(value, Math.sign)],
  ['floor', (value) => Math.floor(Number(value))],
  ['ceil', (value) => Math.ceil(Number(value))],
  ['rand', (a, b = 1n) => anyBetween(Number(a), Number(b))],
  ['chr', (code) => String.fromCharCode(Number(code))],
  ['asc', (text) => wholeOf(textOf(text).codePointAt(0) ?? -1)],
  ['len', (text) => BigInt(textOf(text).length)],
  ['lower', (text) => textOf(text).toLowerCase()],
  ['upper', (text) => textOf(text).toUpperCase()],
  ['trim', (text) => textOf(text).trim()],
  ['left', (text, count) => textOf(text).substring(0, Number(count))],
  ['right', (text, count) => textOf(text).substring(textOf(text).length - Number(count))],
  [
    'mid',
    (text, from, count = -1n) =>
      textOf(text).substring(Number(from) - 1, Number(count) < 0 ? undefined : Number(from) - 1 + Number(count)),
  ],
  ['instr', (text, part = '', from = 1n) => BigInt(textOf(text).indexOf(textOf(part), Number(from) - 1) + 1)],
  [
    'replace',
    (text, part = '', by = '') =>
      part === '' ? text : textOf(text).split(textOf(part)).join(textOf(by).slice(0, 260)),
  ],
  [
    'string',
    (text, count) =>
      textOf(text).repeat(
        Math.min(Math.max(Number(count) || 0, 0), Math.ceil((LONGEST_STRING + 1) / (textOf(text).length || 1))),
      ),
  ],
]);

export const isFunction = (name: string): boolean => FUNCTIONS.has(name);

export function callFunction(name: string, args: Single[]): Value {
  return args.length > 0 && args.every(isScalar) ? FUNCTIONS.get(name)?.(args[0], ...args.slice(1)) : undefined;
}
