import { createContext } from '../../../../src/core/context.js';
import { readLooks } from '../../../../src/games/blitz3d/source/index.js';
import { memoryFiles } from '../../../../src/index.js';
import { ScriptFiles } from '../../../../src/run/game-data/files.js';
import type { ClipCut } from '../../../../src/scene/edit-options.js';

const NAMED_FILE = /"([\w/]+\.(?:x|b3d|3ds|md2|png))"/g;

/** Reads a game. Each model and image that `main.bb` spells out is an empty file, unless it is given. The clock stands still. */
export async function read(main: string, others: Record<string, string | Uint8Array> = {}) {
  const named = Object.fromEntries([...main.matchAll(NAMED_FILE)].map(([, path]) => [path, '']));
  const all = Object.entries({ ...named, 'main.bb': main, ...others });
  const files = memoryFiles(
    all.map(([path, data]) => [path, typeof data === 'string' ? new TextEncoder().encode(data) : data]),
  );
  const context = createContext({});
  const game = new ScriptFiles({ path: '', folder: '', files, paths: all.map(([path]) => path) }, context);
  const looks = await readLooks({ ...game, timeLeft: () => 4000 });
  return { looks, diagnostics: context.report.diagnostics };
}

/** Each skin as "model texture". */
export async function skins(main: string, others?: Record<string, string>) {
  const { looks, diagnostics } = await read(main, others);
  if (diagnostics.length > 0) throw new Error(diagnostics[0].message);
  return [
    ...new Set(looks.flatMap(({ model, options }) => (options.texture ? `${model} ${options.texture}` : []))),
  ].sort();
}

/** The options of each model's usual look. */
export async function usual(main: string, others?: Record<string, string | Uint8Array>) {
  const { looks } = await read(main, others);
  return Object.fromEntries(looks.filter(({ isUsual }) => isUsual).map(({ model, options }) => [model, options]));
}

/** Each clip as "model first-last", with "@rate" if it has one. */
export async function clips(main: string) {
  return Object.entries(await usual(main))
    .flatMap(([model, { addClips = {} }]) =>
      Object.values(addClips as Record<string, ClipCut>).map(
        ({ start, end, rate }) => `${model} ${start}-${end}${rate ? `@${rate}` : ''}`,
      ),
    )
    .sort();
}

export const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));
