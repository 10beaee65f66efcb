// Takes recorded writes back.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { groupBy } from '../../core/collections.js';
import { type Diagnostic, quote, RelicmeshError, Reporter } from '../../core/diagnostics.js';
import { isAtOrBelow } from '../../core/files/boundary.js';
import { folderOf, foldersAbove, isBelow, joinPath, RECORDS_FOLDER } from '../../core/files/paths.js';
import { attempt } from '../../core/recover.js';
import { ledgerWriter, readLedger } from '../../run/ledger/format.js';
import { lastRunPathOf, ledgerPathOf } from '../../run/ledger/ledgers.js';
import { UNDO } from '../codes.js';
import { displayPath } from '../disk.js';
import { realPathOf } from '../real-path.js';
import { statOf } from '../stat.js';
import { isTemporaryName, temporaryPathIn, writeFailure } from '../write.js';
import { hasJournal, removeIfEmpty } from './folders.js';
import { type FileChange, hashOfFile, Journal, type RecordedWrite } from './journal.js';

export interface UndoResult {
  /** The files that have their earlier bytes again. */
  restored: string[];
  /** The files that the writes had added. */
  removed: string[];
  diagnostics: Diagnostic[];
}

interface Step {
  journal: Journal;
  write: RecordedWrite;
  file: FileChange;
}

const named = (path: string): string => quote(displayPath(path));

/** A folder and all below it, without links and records. */
function foldersBelow(folder: string): string[] {
  const entries = statOf(folder)?.isDirectory() ? readdirSync(folder, { withFileTypes: true }) : undefined;
  const inner = entries?.filter((entry) => entry.isDirectory() && entry.name !== RECORDS_FOLDER);
  return inner ? [folder, ...inner.flatMap(({ name }) => foldersBelow(joinPath(folder, name)))] : [];
}

/** Removes what a killed run left half written. */
function removeTemporaries(folders: string[]): void {
  for (const folder of folders.flatMap((each) => [each, joinPath(each, RECORDS_FOLDER)])) {
    const names = statOf(folder)?.isDirectory() ? readdirSync(folder).filter(isTemporaryName) : [];
    for (const name of names) rmSync(joinPath(folder, name));
  }
}

/** The changes of the writes to a place, the oldest first: of all, or of the last run. */
function stepsFor(place: string, journals: Journal[], all: boolean): Step[] {
  const steps = journals
    .flatMap((journal) => journal.writes.map((write) => ({ journal, write })))
    .filter(({ write }) => isAtOrBelow(place, write.output) || write.files.some(({ path }) => isAtOrBelow(place, path)))
    .sort((a, b) => a.write.run - b.write.run)
    .flatMap(({ journal, write }) => write.files.map((file) => ({ journal, write, file })));
  return steps.filter(({ write }) => all || write.run === steps.at(-1)?.write.run);
}

/** Whether a file holds something that none of its writes put there, and so is someone's work. */
function hasChangedSince(history: Step[]): boolean {
  const [{ file, journal }] = history;
  const now = hashOfFile(file.path);
  const isKnown = now === undefined || now === file.before || history.some((step) => step.file.after === now);
  return !isKnown || !isBelow(journal.folder, realPathOf(file.path));
}

function checkKept({ journal, file: { path, before } }: Step): void {
  if (before !== undefined && hashOfFile(path) !== before && hashOfFile(journal.keptPath(before)) !== before)
    throw new RelicmeshError(UNDO.VERSION_NOT_KEPT, `The earlier version of ${named(path)} is not kept.`);
}

function restore({ journal, file: { path, before } }: Step, result: UndoResult): void {
  if (hashOfFile(path) === before) return;
  const temporary = temporaryPathIn(folderOf(path));
  try {
    if (before === undefined) rmSync(path);
    else {
      mkdirSync(folderOf(path), { recursive: true });
      copyFileSync(journal.keptPath(before), temporary);
      renameSync(temporary, path);
    }
  } catch (error) {
    rmSync(temporary, { force: true });
    throw writeFailure(path, error);
  }
  (before === undefined ? result.removed : result.restored).push(path);
}

/** A ledger would go on taking these files for its run's own. */
async function dropFromLedger(folder: string, paths: Set<string>): Promise<void> {
  const path = ledgerPathOf(folder);
  const records = statOf(path) && (await attempt(async () => readLedger(readFileSync(path), folder, '*')));
  const rest = records?.filter(({ outputs }) => !paths.has(outputs[0].path));
  if (!rest || rest.length === records?.length) return;
  if (rest.length > 0) writeFileSync(path, ledgerWriter(folder)(rest));
  else rmSync(path);
  rmSync(lastRunPathOf(folder), { force: true });
  removeIfEmpty(folderOf(path));
}

/**
 * Takes back the last run that wrote to a file or folder; with `all`, every one. A file that has changed since stays as
 * it is, and so do the files that were added with it.
 */
export async function undo(path: string, { all = false }: { all?: boolean } = {}): Promise<UndoResult> {
  const place = realPathOf(path);
  const below = foldersBelow(place);
  const near = [...new Set([...foldersAbove(place), ...below])];
  const journals = near.filter(hasJournal).map((folder) => new Journal(folder));
  const steps = stepsFor(place, journals, all);
  removeTemporaries([...new Set([...below, ...steps.map(({ file }) => folderOf(file.path))])]);
  if (steps.length === 0) throw new RelicmeshError(UNDO.NOTHING, `No write to ${named(path)} is on record.`);

  const report = new Reporter();
  const histories = [...groupBy(steps, ({ file }) => file.path).values()];
  const changed = histories.filter(hasChangedSince);
  for (const [{ journal, file }] of changed) {
    const kept = file.before === undefined ? '' : ` Its earlier bytes are in ${named(journal.keptPath(file.before))}.`;
    report.add(UNDO.FILE_CHANGED, `${named(file.path)} has changed since.${kept}`, { subjects: [file.path] });
  }
  // A model that stays needs the textures that came with it.
  const staying = new Set(changed.flat().flatMap(({ write, file }) => (file === write.files[0] ? write : [])));
  const undone = histories.filter(
    (history) => !changed.includes(history) && !(history[0].file.before === undefined && staying.has(history[0].write)),
  );
  for (const [first] of undone) checkKept(first);

  const result: UndoResult = { restored: [], removed: [], diagnostics: report.diagnostics };
  for (const [first] of undone) restore(first, result);
  const paths = new Set(undone.map(([{ file }]) => file.path));
  for (const folder of near) await dropFromLedger(folder, paths);
  const done = new Set(undone.flat().map(({ file }) => file));
  for (const journal of new Set(steps.map((step) => step.journal))) {
    journal.writes = journal.writes
      .map((write) => ({ ...write, files: write.files.filter((file) => !done.has(file)) }))
      .filter(({ files }) => files.length > 0);
    journal.save();
  }
  const created = steps.flatMap(({ write }) => write.folders);
  for (const folder of created.sort().toReversed()) removeIfEmpty(folder);
  return result;
}
