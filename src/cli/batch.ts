// What the commands share: the results of many files, told as they come, and their summary.

import { type Diagnostic, plural, Reporter } from '../core/diagnostics.js';
import { foldersAbove, isBelow } from '../core/files/paths.js';
import { displayPath, toSourcePath } from '../node/disk.js';
import { PIPELINE } from '../pipeline/codes.js';
import { OUTPUT } from '../pipeline/output-codes.js';
import type { AssetResult } from '../run/assets.js';
import type { CommandFlags } from './command-flags.js';
import {
  describeMissing,
  describePassedOver,
  extensionsOf,
  missingTexturesOf,
  type NamedDiagnostics,
  warningKindsOf,
} from './digest.js';
import { hasSeverity, statusOf } from './status.js';
import { Terminal } from './terminal.js';

/** One entry of `results` in the JSON output. */
interface FileResult {
  input: string;
  /** The entry of an archive. */
  entry?: string;
  ok: boolean;
  outputs: string[];
  /** The files whose earlier bytes are kept for `undo`. */
  replaced?: string[];
  diagnostics: Diagnostic[];
}

const nameOf = ({ input, entry }: FileResult): string => (entry === undefined ? input : `${input}, ${entry}`);

/** The nearest folder that holds all replaced files. */
function commonFolderOf(results: FileResult[]): string {
  const paths = results.flatMap(({ replaced = [] }) => replaced.map(toSourcePath));
  return foldersAbove(paths[0]).find((folder) => paths.every((path) => isBelow(folder, path))) ?? '.';
}

export class Batch {
  total = 0;
  /** Those whose data the run has read. */
  engines: string[] = [];
  /** Files that were found, and are not for this command. */
  readonly #passedOver: string[] = [];
  readonly #heldBack: NamedDiagnostics[] = [];
  readonly #ofRun = new Reporter();
  readonly #results: FileResult[] = [];
  readonly #terminal: Terminal;
  #upToDate = 0;
  #untextured = 0;
  /** The options that no file so far has had a use for, and the notes that say so. */
  #unused?: Map<string, string>;

  /** Among many files, warnings are told once for each kind at the end, unless the command `listsWarnings`. */
  constructor(
    private readonly flags: CommandFlags,
    private readonly manner: { listsWarnings?: boolean } = {},
  ) {
    this.#terminal = new Terminal(flags);
  }

  passOver(path: string): void {
    this.#passedOver.push(path);
  }

  tell(line: string): void {
    this.#terminal.tell(line);
  }

  /** Diagnostics that are about no one file. */
  addToRun(diagnostics: Diagnostic[]): void {
    this.#ofRun.addAll(diagnostics);
  }

  get #holdsWarningsBack(): boolean {
    return this.total > 1 && !this.flags.verbose && !this.manner.listsWarnings;
  }

  #isToldAtOnce({ severity, isImportant }: Diagnostic): boolean {
    if (severity === 'info') return this.flags.verbose || isImportant === true;
    return severity === 'error' || !this.#holdsWarningsBack;
  }

  add(
    input: string,
    given: Diagnostic[],
    { outputs = [], replaced = [], entry, wasUpToDate, isUntextured }: Partial<AssetResult> = {},
  ): void {
    if (wasUpToDate) this.#upToDate++;
    if (isUntextured) this.#untextured++;
    const diagnostics = this.total > 1 ? this.#withoutUnusedOptions(given) : given;
    const result = {
      input: displayPath(input),
      entry,
      ok: !hasSeverity(diagnostics, 'error'),
      outputs: outputs.map(displayPath),
      ...(replaced.length > 0 && { replaced: replaced.map(displayPath) }),
      diagnostics,
    };
    const name = nameOf(result);
    this.#results.push(result);
    const told = diagnostics.filter((diagnostic) => this.#isToldAtOnce(diagnostic));
    this.#terminal.diagnostics(name, told);
    if (this.#holdsWarningsBack) this.#heldBack.push({ name, diagnostics });
    if (outputs.length > 0) {
      const more = outputs.length > 1 ? ` and ${plural(outputs.length - 1, 'more file')}` : '';
      this.#terminal.tell(`${name} -> ${result.outputs[0]}${more}`);
    }
    for (const path of result.replaced ?? []) this.#terminal.tell(`  Replaced ${path}`);
    this.#terminal.progress(this.#results.length, this.total, name);
  }

  /** Among many files, an option is worth a note only if it applies to none. */
  #withoutUnusedOptions(diagnostics: Diagnostic[]): Diagnostic[] {
    const note = diagnostics.find(({ code }) => code === PIPELINE.OPTION_UNUSED.code);
    // A note has one message for each of its subjects.
    const messages = note ? [note.message, ...note.others] : [];
    const notes = new Map(note?.subjects.map((name, i) => [name, messages[i]]));
    if (!hasSeverity(diagnostics, 'error'))
      this.#unused = new Map([...(this.#unused ?? notes)].filter(([name]) => notes.has(name)));
    return diagnostics.filter((diagnostic) => diagnostic !== note);
  }

  /** Prints the summary, unless one line has said it all, and returns the exit status. */
  finish(verb: string): number {
    const results = this.#results;
    const failed = results.filter(({ ok }) => !ok).length;
    const warned = results.filter(({ ok, diagnostics }) => ok && hasSeverity(diagnostics, 'warning')).length;
    const summary = { succeeded: results.length - failed, warned, failed, skipped: this.#passedOver.length };
    const missing = missingTexturesOf(results.map((result) => ({ ...result, name: nameOf(result) })));
    const passedOver = extensionsOf(this.#passedOver);
    for (const [name, message] of this.#unused ?? [])
      this.#ofRun.add(PIPELINE.OPTION_UNUSED, message, { subjects: [name] });
    if (results.length === 0) this.#ofRun.add(OUTPUT.NOTHING, 'There was no file for this command among the inputs.');
    const { diagnostics } = this.#ofRun;

    for (const { where, diagnostic } of warningKindsOf(this.#heldBack)) this.#terminal.diagnostics(where, [diagnostic]);
    const isTold = (diagnostic: Diagnostic): boolean =>
      diagnostic.severity !== 'info' || this.#isToldAtOnce(diagnostic);
    this.#terminal.diagnostics('all inputs', diagnostics.filter(isTold));
    if (this.engines.length > 0) this.tell(`Game data read: ${this.engines.join(', ')}.`);
    const isToldAlready =
      results.length === 1 && summary.skipped === 0 && (failed > 0 || results[0].outputs.length > 0);
    const counts = [
      `${plural(summary.succeeded, 'file')} ${verb}${warned > 0 ? ` (${warned} with warnings)` : ''}`,
      `${failed} failed`,
      ...(summary.skipped > 0 ? [`${summary.skipped} passed over`] : []),
    ];
    const lines = [
      ...describeMissing(results.length > 1 ? missing : []),
      ...(this.#untextured > 0 ? [`With UVs but no texture: ${plural(this.#untextured, 'model')}.`] : []),
      ...describePassedOver(passedOver),
      ...(this.#upToDate > 0 ? [`Up to date already: ${plural(this.#upToDate, 'file')}.`] : []),
      `${counts.join(', ')}.`,
    ];
    if (!isToldAlready) for (const line of lines) this.#terminal.tell(line);
    if (results.some(({ replaced }) => replaced))
      this.#terminal.tell(
        `To take this back: relicmesh undo "${displayPath(this.flags.output ?? commonFolderOf(results))}"`,
      );
    this.#terminal.json({
      summary,
      results,
      diagnostics,
      missingTextures: missing.map(([name, models]) => ({ name, models })),
      passedOver: Object.fromEntries(passedOver),
      upToDate: this.#upToDate,
      engines: this.engines,
      untextured: this.#untextured,
    });
    return statusOf([...results.flatMap((result) => result.diagnostics), ...diagnostics], this.flags.strict);
  }
}
