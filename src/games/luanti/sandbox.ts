// Runs the mods, and collects the definitions that have a mesh. The Lua side is in runtime/.

import { quote } from '../../core/diagnostics.js';
import { joinPath } from '../../core/files/paths.js';
import { runLua } from '../../core/lua/run.js';
import { GAME_DATA } from '../codes.js';
import type { GameFiles, Look } from '../game-data.js';
import type { Mod } from './mods.js';
import { answer, pathInGame, TOP, toLua } from './questions.js';
import { ENGINE } from './runtime/engine.js';
import { FILES } from './runtime/files.js';
import { HELPERS } from './runtime/helpers.js';
import { HOST } from './runtime/host.js';
import { LUA_51 } from './runtime/lua51.js';
import { STUBS } from './runtime/stubs.js';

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

/** A mod that can do without one of these still has models for it. */
const MOB_LIBRARIES = ['mobs', 'creatura', 'mobkit'];
const MILLISECONDS_TO_START = 60_000;
const MOST_RESTARTS = 3;
/** Half of `timeLeft`, so that a call which never returns leaves time for the other mods. Steps end a mod long before. */
const MILLISECONDS_OF_MOD = 2000;

function programOf(mods: readonly Mod[], skipped: ReadonlySet<Mod>): string {
  const present = new Set(mods.map(({ name }) => name));
  const absent = new Set(
    [...MOB_LIBRARIES, ...mods.flatMap(({ depends }) => depends)].filter((name) => !present.has(name)),
  );
  const list = mods.map((mod) => ({ name: mod.name, path: joinPath(TOP, mod.folder), isSkipped: skipped.has(mod) }));
  const inputs = `local tell, MODS, ABSENT, FIELDS = ..., ${[list, [...absent], FIELDS].map((value) => toLua(value))}`;
  return [inputs, STUBS, LUA_51, HOST, FILES, HELPERS, ENGINE].join('\n');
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
  let timeLeftAtStart = 0;
  const sourceOf = (file = '', line?: number): Look['source'] => ({
    file: game.find(pathInGame(file) ?? '') ?? joinPath((current ?? mods[0]).folder, 'init.lua'),
    ...(line && line > 0 && { line }),
  });

  function hear(text: string): void {
    const message: Message = JSON.parse(text);
    if ('starts' in message) {
      current = mods[message.starts];
      timeLeftAtStart = game.timeLeft();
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
    const latestStart = performance.now() + MILLISECONDS_TO_START;
    // The game's clock starts with the first mod, since a browser may have to download the sandbox.
    const isOverdue = (): boolean =>
      current ? game.timeLeft() <= Math.max(0, timeLeftAtStart - MILLISECONDS_OF_MOD) : performance.now() > latestStart;
    const failure = await runLua(programOf(mods, skipped), {
      hear,
      answer: (question) => answer(game, question),
      isOverdue,
    });
    if (failure === undefined) break;
    reportFailure(game, { failure, isLimit: current !== undefined }, sourceOf());
    if (!current || current === mods.at(-1)) break;
    skipped.add(current);
  }
  return [...definitions.values()];
}
