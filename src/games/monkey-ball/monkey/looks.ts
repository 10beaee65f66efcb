import { folderOf } from '../../../core/files/paths.js';
import type { GameFiles, Look } from '../../game-data.js';
import { monkeyOfPath } from './characters.js';

/** The monkeys in their full detail, where the game's skeletons are at hand to assemble them. */
export async function readMonkeys({ paths, find }: GameFiles): Promise<Look[]> {
  return paths.flatMap((model): Look | [] => {
    const monkey = /_h\.gma(\.lz)?$/i.test(model) && monkeyOfPath(model);
    const folder = folderOf(model);
    const file = monkey && (find(folder, 'motskl.bin') ?? find(folderOf(folder), 'motskl.bin'));
    return monkey && file ? { model, options: { character: true }, name: monkey.name, source: { file } } : [];
  });
}
