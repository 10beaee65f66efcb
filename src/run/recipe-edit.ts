// Adding rules to the text of a recipe, of which all else stays as its author wrote it.

import { createScanner, findNodeAtLocation, type Node } from 'jsonc-parser';
import { foldPath } from '../core/files/paths.js';
import { encodeText } from '../core/text/text.js';
import { GLOB_SIGN, type RecipeRule, recipeJson } from './recipe-format.js';
import { parseRecipe, treeOfRecipe } from './recipe-text.js';

const WHAT = 'the recipe';
const USUAL_INDENT = '    ';

const splice = (text: string, offset: number, length: number, added: string): string =>
  text.slice(0, offset) + added + text.slice(offset + length);

const endOf = ({ offset, length }: Node): number => offset + length;

const listIn = (text: string): Node => findNodeAtLocation(treeOfRecipe(text, WHAT), ['rules']) as Node;

const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** What starts a line for another rule beside this one. */
function lineStartLike(text: string, rule: Node | undefined): string {
  const before = rule && text.slice(text.lastIndexOf('\n', rule.offset) + 1, rule.offset);
  return lineEndOf(text) + (before?.trim() === '' ? before : USUAL_INDENT);
}

function hasCommaAfter(text: string, node: Node): boolean {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',';
}

/** It goes after any comment that follows the last rule. */
function withLastRule(text: string, rule: RecipeRule): string {
  const list = listIn(text);
  const last = list.children?.at(-1);
  const close = endOf(list) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const lineEnd = text.slice(at, close).includes('\n') ? '' : `${lineEndOf(text)}  `;
  const longer = splice(text, at, 0, lineStartLike(text, last) + JSON.stringify(rule) + lineEnd);
  return last && !hasCommaAfter(text, last) ? splice(longer, endOf(last), 0, ',') : longer;
}

/** It goes before any comment that leads the first rule. */
function withFirstRule(text: string, rule: RecipeRule): string {
  const list = listIn(text);
  const first = list.children?.at(0);
  if (!first) return withLastRule(text, rule);
  return splice(text, list.offset + 1, 0, `${lineStartLike(text, first)}${JSON.stringify(rule)},`);
}

function withValue(text: string, index: number, name: string, value: unknown): string {
  const properties = listIn(text).children?.[index].children as Node[];
  const old = properties.findLast(({ children }) => children?.[0].value === name)?.children?.[1];
  if (old) return splice(text, old.offset, old.length, JSON.stringify(value));
  return splice(text, endOf(properties.at(-1) as Node), 0, `, ${JSON.stringify(name)}: ${JSON.stringify(value)}`);
}

const modelsKeyOf = ({ match, archive, as, variants }: RecipeRule): string =>
  JSON.stringify([[match].flat().map(foldPath), archive, as, variants]);

function mayOverlap(one: RecipeRule, other: RecipeRule): boolean {
  if (other.as !== undefined && (one.as === undefined || (other.as !== one.as && !other.as.includes('{'))))
    return false;
  const [ours, theirs] = [one, other].map(({ match }) => [match].flat().map(foldPath));
  return [...ours, ...theirs].some((path) => GLOB_SIGN.test(path)) || ours.some((path) => theirs.includes(path));
}

/** A rule for the same models takes the values, unless a later one would win over them, or they would pass for the game's. */
function withWinningRule(text: string, rule: RecipeRule): string {
  const rules = parseRecipe(encodeText(text), WHAT);
  const { match: _match, archive: _archive, as: _as, variants: _variants, ...options } = rule;
  const index = rules.findLastIndex((other) => !other.fromGame && modelsKeyOf(other) === modelsKeyOf(rule));
  const wins = (later: RecipeRule): boolean =>
    Object.keys(options).some((name) => name in later) && mayOverlap(rule, later);
  if (index < 0 || rules.slice(index + 1).some(wins)) return withLastRule(text, rule);
  return Object.entries(options)
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(Reflect.get(rules[index], name)))
    .reduce((edited, [name, value]) => withValue(edited, index, name, value), text);
}

/** The text of a recipe that acts as the `defaults`, then the rules of `text`, then the `overrides`. It is checked. */
export function amendRecipe(text: string | undefined, defaults: RecipeRule[], overrides: RecipeRule[]): string {
  if (text === undefined) return recipeJson([...defaults, ...overrides]);
  const amended = overrides.reduce(withWinningRule, defaults.reduceRight(withFirstRule, text));
  parseRecipe(encodeText(amended), WHAT);
  return amended;
}
