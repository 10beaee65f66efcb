// Answers what the sandbox asks of the host: the game's files, and translations of Lua and JSON.

import { isRecord } from '../../core/collections.js';
import { isContainedPath, joinPath } from '../../core/files/paths.js';
import type { GameFiles } from '../game-data.js';
import { translate } from './translate.js';

/** Where scripts see the game's folder. */
export const TOP = '/game';
// Texts are translated on this thread, which nothing can stop.
const MOST_SCRIPT_LENGTH = 2 * 2 ** 20;
const MOST_JSON_LENGTH = 2 ** 19;
const MOST_JSON_DEPTH = 100;

export function toLua(value: unknown, depth = 0): string {
  if (typeof value === 'string')
    return `"${value.replace(/[\\"\n\r\0]/g, (code) => `\\u{${code.charCodeAt(0).toString(16)}}`)}"`;
  if (value === null || depth > MOST_JSON_DEPTH) return 'nil';
  if (Array.isArray(value)) return `{${value.map((item) => toLua(item, depth + 1))}}`;
  if (!isRecord(value)) return String(value);
  return `{${Object.entries(value).map(([key, item]) => `[${toLua(key)}]=${toLua(item, depth + 1)}`)}}`;
}

/** A script's path as one from the top of the game. Undefined for any that leads elsewhere. */
export function pathInGame(seen: string): string | undefined {
  const path = seen.length < 1000 ? `${joinPath(seen)}/` : '';
  if (!path.startsWith(`${TOP}/`)) return undefined;
  const inside = path.slice(TOP.length + 1, -1);
  return inside === '' || isContainedPath(inside) ? inside : undefined;
}

function translated(script: string): string {
  if (script.length > MOST_SCRIPT_LENGTH) return '\n\n\nerror("it is too long", 0)';
  const { code, used, tested, defaulted } = translate(script);
  return [used.join(' '), tested.join(' '), defaulted.join(' '), code].join('\n');
}

function jsonAsLua(text: string): string | undefined {
  try {
    return text.length > MOST_JSON_LENGTH ? undefined : `return ${toLua(JSON.parse(text))}`;
  } catch {
    return undefined;
  }
}

/** A question is a verb, a space and its subject. */
export async function answer(game: GameFiles, question: string): Promise<string | undefined> {
  const verb = question.slice(0, question.indexOf(' '));
  const subject = question.slice(verb.length + 1);
  if (verb === 'translate') return translated(subject);
  if (verb === 'json') return jsonAsLua(subject);
  const path = pathInGame(subject);
  if (path === undefined) return undefined;
  if (verb === 'list') {
    const prefix = path && `${path}/`;
    const below = game.paths.filter((other) => other.startsWith(prefix));
    return [...new Set(below.map((other) => other.slice(prefix.length).replace(/\/.*/s, '/')))].join('\n');
  }
  const text = await game.readText(path);
  return verb === 'script' && text !== undefined ? translated(text) : text;
}
