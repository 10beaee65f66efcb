// A document as JSON. It is made in pieces, since a large one would pass the length of a string.
import { shortestFloat32 } from '../core/text/decimal.js';

const NUMBERS_PER_PIECE = 4096;
// Indenting further would make the output of a deep tree grow with the square of its depth.
const DEEPEST_INDENT = 80;

type Numbers = ArrayLike<number>;

function* numberList(values: Numbers): Generator<string> {
  const show = (value: number): string =>
    JSON.stringify(values instanceof Float32Array ? shortestFloat32(value) : value);
  yield '[';
  for (let at = 0; at < values.length; at += NUMBERS_PER_PIECE) {
    const piece = Array.from({ length: Math.min(NUMBERS_PER_PIECE, values.length - at) }, (_, i) =>
      show(values[at + i]),
    );
    yield (at > 0 ? ', ' : '') + piece.join(', ');
  }
  yield ']';
}

function isNumberList(value: unknown): value is Numbers {
  return ArrayBuffer.isView(value) || (Array.isArray(value) && value.every((item) => typeof item === 'number'));
}

function entriesOf(value: object): [label: string, item: unknown][] {
  if (Array.isArray(value) || value instanceof Set) return [...value].map((item) => ['', item]);
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return entries
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => [`${JSON.stringify(String(key))}: `, item]);
}

/** Typed arrays are lists of numbers on one line. It keeps its own stack, so that depth costs nothing. */
export function* rawJson(document: unknown): Generator<string> {
  const pending: (string | { value: unknown; indent: string })[] = ['\n', { value: document, indent: '' }];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'string') {
      yield next;
      continue;
    }
    const { value, indent } = next;
    if (isNumberList(value)) yield* numberList(value);
    else if (typeof value !== 'object' || value === null)
      yield JSON.stringify(typeof value === 'bigint' ? String(value) : value) ?? 'null';
    else {
      const [open, close] = Array.isArray(value) || value instanceof Set ? '[]' : '{}';
      const entries = entriesOf(value);
      const inner = indent.length < DEEPEST_INDENT ? `${indent}  ` : indent;
      pending.push(entries.length > 0 ? `\n${indent}${close}` : close);
      for (let i = entries.length - 1; i >= 0; i--)
        pending.push({ value: entries[i][1], indent: inner }, `${i > 0 ? ',' : ''}\n${inner}${entries[i][0]}`);
      yield open;
    }
  }
}
