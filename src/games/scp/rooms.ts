import { extensionOf } from '../../core/files/paths.js';
import type { GameFiles, Look } from '../game-data.js';

/** Each room with its props, in a folder that has models for them. */
export async function readRooms({ paths }: GameFiles): Promise<Look[]> {
  if (!paths.some((path) => ['.x', '.b3d', '.3ds'].includes(extensionOf(path)))) return [];
  const rooms = paths.filter((path) => extensionOf(path) === '.rmesh');
  return rooms.map((model) => ({ model, options: { props: true }, isUsual: true, source: { file: model } }));
}
