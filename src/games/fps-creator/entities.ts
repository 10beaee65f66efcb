// The look that an .fpe file gives its model.

import { quote } from '../../core/diagnostics.js';
import {
  extensionOf,
  folderOf,
  foldersAbove,
  foldPath,
  isContainedPath,
  joinPath,
  stemOf,
  withoutExtension,
} from '../../core/files/paths.js';
import type { Vec3 } from '../../core/math/vector.js';
import type { ClipChoice } from '../../scene/edit-options.js';
import { GAME_DATA } from '../codes.js';
import type { GameFiles, Look, LookOptions } from '../game-data.js';
import { type Fields, numberOf, numbersAfter, parseFields, textOf } from './fields.js';
import { type FileScope, findFirst, imageOptions } from './images.js';

const FRAMES_PER_SECOND = 40;

/** The numbers that the stock scripts play on a character. */
const CHARACTER_CLIPS = new Map([
  [1, 'idle'],
  [2, 'walk'],
  [5, 'run'],
  [51, 'armed_idle'],
  [52, 'armed_walk'],
  [55, 'armed_run'],
]);

/** A range that several numbers share is cut once, under a name if it has one. */
function clipsOf(fields: Fields): ClipChoice {
  const names = numberOf(fields, 'ischaracter') === 0 ? undefined : CHARACTER_CLIPS;
  const byRange = new Map<string, { number: number; start: number; end: number }>();
  for (const number of numbersAfter(fields, 'anim').filter((each) => each < numberOf(fields, 'animmax'))) {
    const [, start, end] = (/^(\d{1,9})[\s,]+(\d{1,9})/.exec(textOf(fields, `anim${number}`)) ?? []).map(Number);
    const earlier = byRange.get(`${start} ${end}`);
    const isBetter = !earlier || (names?.has(number) && !names.has(earlier.number));
    if (start < end && isBetter) byRange.set(`${start} ${end}`, { number, start, end });
  }
  return Object.fromEntries(
    [...byRange.values()].map(({ number, start, end }) => [
      names?.get(number) ?? `anim${number}`,
      { start, end, rate: FRAMES_PER_SECOND, trim: true },
    ]),
  );
}

/** The engine is left-handed, so its turns about X and Y are the other way in glTF. */
function bearingOf(fields: Fields): LookOptions {
  const degrees = (key: string, sign: number): number => (sign * numberOf(fields, key)) % 360 || 0;
  const builtIn = degrees('fixnewy', -1);
  const rotate: Vec3 = [degrees('rotx', -1), degrees('roty', -1), degrees('rotz', 1)];
  const percent = numberOf(fields, 'scale');
  return {
    ...(builtIn !== 0 && { transform: [{ rotate: [0, builtIn, 0] }] }),
    ...(rotate.some(Boolean) && { rotate }),
    ...(percent > 0 && percent !== 100 && { scale: percent / 100 }),
  };
}

/** Undefined if its model is not there. `path` is the .fpe's. */
export async function entityLook(
  fields: Fields,
  path: string,
  scope: FileScope,
): Promise<Pick<Look, 'model' | 'options'> | undefined> {
  const folder = folderOf(path);
  // A .dbo is the engine's own copy of a .x file.
  const given = textOf(fields, 'model');
  const name = extensionOf(given) === '.dbo' ? `${withoutExtension(given)}.x` : given;
  const model = name && (await findFirst(scope, [joinPath(folder, name), joinPath(scope.root, name)]));
  if (!model) return undefined;
  const texturePath = textOf(fields, 'texturepath');
  const folders = [texturePath ? joinPath(scope.root, texturePath) : folder, scope.root];
  const transparency = numberOf(fields, 'transparency');
  const addClips = clipsOf(fields);
  const options: LookOptions = {
    ...(await imageOptions(textOf(fields, 'textured'), folders, textOf(fields, 'effect'), scope)),
    // With 1, the image decides between cutting out and blending.
    ...(transparency !== 1 && { alphaMode: transparency > 1 ? 'blend' : 'opaque' }),
    ...bearingOf(fields),
    ...(Object.keys(addClips).length > 0 && { addClips }),
  };
  return { model, options };
}

export async function readEntities(game: GameFiles): Promise<Look[]> {
  const roots = new Set(game.paths.flatMap((path) => /^(.*?\/)??(?=(entitybank|segments)\/)/i.exec(path)?.[0] ?? []));
  const looks: Look[] = [];
  for (const path of game.paths.filter((each) => extensionOf(each) === '.fpe')) {
    const fields = parseFields((await game.readText(path)) ?? '');
    const stated = fields.get('model');
    if (!stated?.value) continue;
    const root = foldersAbove(folderOf(path)).find((folder) => roots.has(`${folder}/`)) ?? '';
    const look = await entityLook(fields, path, {
      root,
      find: async (named) => game.find(named),
      reaches: isContainedPath,
    });
    const source = { file: path, line: stated.line };
    if (look) looks.push({ ...look, name: stemOf(path), isUsual: true, source });
    else {
      const details = { subjects: [stated.value], place: { line: stated.line } };
      game.reportAbout(path).add(GAME_DATA.FILE_MISSING, `${quote(path)} names ${quote(stated.value)}.`, details);
    }
  }
  // An entity that has its model's name is the usual one.
  const isNamesake = ({ model, name = '' }: Look): boolean => foldPath(stemOf(model)) === foldPath(name);
  return [...looks.filter(isNamesake), ...looks.filter((look) => !isNamesake(look))];
}
