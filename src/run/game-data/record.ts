// What the readers gave, kept beside the ledger with the scripts' hashes. docs/internals/ledger.md describes it.

import * as v from 'valibot';
import { contentKey } from '../../core/binary/bytes.js';
import type { Diagnostic } from '../../core/diagnostics.js';
import type { OutputFile } from '../../core/files/file-source.js';
import { joinPath, RECORDS_FOLDER, relativePath } from '../../core/files/paths.js';
import { checkJson, parseJsonFile } from '../../core/json.js';
import { attempt } from '../../core/recover.js';
import { encodeText } from '../../core/text/text.js';
import type { Look } from '../../games/game-data.js';
import { DIAGNOSTIC } from '../ledger/format.js';
import { BUILD } from '../version.js';
import type { GameSite, LearningSettings } from './types.js';

export interface Reading {
  engines: string[];
  looks: Look[];
  diagnostics: Diagnostic[];
  diagnosticsOfFiles: [path: string, diagnostics: Diagnostic[]][];
  /** Of the files that were read. */
  hashes: [path: string, hash: string][];
}

const text = v.string();

const RECORD = v.object({
  key: text,
  engines: v.array(text),
  hashes: v.array(v.tuple([text, text])),
  diagnostics: v.array(DIAGNOSTIC),
  diagnosticsOfFiles: v.array(v.tuple([text, v.array(DIAGNOSTIC)])),
  looks: v.array(
    v.object({
      model: text,
      options: v.record(text, v.unknown()),
      name: v.optional(text),
      isUsual: v.optional(v.boolean()),
      source: v.object({ file: text, line: v.optional(v.number()) }),
    }),
  ),
});

const hashOf = (value: unknown): string => contentKey(encodeText(JSON.stringify(value)));

/** All that a reading depends on, but for the content of files. */
const keyOf = ({ paths }: GameSite, { limits = {} }: LearningSettings): string =>
  hashOf([BUILD, limits, paths.toSorted()]);

function recordPathOf({ path }: GameSite, folder: string): string {
  const name = hashOf(relativePath(folder, path) ?? path).replace(/\W/g, '');
  return joinPath(folder, RECORDS_FOLDER, `looks-${name}.json`);
}

export function recordOf(reading: Reading, site: GameSite, settings: LearningSettings): OutputFile | undefined {
  const { store } = settings;
  const json = JSON.stringify({ key: keyOf(site, settings), ...reading });
  return store && { path: recordPathOf(site, store.folder), bytes: encodeText(`${json}\n`) };
}

/** An earlier run's reading, if the game has the same files and its scripts are unchanged. */
export function recordedReading(site: GameSite, settings: LearningSettings): Promise<Reading | undefined> {
  const { store } = settings;
  return attempt(async () => {
    const bytes = await store?.files.read(recordPathOf(site, store.folder));
    if (!bytes) return undefined;
    const { key, ...reading } = checkJson(RECORD, parseJsonFile(bytes, 'The record'), 'the record');
    if (key !== keyOf(site, settings)) return undefined;
    const listed = new Set(site.paths);
    for (const [path, hash] of reading.hashes) {
      const script = listed.has(path) && (await site.files.read(joinPath(site.folder, path)));
      if (!script || contentKey(script) !== hash) return undefined;
    }
    return reading as Reading;
  });
}
