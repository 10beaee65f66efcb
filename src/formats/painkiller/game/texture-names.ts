import { extensionOf, fileNameOf, folderOf, isAbsolutePath, joinPath, withoutExtension } from '../../../core/paths.js';
import { IMAGE_EXTENSIONS } from '../../../image/formats.js';
import type { GameLayout } from './layout.js';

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
