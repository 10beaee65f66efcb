// Recognises a game by the names of its files. What reads it is loaded only then.

import { getOrCreate } from '../../core/collections.js';
import { Reporter } from '../../core/diagnostics.js';
import type { CachedFiles } from '../../core/files/cached-files.js';
import { fileNameOf, foldersAbove, isBelow, joinPath } from '../../core/files/paths.js';
import { walkFolder } from '../../core/files/walk.js';
import type { GameData } from '../../games/game-data.js';
import type { MountedArchive } from '../../pipeline/archive.js';
import { GAMES } from '../../pipeline/table.js';
import type { Recipe } from '../recipe.js';
import type { GameSite, LearningSettings, LearntGame } from './types.js';

function readersFor(paths: readonly string[]): GameData[] {
  const names = paths.map((path) => fileNameOf(path).toLowerCase());
  return GAMES.flatMap(({ data }) => (data && names.some((name) => data.isScript(name)) ? data : []));
}

/** Links to folders are not followed, since a script must not read what lies outside its game. */
function filesBelow(files: CachedFiles, folder: string): Promise<string[]> {
  if (!files.entries) return files.below(folder);
  return walkFolder(files, folder, {
    skips: ({ name, kind, link }) => link !== undefined || (kind === 'folder' && name.startsWith('.')),
    onFault: () => {},
  });
}

/** Reads each game once. */
export class GameFinder {
  readonly #games: LearntGame[] = [];
  readonly #taken = new Set<string>();
  readonly #byPath = new Map<string, Promise<Recipe | undefined>>();

  constructor(private readonly settings: LearningSettings) {}

  /** In the order in which they were asked for. Their `diagnostics` include those of the files that were taken. */
  get games(): LearntGame[] {
    return this.#games.map((game) => {
      const report = new Reporter();
      report.addAll(game.diagnostics);
      for (const [path, diagnostics] of game.diagnosticsOfFiles) {
        const isTaken = foldersAbove(joinPath(game.recipe.folder, path)).some((each) => this.#taken.has(each));
        if (isTaken) report.addAll(diagnostics);
      }
      return { ...game, diagnostics: report.diagnostics };
    });
  }

  /** Notes that the run takes this file, or this whole folder. */
  take(path: string): void {
    this.#taken.add(joinPath(path));
  }

  /** `known` gives the folder's files, if they have been listed already. */
  inFolder(files: CachedFiles, path: string, known?: () => string[]): Promise<Recipe | undefined> {
    return getOrCreate(this.#byPath, joinPath(path), async () => {
      if (known && readersFor(known()).length === 0) return undefined;
      return this.#learn({ path, files, folder: joinPath(path), paths: await filesBelow(files, joinPath(path)) });
    });
  }

  inArchive({ path, inside, folder, entries }: MountedArchive): Promise<Recipe | undefined> {
    return getOrCreate(this.#byPath, path, () => this.#learn({ path, files: inside, folder, paths: entries }));
  }

  async #learn(site: GameSite): Promise<Recipe | undefined> {
    const readers = readersFor(site.paths);
    if (readers.length === 0) return undefined;
    const game = await (await import('./learn.js')).learnGame(site, readers, this.settings);
    this.#games.push(game);
    return game.recipe.rules.length > 0 ? game.recipe : undefined;
  }
}

/** Whether `root` is the folder of the game that a file belongs to. */
export const isRootOf = (root: string | undefined, path: string): root is string =>
  root !== undefined && isBelow(joinPath(root), path);
