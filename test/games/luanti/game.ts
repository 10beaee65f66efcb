import { Reporter } from '../../../src/core/diagnostics.js';
import { joinPath } from '../../../src/core/files/paths.js';
import { DEFAULT_LIMITS } from '../../../src/core/limits.js';
import type { GameFiles } from '../../../src/games/game-data.js';
import { readLooks } from '../../../src/games/luanti/looks.js';
import { findMods } from '../../../src/games/luanti/mods.js';
import { runMods } from '../../../src/games/luanti/sandbox.js';

/** Without `hasClock` time stands still, so that only steps can end a script. */
export function gameOf(texts: Record<string, string>, hasClock = false) {
  const start = process.cpuUsage();
  const asked: string[] = [];
  const report = new Reporter();
  const find = (...parts: string[]) => {
    const path = joinPath(...parts.filter(Boolean));
    return path in texts ? path : undefined;
  };
  const game: GameFiles = {
    paths: Object.keys(texts).sort(),
    find,
    read: async () => undefined,
    readScene: async () => undefined,
    async readText(path) {
      asked.push(path);
      return texts[path];
    },
    timeLeft: () => 60_000 - (hasClock ? process.cpuUsage(start).user / 1000 : 0),
    report,
    reportAbout: () => report,
    limits: DEFAULT_LIMITS,
  };
  return { game, asked };
}

/** Mods by name, each with only an init.lua. */
export const modsOf = (scripts: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(scripts).flatMap(([name, script]) => [
      [`${name}/mod.conf`, ''],
      [`${name}/init.lua`, script],
    ]),
  );

export async function run(texts: Record<string, string>, hasClock?: boolean) {
  const { game, asked } = gameOf(texts, hasClock);
  const definitions = await runMods(game, await findMods(game));
  return { definitions, names: definitions.map(({ name }) => name), asked, diagnostics: game.report.diagnostics };
}

/** `media` lists empty files. */
export async function looksOf(texts: Record<string, string>, media: string[]) {
  const { game } = gameOf({ ...texts, ...Object.fromEntries(media.map((path) => [path, ''])) });
  return { looks: await readLooks(game), diagnostics: game.report.diagnostics };
}
