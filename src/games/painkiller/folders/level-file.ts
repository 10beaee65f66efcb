// Levels/<name>/<name>.CLevel says which map a level uses, and how. It is Lua, which is matched and never run.
import { type FileSource, findFile, listFolder } from '../../../core/files/file-source.js';
import { fileNameOf, stemOf } from '../../../core/files/paths.js';
import { decodeTextFile } from '../../../core/text/text.js';
import { spellFolder } from './layout.js';

export interface LevelSettings {
  /** The file name of the level's geometry. */
  map: string;
  /** What the game multiplies the map by. */
  scale: number;
  /** Whether lightmaps count double. */
  overbright: boolean;
}

const DEFAULT_SCALE = 0.3;
const ASSIGNMENT = /^[ \t]*o\.(\w+)[ \t]*=[ \t]*(?:"([^"\r\n]*)"|'([^'\r\n]*)'|([^\s;]+?)(?=--|[\s;]|$))/gm;

export function parseLevelFile(bytes: Uint8Array): LevelSettings {
  const values = new Map<string, string>();
  for (const [, key, quoted, singleQuoted, bare] of decodeTextFile(bytes).matchAll(ASSIGNMENT)) {
    values.set(key.toLowerCase(), quoted ?? singleQuoted ?? bare);
  }
  const scale = Number(values.get('scale'));
  return {
    map: fileNameOf(values.get('map') ?? ''),
    scale: scale > 0 && scale < Infinity ? scale : DEFAULT_SCALE,
    overbright: values.get('overbright')?.toLowerCase() === 'true',
  };
}

/** The level that uses a map: its namesake if that does, else the first by name. */
export async function findLevel(
  files: FileSource,
  data: string,
  mapPath: string,
): Promise<(LevelSettings & { level: string }) | undefined> {
  const map = fileNameOf(mapPath).toLowerCase();
  for (const folder of await spellFolder(files, data, 'Levels')) {
    for (const name of [stemOf(mapPath), ...(await listFolder(files, folder)).toSorted()]) {
      const file = await findFile(files, folder, `${name}/${name}.CLevel`);
      const settings = file && parseLevelFile(file.bytes);
      if (file && settings?.map.toLowerCase() === map) return { ...settings, level: stemOf(file.path) };
    }
  }
  return undefined;
}
