// Where a file stands in the game's Data folder.
import { type FileSource, spellingsOf } from '../../../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  isAbsolutePath,
  joinPath,
  pathSegments,
  stemOf,
  withoutExtension,
} from '../../../core/files/paths.js';
import { IMAGE_EXTENSIONS } from '../../../image/formats.js';

/** The folders of Data that hold geometry. */
export type Home = 'Maps' | 'Items' | 'Models';

export interface GameLayout {
  /** The folder that is, or would be, the game's Data. */
  data: string;
  home: Home;
  /** Whether the path leaves no doubt that it is in the game's layout. Only then is anything written under `data`. */
  isInGame: boolean;
  /** From `data`, in the order of the game's search. The file's own is first. */
  textureFolders: string[];
}

const MOST_SUBFOLDERS = 3;

function createLayout(path: string, data: string, home: Home, isInGame: boolean): GameLayout {
  const folders = { Maps: `Textures/Levels/${stemOf(path)}`, Items: 'Textures/Items', Models: 'Textures/Models' };
  return { data, home, isInGame, textureFolders: [...new Set([folders[home], folders.Items, folders.Models])] };
}

/** `homes` are the folders that a format belongs in, the usual one first. */
export function layoutOf(path: string, homes: Home[]): GameLayout {
  let folder = folderOf(path);
  for (let depth = 0; depth <= MOST_SUBFOLDERS; depth++) {
    const name = fileNameOf(folder).toLowerCase();
    const data = folderOf(folder);
    const home = homes.find((known) => known.toLowerCase() === name);
    if (home) return createLayout(path, data, home, depth === 0 || fileNameOf(data).toLowerCase() === 'data');
    folder = data;
  }
  return createLayout(path, folderOf(folderOf(path)), homes[0], false);
}

/** A folder below `root` in each letter case that exists. The parts that do not exist are spelt as given. */
export async function spellFolder(files: FileSource, root: string, relative: string): Promise<string[]> {
  let folders = [root];
  const segments = pathSegments(joinPath(relative));
  for (const [depth, segment] of segments.entries()) {
    const inner: string[] = [];
    for (const folder of folders) {
      for (const name of await spellingsOf(files, folder, segment)) inner.push(joinPath(folder, name));
    }
    if (inner.length === 0) return [joinPath(folders[0], segments.slice(depth).join('/'))];
    folders = inner;
  }
  return folders;
}

/** In the order in which the game tries them, whatever extension a name has. */
export const GAME_EXTENSIONS = ['.dds', '.tga', '.bmp'];

/** Without its folders, and without its extension if that is an image's: "wall.01" is all stem. */
export function textureStemOf(name: string): string {
  const file = fileNameOf(name);
  return IMAGE_EXTENSIONS.has(extensionOf(file)) ? withoutExtension(file) : file;
}

/** The folders that a name leads through; empty for a bare name, and for a path on its author's disk. */
export function pathInName(name: string): string {
  return /[\\/]/.test(name) && !isAbsolutePath(name) ? folderOf(name) : '';
}

/** Where the game looks for the names that lead through `path`, from its Data folder. */
export function gameFoldersFor(path: string, { textureFolders }: GameLayout): string[] {
  if (path === '') return textureFolders;
  return [joinPath(textureFolders[0], path), joinPath('Textures', path), ...textureFolders];
}

export const DAT_HOMES: Home[] = ['Items', 'Maps'];
