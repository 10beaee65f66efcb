// Writes what a game's own files say of its models, as a recipe that the user can correct.

import { plural, Reporter } from '../core/diagnostics.js';
import { folderOf } from '../core/files/paths.js';
import { encodeText } from '../core/text/text.js';
import { GAME_DATA } from '../games/codes.js';
import { diskFiles, displayPath, toSourcePath } from '../node/disk.js';
import { FileWriter } from '../node/write.js';
import type { SaveResult } from '../pipeline/save.js';
import { movedRules } from '../run/learnt-rules.js';
import { recipeJson } from '../run/recipe-format.js';
import { openRun } from '../run/run.js';
import { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { commit } from './commit.js';
import { optionsOf } from './flags.js';
import { findInputs } from './inputs.js';

export async function run(game: string, flags: CommandFlags): Promise<number> {
  const options = optionsOf(flags);
  const output = toSourcePath(flags.output as string);
  const inputs = await findInputs([game]);
  const batch = new Batch(flags);
  const { games, problems } = await openRun({ files: diskFiles('.', options), inputs, options }).gameData();
  for (const { input, diagnostics } of problems) batch.add(input, diagnostics);
  const rules = games.flatMap(({ recipe }) => movedRules(recipe, folderOf(output)));
  const make = async (): Promise<SaveResult> => {
    const report = new Reporter();
    report.addAll(games.flatMap(({ diagnostics }) => diagnostics));
    if (rules.length === 0) report.add(GAME_DATA.NONE, 'The recipe has no rules.');
    return { files: [{ path: output, bytes: encodeText(recipeJson(rules)) }], diagnostics: report.diagnostics };
  };
  if (inputs.files.length === 0 && problems.length > 0) return batch.finish('done');
  // A recipe that is there already may hold the user's corrections, so only --force replaces it.
  const { files, replaced, diagnostics } = await commit(make, new FileWriter({ force: flags.force }), { output });
  batch.add(toSourcePath(game), diagnostics, { outputs: files.map(({ path }) => path), replaced });
  batch.engines = games.flatMap(({ engines }) => engines);
  if (files.length > 0) batch.tell(`${displayPath(output)} has ${plural(rules.length, 'rule')}.`);
  return batch.finish('done');
}
