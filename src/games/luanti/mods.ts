// Which folders are mods, and the order in which Luanti loads them.

import { groupBy } from '../../core/collections.js';
import { fileNameOf, folderOf, joinPath, pathSegments } from '../../core/files/paths.js';
import type { GameFiles } from '../game-data.js';

export interface Mod {
  name: string;
  folder: string;
  depends: string[];
  optional: string[];
}

const MOD_NAME = /^\w+$/;
const OWN_PATH = /(?:=|dofile ?\() ?(?:minetest|core)\.get_modpath ?\(? ?["'](\w+)["']/g;

/** Of several paths, the first that shares most folders with `from`. */
export function nearest<Item>(items: readonly Item[], pathOf: (item: Item) => string, from: string): Item | undefined {
  const own = pathSegments(from);
  const shared = (item: Item): number => {
    const parts = pathSegments(pathOf(item));
    const first = own.findIndex((part, at) => part !== parts[at]);
    return first < 0 ? own.length : first;
  };
  return items.reduce<Item | undefined>(
    (best, item) => (best && shared(best) >= shared(item) ? best : item),
    undefined,
  );
}

/** The settings of a mod.conf. A value in triple quotes may span lines. */
function readConf(text: string): Map<string, string> {
  const settings = text.matchAll(/^[ \t]*(\w+)[ \t]*=[ \t]*(?:"""([^"]*(?:"(?!"")[^"]*){0,99})"""|(.*))/gm);
  return new Map([...settings].map(([, key, long, short]) => [key, (long ?? short).trim()]));
}

function isModFolder(game: GameFiles, folder: string): boolean {
  if (game.find(folder, 'mod.conf') || game.find(folder, 'depends.txt')) return true;
  const above = folderOf(folder);
  return fileNameOf(above) === 'mods' || Boolean(game.find(above, 'modpack.conf') ?? game.find(above, 'modpack.txt'));
}

/** A download's folder, such as "nssm-master", is not named as the mod is. Its script tells the name that it expects. */
function guessName(folderName: string, script: string, dependencies: ReadonlySet<string>): string {
  const asked = [...script.matchAll(OWN_PATH)].map(([, name]) => name).filter((name) => !dependencies.has(name));
  if (asked.includes(folderName)) return folderName;
  const globals = new Set(script.match(/^\w+(?= ?=)/gm));
  const defined = asked.find((name) => globals.has(name));
  return defined ?? (MOD_NAME.test(folderName) ? folderName : (asked[0] ?? /\w+/.exec(folderName)?.[0] ?? 'mod'));
}

async function readMod(game: GameFiles, folder: string): Promise<Mod> {
  const textOf = async (name: string): Promise<string> => (await game.readText(joinPath(folder, name))) ?? '';
  const conf = readConf(await textOf('mod.conf'));
  const words = (text = ''): string[] => text.match(/\w+\??/g) ?? [];
  const isListed = conf.has('depends') || conf.has('optional_depends');
  const listed = isListed
    ? [...words(conf.get('depends')), ...words(conf.get('optional_depends')).map((name) => `${name}?`)]
    : words(await textOf('depends.txt'));
  const depends = listed.filter((name) => !name.endsWith('?'));
  const optional = listed.filter((name) => name.endsWith('?')).map((name) => name.replaceAll('?', ''));
  const stated = conf.get('name') ?? '';
  const name = MOD_NAME.test(stated)
    ? stated
    : guessName(fileNameOf(folder), await textOf('init.lua'), new Set([...depends, ...optional]));
  return { name, folder, depends, optional };
}

/** Each mod comes after those that it depends on. */
export async function findMods(game: GameFiles): Promise<Mod[]> {
  const folders = game.paths
    .filter((path) => fileNameOf(path).toLowerCase() === 'init.lua')
    .map(folderOf)
    .filter((folder) => isModFolder(game, folder));
  const mods: Mod[] = [];
  for (const folder of folders) mods.push(await readMod(game, folder));
  const byName = groupBy(mods, ({ name }) => name);
  const [seen, ordered] = [new Set<Mod>(), new Set<Mod>()];
  const waiting = mods.toReversed();
  for (let mod = waiting.pop(); mod; mod = waiting.pop()) {
    if (seen.has(mod)) {
      ordered.add(mod);
      continue;
    }
    seen.add(mod);
    waiting.push(mod);
    for (const name of [...mod.depends, ...mod.optional].reverse()) {
      const other = nearest(byName.get(name) ?? [], ({ folder }) => folder, mod.folder);
      if (other && !seen.has(other)) waiting.push(other);
    }
  }
  return [...ordered];
}
