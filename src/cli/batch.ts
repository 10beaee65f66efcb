// What the commands share: the results of many files, told as they come, and their summary.

import { type Diagnostic, plural } from '../core/diagnostics.js';
import { foldersAbove, isBelow } from '../core/files/paths.js';
import { displayPath, toSourcePath } from '../node/disk.js';
import type { AssetResult } from '../run/assets.js';
import { type NamedDiagnostics, warningKindsOf } from '../run/summary/digest.js';
import { describeEngines, hasSeverity, nameOfResult, Summary } from '../run/summary/summary.js';
import type { CommandFlags } from './command-flags.js';
import { statusOf } from './status.js';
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

/** The nearest folder that holds all replaced files. */
function commonFolderOf(results: FileResult[]): string {
  const paths = results.flatMap(({ replaced = [] }) => replaced.map(toSourcePath));
  return foldersAbove(paths[0]).find((folder) => paths.every((path) => isBelow(folder, path))) ?? '.';
}

export class Batch extends Summary {
  readonly #heldBack: NamedDiagnostics[] = [];
  readonly #results: FileResult[] = [];
  readonly #terminal: Terminal;

  /** Among many files, warnings are told once for each kind at the end, unless the command `listsWarnings`. */
  constructor(
    private readonly flags: CommandFlags,
    private readonly manner: { listsWarnings?: boolean } = {},
  ) {
    super();
    this.#terminal = new Terminal(flags);
  }

  tell(line: string): void {
    this.#terminal.tell(line);
  }

  get #holdsWarningsBack(): boolean {
    return this.total > 1 && !this.flags.verbose && !this.manner.listsWarnings;
  }

  #isToldAtOnce({ severity, isImportant }: Diagnostic): boolean {
    if (severity === 'info') return this.flags.verbose || isImportant === true;
    return severity === 'error' || !this.#holdsWarningsBack;
  }

  add(input: string, given: Diagnostic[], outcome: Partial<AssetResult> = {}): void {
    const { outputs = [], replaced = [], entry } = outcome;
    const shown = displayPath(input);
    const name = nameOfResult(shown, entry);
    const diagnostics = this.count(name, given, outcome);
    const result = {
      input: shown,
      entry,
      ok: !hasSeverity(diagnostics, 'error'),
      outputs: outputs.map(displayPath),
      ...(replaced.length > 0 && { replaced: replaced.map(displayPath) }),
      diagnostics,
    };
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

  /** Prints the summary, unless one line has said it all, and returns the exit status. */
  finish(verb: string): number {
    const results = this.#results;
    const totals = this.totals(verb);
    const { counts, diagnostics } = totals;
    for (const { where, diagnostic } of warningKindsOf(this.#heldBack)) this.#terminal.diagnostics(where, [diagnostic]);
    const isTold = (diagnostic: Diagnostic): boolean =>
      diagnostic.severity !== 'info' || this.#isToldAtOnce(diagnostic);
    this.#terminal.diagnostics('all inputs', diagnostics.filter(isTold));
    for (const line of describeEngines(this.engines)) this.tell(line);
    const isToldAlready =
      results.length === 1 && counts.skipped === 0 && (counts.failed > 0 || results[0].outputs.length > 0);
    if (!isToldAlready) for (const line of totals.lines) this.tell(line);
    if (results.some(({ replaced }) => replaced))
      this.#terminal.tell(
        `To take this back: relicmesh undo "${displayPath(this.flags.output ?? commonFolderOf(results))}"`,
      );
    this.#terminal.json({
      summary: counts,
      results,
      diagnostics,
      missingTextures: totals.missingTextures.map(([name, models]) => ({ name, models })),
      passedOver: Object.fromEntries(totals.passedOver),
      upToDate: totals.upToDate,
      engines: this.engines,
      untextured: totals.untextured,
    });
    return statusOf([...results.flatMap((result) => result.diagnostics), ...diagnostics], this.flags.strict);
  }
}
