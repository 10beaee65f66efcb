// Runs the readers over one game, or takes what they gave an earlier run.

import { createContext } from '../../core/context.js';
import { Reporter } from '../../core/diagnostics.js';
import { attempt } from '../../core/recover.js';
import { GAME_DATA } from '../../games/codes.js';
import type { GameData } from '../../games/game-data.js';
import { ScriptFiles } from './files.js';
import { type Reading, recordedReading, recordOf } from './record.js';
import { rulesOfLooks } from './rules.js';
import type { GameSite, LearningSettings, LearntGame } from './types.js';

async function readGame(site: GameSite, readers: GameData[], { limits, signal }: LearningSettings): Promise<Reading> {
  const context = createContext({ limits, signal });
  const reading: Reading = { engines: [], looks: [], diagnostics: [], diagnosticsOfFiles: [], hashes: [] };
  for (const { engine, load } of readers) {
    const [read, files] = [await load(), new ScriptFiles(site, context)];
    const looks = await attempt(
      () => read(files),
      ({ message }) => void context.report.add(GAME_DATA.UNREADABLE, message),
    );
    if (files.isOverdue) context.report.add(GAME_DATA.STOPPED, `Reading the scripts of ${engine} took too long.`);
    if (looks?.length) reading.engines.push(engine);
    reading.looks = reading.looks.concat(looks ?? []);
    reading.hashes = reading.hashes.concat([...files.hashes]);
    for (const [path, { diagnostics }] of files.reporters)
      if (diagnostics.length > 0) reading.diagnosticsOfFiles.push([path, diagnostics]);
  }
  return { ...reading, diagnostics: context.report.diagnostics };
}

export async function learnGame(site: GameSite, readers: GameData[], settings: LearningSettings): Promise<LearntGame> {
  const earlier = await recordedReading(site, settings);
  const reading = earlier ?? (await readGame(site, readers, settings));
  const report = new Reporter();
  report.addAll(reading.diagnostics);
  const rules = rulesOfLooks(reading.looks, new Set(site.paths), report);
  // Another run may get further than one that ran out of time.
  const isComplete = reading.diagnostics.every(({ code }) => code !== GAME_DATA.STOPPED.code);
  const isWorthKeeping = !earlier && isComplete && reading.hashes.length > 0;
  return {
    engines: reading.engines,
    recipe: { folder: site.folder, rules },
    diagnostics: report.diagnostics,
    diagnosticsOfFiles: reading.diagnosticsOfFiles,
    record: isWorthKeeping ? recordOf(reading, site, settings) : undefined,
  };
}
