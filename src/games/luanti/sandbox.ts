// Runs the mods, and collects the definitions that have a mesh. The Lua side is in runtime/.

import { isRecord } from '../../core/collections.js';
import { quote } from '../../core/diagnostics.js';
import { isContainedPath, joinPath } from '../../core/files/paths.js';
import { runLua } from '../../core/lua/run.js';
import { GAME_DATA } from '../codes.js';
import type { GameFiles, Look } from '../game-data.js';
import type { Mod } from './mods.js';
import { ENGINE } from './runtime/engine.js';
import { FILES } from './runtime/files.js';
import { HELPERS } from './runtime/helpers.js';
import { LUA_51 } from './runtime/lua51.js';
import { STUBS } from './runtime/stubs.js';
import { translate } from './translate.js';

const FIELDS = [
  'animation',
  'animation_speed',
  'animations',
  'child_mesh',
  'child_texture',
  'child_textures',
  'drawtype',
  'female_textures',
  'gotten_mesh',
  'gotten_texture',
  'male_textures',
  'mesh',
  'mesh_textures',
  'meshes',
  'rotate',
  'textures',
  'tiles',
  'use_texture_alpha',
  'visual',
  'visual_scale',
  'visual_size',
] as const;

export interface Definition {
  /** A "mob" is of Mobs Redo or its forks, and a "creature" of Creatura. */
  kind: 'mob' | 'creature' | 'entity' | 'node' | 'player';
  name: string;
  /** As the script gave them, so of any type. */
  fields: Partial<Record<(typeof FIELDS)[number], unknown>>;
  source: Look['source'];
}

type Failure = { failure: string; isLimit?: boolean };
type Message = { starts: number } | ((Failure | Omit<Definition, 'source'>) & { file?: string; line?: number });

/** Where scripts see the game's folder. */
const TOP = '/game';
/** A mod that can do without one of these still has models for it. */
const MOB_LIBRARIES = ['mobs', 'creatura', 'mobkit'];
const MILLISECONDS_TO_START = 60_000;
const MOST_RESTARTS = 3;
/** The part of the remaining time that a mod must leave to those after it. */
const SHARE_FOR_OTHERS = 0.4;
// Texts are translated on this thread, which nothing can stop.
const MOST_SCRIPT_LENGTH = 2 * 2 ** 20;
const MOST_JSON_LENGTH = 2 ** 19;
const MOST_JSON_DEPTH = 100;

function toLua(value: unknown, depth = 0): string {
  if (typeof value === 'string')
    return `"${value.replace(/[\\"\n\r\0]/g, (code) => `\\u{${code.charCodeAt(0).toString(16)}}`)}"`;
  if (value === null || depth > MOST_JSON_DEPTH) return 'nil';
  if (Array.isArray(value)) return `{${value.map((item) => toLua(item, depth + 1))}}`;
  if (!isRecord(value)) return String(value);
  return `{${Object.entries(value).map(([key, item]) => `[${toLua(key)}]=${toLua(item, depth + 1)}`)}}`;
}

function programOf(mods: readonly Mod[], skipped: ReadonlySet<Mod>): string {
  const present = new Set(mods.map(({ name }) => name));
  const absent = new Set(
    [...MOB_LIBRARIES, ...mods.flatMap(({ depends }) => depends)].filter((name) => !present.has(name)),
  );
  const list = mods.map((mod) => ({ name: mod.name, path: joinPath(TOP, mod.folder), isSkipped: skipped.has(mod) }));
  const inputs = `local tell, MODS, ABSENT, FIELDS = ..., ${[list, [...absent], FIELDS].map((value) => toLua(value))}`;
  return [inputs, STUBS, LUA_51, FILES, HELPERS, ENGINE].join('\n');
}

/** A script's path as one from the top of the game. Undefined for any that leads elsewhere. */
function pathInGame(seen: string): string | undefined {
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
async function answer(game: GameFiles, question: string): Promise<string | undefined> {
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

function reportFailure(game: GameFiles, { failure, isLimit }: Failure, { file, line }: Look['source']): void {
  const reason = quote(
    failure.replace(/^.*?\.lua:(\d+): /, (_, at) => (line ? '' : `line ${at}: `)).replaceAll(`${TOP}/`, ''),
  );
  game.report
    .forFile(file)
    .add(isLimit ? GAME_DATA.STOPPED : GAME_DATA.UNREADABLE, `The script was not run to its end: ${reason}.`, {
      place: line ? { line } : undefined,
    });
}

/** What was registered before an error is kept. A mod that has to be stopped from outside is left out of the next attempt. */
export async function runMods(game: GameFiles, mods: readonly Mod[]): Promise<Definition[]> {
  const definitions = new Map<string, Definition>();
  const skipped = new Set<Mod>();
  const reported = new Set<string>();
  let current: Mod | undefined;
  let timeForOthers = 0;
  const sourceOf = (file = '', line?: number): Look['source'] => ({
    file: game.find(pathInGame(file) ?? '') ?? joinPath((current ?? mods[0]).folder, 'init.lua'),
    ...(line && line > 0 && { line }),
  });

  function hear(text: string): void {
    const message: Message = JSON.parse(text);
    if ('starts' in message) {
      current = mods[message.starts];
      timeForOthers = current === mods.at(-1) ? 0 : game.timeLeft() * SHARE_FOR_OTHERS;
    } else if ('failure' in message) {
      if (!reported.has(text)) reportFailure(game, message, sourceOf(message.file, message.line));
      reported.add(text);
    } else {
      const { kind, name, fields, file, line } = message;
      const key = `${current?.folder} ${kind === 'node'} ${name || text}`;
      // A library of mobs registers each as an entity too, which says less.
      if (kind === 'entity' && (definitions.get(key)?.kind ?? kind) !== kind) return;
      definitions.set(key, { kind, name, fields, source: sourceOf(file, line) });
    }
  }

  for (let attempt = 0; attempt === 0 || (attempt <= MOST_RESTARTS && game.timeLeft() > 0); attempt++) {
    current = undefined;
    const patience = (): number => {
      if (current) return Math.min(game.timeLeft() / 2, game.timeLeft() - timeForOthers);
      // The clock starts with the first mod, since a browser may have to download the sandbox.
      return attempt === 0 ? MILLISECONDS_TO_START : game.timeLeft();
    };
    const failure = await runLua(programOf(mods, skipped), {
      hear,
      answer: (question) => answer(game, question),
      patience,
    });
    if (failure === undefined) break;
    reportFailure(game, { failure, isLimit: current !== undefined }, sourceOf());
    if (!current || current === mods.at(-1)) break;
    skipped.add(current);
  }
  return [...definitions.values()];
}
