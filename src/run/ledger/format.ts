// A ledger as a file. Its paths start at the folder that holds ".relicmesh". docs/internals/ledger.md describes it.

import * as v from 'valibot';
import { getOrCreate, memoized } from '../../core/collections.js';
import { type Diagnostic, quote } from '../../core/diagnostics.js';
import type { Lookup } from '../../core/files/cache.js';
import { describePath, type FileSource } from '../../core/files/file-source.js';
import { isAbsolutePath, joinPath, relativePath, rootOf } from '../../core/files/paths.js';
import { checkJson, parseJsonFile } from '../../core/json.js';
import { encodeText } from '../../core/text/text.js';
import { checkOptions, mapOptionPaths } from '../../pipeline/options.js';
import type { PlannedFile } from '../outputs/plan.js';

const VERSION = 1;

/**
 * - `made`: a run created it. It is updated and removed as its sources change, and is never an input.
 * - `game`: a run wrote it, but it stands for a file of a game that was there before. It is only updated.
 * - `used`: a model refers to it, and no run wrote it.
 */
export type Role = 'made' | 'game' | 'used';

export interface RecordedFile extends PlannedFile {
  role: Role;
}

/** What tells one command's assets from another's in the same folder. */
export interface RunKey {
  input: string;
  output: string;
  /** The glob, the target format and the selected models. */
  choice: string;
}

export interface AssetRecord {
  run: RunKey;
  input: string;
  entry?: string;
  variant?: string;
  /** The output that it asked for. */
  wanted: string;
  /** The `BUILD` that converted it. */
  build: string;
  options: object;
  lookups: Lookup[];
  /** The model first. */
  outputs: RecordedFile[];
  reused: RecordedFile[];
  /** With the marks of `withPathsMarked`. */
  diagnostics: Diagnostic[];
  isUntextured?: boolean;
}

/** What converting an asset adds to its record. */
export type MadeRecord = Pick<AssetRecord, 'lookups' | 'outputs' | 'reused' | 'diagnostics' | 'isUntextured'>;

const text = v.string();
const texts = v.array(text);
const path = v.pipe(
  text,
  v.check((given) => !isAbsolutePath(given)),
);
const files = v.array(
  v.object({ path, hash: text, role: v.picklist(['made', 'game', 'used']), isExclusive: v.optional(v.boolean()) }),
);
const lookups = v.array(
  v.tuple([v.picklist(['read', 'list', 'below']), path, text, v.optional(v.union([text, texts]))]),
);
const number = v.optional(v.number());

export const DIAGNOSTIC = v.object({
  code: text,
  severity: v.picklist(['warning', 'info']),
  message: text,
  advice: text,
  count: v.number(),
  others: texts,
  subjects: texts,
  options: texts,
  command: v.optional(text),
  isImportant: v.optional(v.boolean()),
  file: v.optional(text),
  place: v.optional(v.object({ line: number, column: number, offset: number, field: v.optional(text) })),
});

const RECORD = v.object({
  run: v.object({ input: path, output: path, choice: text }),
  input: path,
  entry: v.optional(text),
  variant: v.optional(text),
  wanted: path,
  build: text,
  options: v.record(text, v.unknown()),
  outputs: v.pipe(files, v.minLength(1)),
  reused: files,
  diagnostics: v.array(DIAGNOSTIC),
  isUntextured: v.optional(v.boolean()),
  lookups: v.object({ input: lookups, output: lookups }),
});

const LEDGER = v.object({ version: v.literal(VERSION), assets: v.array(RECORD) });

/** It stands for the drive of the inputs, where that is not the ledger's. */
const OTHER_DRIVE = '*';

const MARKED = /"\{\{(.*?)\}\}"/g;

function mapTexts(diagnostics: Diagnostic[], change: (text: string) => string): Diagnostic[] {
  return diagnostics.map((given) => {
    const changed = { ...given, message: change(given.message), others: given.others.map(change) };
    if (given.file !== undefined) changed.file = change(`"${given.file}"`).slice(1, -1);
    return changed;
  });
}

/** A message shows a path from the working folder, or whole. A ledger has "{{path}}" in its place. */
export function withPathsMarked(diagnostics: Diagnostic[], shown: Map<string, string>): Diagnostic[] {
  const mark = (quoted: string): string => {
    const found = shown.get(quoted) ?? shown.get(quote(quoted.slice(1, -1)));
    return found === undefined ? quoted : `"{{${found}}}"`;
  };
  return mapTexts(diagnostics, (message) => message.replace(/"[^"]*"/g, mark));
}

export function withPathsShown(diagnostics: Diagnostic[], source: FileSource): Diagnostic[] {
  return mapTexts(diagnostics, (message) =>
    message.replace(MARKED, (_, marked) => quote(describePath(source, marked))),
  );
}

/** All of a record but its lookups, with each path changed. */
function mapPaths(
  record: Omit<AssetRecord, 'lookups'>,
  change: (path: string) => string,
): Omit<AssetRecord, 'lookups'> {
  const each = (files: RecordedFile[]): RecordedFile[] =>
    files.map(({ path, hash, isExclusive, role }) => ({ path: change(path), hash, isExclusive, role }));
  const { run, input, entry, variant, wanted, build, options, outputs, reused, diagnostics, isUntextured } = record;
  return {
    run: { input: change(run.input), output: change(run.output), choice: run.choice },
    input: change(input),
    entry,
    variant,
    wanted: change(wanted),
    build,
    options: mapOptionPaths(options, change),
    outputs: each(outputs),
    reused: each(reused),
    diagnostics: mapTexts(diagnostics, (message) => message.replace(MARKED, (_, marked) => `"{{${change(marked)}}}"`)),
    isUntextured,
  };
}

/** Gives the function that writes a folder's ledger, one asset to a line. A run does so often, so each line is kept. */
export function ledgerWriter(folder: string): (records: AssetRecord[]) => Uint8Array {
  const store = memoized(
    (whole) =>
      (relativePath(folder, whole) ?? joinPath(OTHER_DRIVE, joinPath(whole).slice(rootOf(whole).length))) || '.',
  );
  const lines = new Map<AssetRecord, string>();
  const lineOf = (record: AssetRecord): string => {
    const lookups: Record<Lookup['side'], unknown[]> = { input: [], output: [] };
    for (const { side, kind, path: at, answer, filter } of record.lookups)
      lookups[side].push(filter === undefined ? [kind, store(at), answer] : [kind, store(at), answer, filter]);
    return `\n${JSON.stringify(Object.assign(mapPaths(record, store), { lookups }))}`;
  };
  return (records) => {
    const assets = records.map((record) => getOrCreate(lines, record, () => lineOf(record)));
    return encodeText(`{"version":${VERSION},"assets":[${assets.join(',')}\n]}\n`);
  };
}

/** It raises for a ledger that is damaged, or of a later version. */
export function readLedger(bytes: Uint8Array, folder: string, otherDrive: string): AssetRecord[] {
  const restore = memoized((stored) =>
    stored.startsWith(OTHER_DRIVE) ? joinPath(otherDrive, stored.slice(1)) : joinPath(folder, stored),
  );
  return checkJson(LEDGER, parseJsonFile(bytes, 'The ledger'), 'the ledger').assets.map((stored) => {
    checkOptions(stored.options);
    const all = (['input', 'output'] as const).flatMap((side) =>
      stored.lookups[side].map(
        ([kind, at, answer, filter]): Lookup => ({ side, kind, path: restore(at), filter, answer }),
      ),
    );
    return { ...mapPaths(stored, restore), lookups: all };
  });
}
