// The looks that a Blitz3D game's source gives its models. docs/games/blitz3d.md says what is read.

import { plural } from '../../../core/diagnostics.js';
import { extensionOf, folderOf, foldersAbove, stemOf } from '../../../core/files/paths.js';
import { GAME_DATA } from '../../codes.js';
import type { GameFiles, Look, LookOptions } from '../../game-data.js';
import { Budget, OUT_OF_STEPS } from './budget.js';
import type { Findings, ModelFindings } from './findings.js';
import { motionOptions, shapeOptions } from './look-options.js';
import { type ModelFacts, readModelFacts } from './model-facts.js';
import { LONGEST_STRING } from './operators.js';
import { Outline } from './outline.js';
import { Sources } from './programs.js';
import { skinOptions, skinSetsOf } from './skins.js';
import type { Place } from './syntax.js';
import { traceProgram } from './trace.js';

const MOST_LOOKS = 1000;

/** Runs `work` for as long as the budget lasts. */
function withinBudget<Result>(game: GameFiles, path: string, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    // The other RangeError is the stack's, where blocks, includes and calls are all nested as deeply as they may be.
    if (error !== OUT_OF_STEPS && !(error instanceof RangeError)) throw error;
    game.report
      .forFile(path)
      .add(GAME_DATA.STOPPED, 'The program is too long or too deeply nested to be followed to its end.');
    return undefined;
  }
}

async function traceGame(game: GameFiles): Promise<{ findings: Findings; programs: string[] }> {
  const budget = new Budget(() => game.timeLeft());
  const sources = new Sources(game, budget);
  await sources.read();
  const findings: Findings = new Map();
  const programs = withinBudget(game, '', () => sources.programs()) ?? [];
  const longStrings = new Set<Place>();
  for (const program of programs) {
    budget.startProgram();
    withinBudget(game, program, () =>
      traceProgram(new Outline(sources.statementsOf(program)), {
        findings,
        steps: budget,
        folder: folderOf(program),
        find: (path) => game.find(path),
        onLongString: (place) => longStrings.add(place),
      }),
    );
  }
  for (const { file, line } of longStrings) {
    const message = `A string grows past ${plural(LONGEST_STRING, 'character')}, and is not followed.`;
    game.report.forFile(file).add(GAME_DATA.STOPPED, message, { place: { line } });
  }
  return { findings, programs };
}

const sourceOf = ({ file, line }: Place): Place => ({ file, line });

/**
 * The file's own textures are the usual look, unless it has none or the program always replaces them. `stems` are those
 * of the game's files.
 */
function looksOf(path: string, model: ModelFindings, facts: ModelFacts, stems: Set<string>): Look[] {
  const namesImages = facts.images?.length !== 0;
  const shared: LookOptions = {
    ...motionOptions(model),
    ...(extensionOf(path) === '.x' && namesImages && { tint: false }),
  };
  const hasImages = facts.images?.some((stem) => stems.has(stem)) ?? true;
  const [own, skinned]: Look[][] = [[], []];
  let isOwnSeen = false;
  let plain: Look | undefined;
  for (const mesh of model.meshes) {
    const options = { ...shared, ...shapeOptions(mesh) };
    const sets = skinSetsOf(mesh, facts);
    const isSeen = !sets.some(([{ isCertain }]) => isCertain);
    const isRepeated = sets.some(([{ path: skin }]) =>
      facts.images?.every((stem) => stem === stemOf(skin).toLowerCase()),
    );
    isOwnSeen ||= isSeen;
    const look = { model: path, options, source: sourceOf(mesh.place) };
    plain ??= look;
    if (hasImages && (isSeen || !isRepeated)) own.push({ ...look, name: isSeen ? undefined : 'original' });
    for (const set of skinned.length < MOST_LOOKS ? sets : [])
      skinned.push({ ...look, options: { ...options, ...skinOptions(set, facts) }, source: sourceOf(set[0].place) });
  }
  own.sort((a, b) => Number(a.name !== undefined) - Number(b.name !== undefined));
  const [usual = plain as Look, ...others] = hasImages && isOwnSeen ? [...own, ...skinned] : [...skinned, ...own];
  return [{ ...usual, isUsual: true }, ...others];
}

/** The .x files that a program loads by names which the trace cannot know, such as a level's props. */
function untracedLooks({ paths }: GameFiles, findings: Findings, programs: string[]): Look[] {
  const byFolder = new Map(programs.toReversed().map((path) => [folderOf(path), path]));
  return paths.flatMap((model) => {
    if (extensionOf(model) !== '.x' || findings.has(model)) return [];
    const [file] = foldersAbove(folderOf(model)).flatMap((folder) => byFolder.get(folder) ?? []);
    return file ? { model, options: { tint: false }, isUsual: true, source: { file } } : [];
  });
}

export async function readLooks(game: GameFiles): Promise<Look[]> {
  const { findings, programs } = await traceGame(game);
  const stems = new Set(game.paths.filter((path) => !findings.has(path)).map((path) => stemOf(path).toLowerCase()));
  const looks: Look[][] = [];
  for (const [path, model] of findings) {
    const skins = model.meshes.flatMap((mesh) => [...mesh.skins.values()]);
    looks.push(looksOf(path, model, await readModelFacts(game, path, skins), stems));
  }
  return [...looks.flat(), ...untracedLooks(game, findings, programs)];
}
