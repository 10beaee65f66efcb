// From a game's looks to the rules of a recipe.

import { getOrCreate, groupBy } from '../../core/collections.js';
import { plural, quote, type Reporter } from '../../core/diagnostics.js';
import { isAbsolutePath, joinPath, pathSegments, safeFileName, stemOf } from '../../core/files/paths.js';
import { UniqueNames } from '../../core/text/names.js';
import { GAME_DATA } from '../../games/codes.js';
import type { Look, LookOptions } from '../../games/game-data.js';
import { splitWrapper } from '../../pipeline/detect.js';
import { declaredOptions, pathsInOptions } from '../../pipeline/options.js';
import { MARKED_OPTIONS } from '../../scene/edit-options.js';
import { keyOfOptions, literalPattern, type RecipeRule } from '../recipe-format.js';

const MOST_LOOKS_OF_MODEL = 256;
const LONGEST_HINT = 60;

const leavesGame = (path: string): boolean => isAbsolutePath(path) || pathSegments(joinPath(path))[0] === '..';

/** Without the options that are ill-formed, that are for writing, or that name a file outside the game. */
function usableOptions({ model, options, source }: Look, report: Reporter): LookOptions {
  const isUsable = ([name, value]: [string, unknown]): boolean => {
    if (value === undefined || value === null) return false;
    const option = declaredOptions().get(name);
    const isValid = option && option.on !== 'save' && option.type.accepts(value);
    if (isValid && !pathsInOptions({ [name]: value }).some(leavesGame)) return true;
    const message = `What it gives as ${quote(name)} of ${quote(model)} cannot be used.`;
    report.forFile(source.file).add(GAME_DATA.UNREADABLE, message, { place: { line: source.line } });
    return false;
  };
  return Object.fromEntries(Object.entries(options).filter(isUsable));
}

/** What may tell a look from the model's others: its own name, and an image that not all of them show. */
function nameHintsOf(looks: Look[]): string[] {
  const images = looks.map(({ options }) => [...new Set(pathsInOptions(options).map(stemOf))]);
  const uses = groupBy(images.flat(), (image) => image);
  const namesakes = groupBy(looks, ({ name }) => name?.toLowerCase());
  const usesOf = (image: string): number => uses.get(image)?.length ?? 0;
  return looks.map(({ name }, i) => {
    if (name && namesakes.get(name.toLowerCase())?.length === 1) return name;
    const [rarest] = images[i].toSorted((a, b) => usesOf(a) - usesOf(b));
    if (rarest === undefined || usesOf(rarest) === looks.length) return name ?? '';
    return name && usesOf(rarest) > 1 ? joined(name, rarest) : rarest;
  });
}

/** "cow" with "brown" or "cow_brown" gives "cow_brown". */
function joined(stem: string, hint: string): string {
  if (hint === '') return stem;
  return hint.toLowerCase().startsWith(stem.toLowerCase()) ? hint : `${stem}_${hint}`;
}

function rulesOfModel(match: string, given: Look[], report: Reporter): RecipeRule[] {
  const own: Look = { model: match, options: {}, source: { file: match } };
  const distinct = new Map<string, Look>();
  for (const look of [given.find(({ isUsual }) => isUsual) ?? own, ...given])
    getOrCreate(distinct, keyOfOptions(look.options), () => look);
  const looks = [...distinct.values()].slice(0, MOST_LOOKS_OF_MODEL);
  if (looks.length < distinct.size) {
    const message = `${quote(match)} has ${plural(distinct.size, 'look')}, of which ${looks.length} are taken.`;
    report.add(GAME_DATA.STOPPED, message);
  }
  const stem = stemOf(splitWrapper(match).inner);
  const names = new UniqueNames();
  names.take(stem);
  const hints = nameHintsOf(looks);
  const marked = looks.map(({ options }) => markedAsGameData(options));
  // A rule without `as` holds for the model's variants too, so each of those resets the options that it does not share.
  const resets = Object.fromEntries(Object.keys(marked[0]).map((name) => [name, null]));
  return looks.flatMap(({ source: { file, line }, options }, i): RecipeRule[] => {
    const comment = line === undefined ? file : `${file}:${line}`;
    if (i === 0) return Object.keys(options).length > 0 ? [{ match, comment, ...marked[0] }] : [];
    const wanted = safeFileName(joined(stem, hints[i].slice(0, LONGEST_HINT)).replace(/[{}]/g, '_').slice(0, 110));
    return [{ match, as: names.take(wanted), comment, ...resets, ...marked[i] }];
  });
}

function markedAsGameData(options: LookOptions): LookOptions {
  return Object.keys(options).some((name) => MARKED_OPTIONS.includes(name)) ? { ...options, fromGame: true } : options;
}

/** `paths` are the game's files. A model's usual look is its plain rule, and each other look a variant. */
export function rulesOfLooks(looks: Look[], paths: Set<string>, report: Reporter): RecipeRule[] {
  const usable = looks.flatMap((look) =>
    paths.has(look.model) ? { ...look, options: usableOptions(look, report) } : [],
  );
  return [...groupBy(usable, ({ model }) => model)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([model, own]) =>
      rulesOfModel(model, own, report).map((rule) => ({ ...rule, match: literalPattern(model) })),
    );
}
