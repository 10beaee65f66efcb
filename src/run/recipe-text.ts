// A recipe's text: JSON with comments and trailing commas, whose errors have a line and a column.

import { getNodePath, getNodeValue, type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { describeField } from '../core/binary/records.js';
import { CORE } from '../core/codes.js';
import { type Place, RelicmeshError } from '../core/diagnostics.js';
import { checkDepth, DEFAULT_LIMITS } from '../core/limits.js';
import { attempt } from '../core/recover.js';
import { decodeTextFile } from '../core/text/text.js';
import { pathsInOptions } from '../pipeline/options.js';
import { checkRecipe, type RecipeRule } from './recipe-format.js';

const SYNTAX = { allowTrailingComma: true };
const BACKSLASH = 'a single backslash starts an escape in JSON, so write a path with / or \\\\';

const PROBLEMS: Record<string, string> = {
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a "}" is missing',
  CloseBracketExpected: 'a "]" is missing',
  EndOfFileExpected: 'there is text after its end',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidCharacter: 'a string holds a tab or another control character',
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
};

function placeAt(text: string, offset: number): Place {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1) as string).length + 1 };
}

function problemOf(code: string, text: string, offset: number, length: number): string {
  const token = text.slice(offset, offset + length);
  // A backslash at the end of a folder's path escapes the closing quote.
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset + length);
  if (/(?<!\\)\\"\s*[,\]}]/.test(line)) return BACKSLASH;
  if (code === 'InvalidSymbol' && /^\s/.test(token)) return 'it has a no-break space or another special space';
  if (code === 'InvalidSymbol' && token.startsWith('#')) return 'a comment starts with //';
  if (code === 'InvalidSymbol') return `${token.slice(0, 40)} is no number, and no text in straight double quotes`;
  return PROBLEMS[code] ?? 'a number is malformed';
}

export function treeOfRecipe(text: string, what: string): Node {
  let depth = 0;
  const enter = (): void => checkDepth(++depth, DEFAULT_LIMITS);
  const leave = (): void => void depth--;
  const onError = (code: number, offset: number, length: number): never => {
    const problem = problemOf(printParseErrorCode(code), text, offset, length);
    throw new RelicmeshError(CORE.BAD_JSON, `${what} is not valid JSON: ${problem}.`, placeAt(text, offset));
  };
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError }, SYNTAX);
  return parseTree(text, [], SYNTAX) as Node;
}

/** The items of a list, or the values of an object. */
function childrenOf({ children = [] }: Node): Node[] {
  return children.map((child) => (child.type === 'property' ? (child.children as Node[])[1] : child));
}

const valuesIn = (node: Node): Node[] => [node, ...childrenOf(node).flatMap(valuesIn)];

/** The value of a field, or for a missing one the object that lacks it. */
function nodeOfField(node: Node, field: string): Node {
  const holds = (name: string): boolean => field.startsWith(name) && /^($|[.[])/.test(field.slice(name.length));
  const inner = childrenOf(node).findLast((child) => holds(describeField(getNodePath(child))));
  return inner ? nodeOfField(inner, field) : node;
}

/** The checked rules of the recipe's file `what`. */
export function parseRecipe(bytes: Uint8Array, what: string): RecipeRule[] {
  const text = decodeTextFile(bytes);
  const root = treeOfRecipe(text, what);
  const rules = attempt(
    // The parser's objects have no prototype.
    () => checkRecipe(structuredClone(getNodeValue(root)), what),
    (error): never => {
      const { place } = error.diagnostic;
      error.diagnostic.place = { ...placeAt(text, nodeOfField(root, place?.field ?? '').offset), ...place };
      throw error;
    },
  );
  // "textures\new.png" is valid JSON, with a line feed in it.
  const paths = rules.flatMap((rule) => [rule.match, pathsInOptions(rule)].flat());
  const escaped = paths.find((path) => /[\b\f\n\r\t]/.test(path));
  if (escaped === undefined) return rules;
  const node = valuesIn(root).find(({ value }) => value === escaped) ?? root;
  const message = `In ${what}, ${text.slice(node.offset, node.offset + node.length)} is no path: ${BACKSLASH}.`;
  const field = describeField(getNodePath(node));
  throw new RelicmeshError(CORE.BAD_JSON, message, { ...placeAt(text, node.offset), field });
}
