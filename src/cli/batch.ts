// What convert and check share: the results of many files, told as they come, and their summary.
import { type Diagnostic, plural } from '../core/diagnostics.js';
import { displayPath } from '../node/disk.js';
import type { Flags } from './flags.js';
import { hasSeverity, statusOf } from './status.js';
import { Terminal } from './terminal.js';

/** One entry of `results` in the JSON output. */
interface FileResult {
  input: string;
  /** The entry of an archive. */
  entry?: string;
  ok: boolean;
  outputs: string[];
  diagnostics: Diagnostic[];
}

export class Batch {
  /** Files that were found, and are not for this command. */
  skipped = 0;
  total = 0;
  readonly #results: FileResult[] = [];
  readonly #terminal: Terminal;

  constructor(private readonly flags: Flags) {
    this.#terminal = new Terminal(flags);
  }

  add(
    input: string,
    diagnostics: Diagnostic[],
    { outputs = [], entry }: { outputs?: string[]; entry?: string } = {},
  ): void {
    const result = {
      input: displayPath(input),
      entry,
      ok: !hasSeverity(diagnostics, 'error'),
      outputs: outputs.map(displayPath),
      diagnostics,
    };
    const name = entry === undefined ? result.input : `${result.input}, ${entry}`;
    this.#results.push(result);
    this.#terminal.diagnostics(name, diagnostics);
    if (outputs.length > 0) {
      const more = outputs.length > 1 ? ` and ${plural(outputs.length - 1, 'more file')}` : '';
      this.#terminal.tell(`${name} -> ${result.outputs[0]}${more}`);
    }
    this.#terminal.progress(this.#results.length, this.total, name);
  }

  /** Prints the summary, unless one line has said it all, and returns the exit status. */
  finish(verb: string): number {
    const results = this.#results;
    const failed = results.filter(({ ok }) => !ok).length;
    const warned = results.filter(({ ok, diagnostics }) => ok && hasSeverity(diagnostics, 'warning')).length;
    const summary = { succeeded: results.length - failed, warned, failed, skipped: this.skipped };
    const isToldAlready = results.length === 1 && this.skipped === 0 && (failed > 0 || results[0].outputs.length > 0);
    const parts = [
      `${plural(summary.succeeded, 'file')} ${verb}${warned > 0 ? ` (${warned} with warnings)` : ''}`,
      `${failed} failed`,
      ...(this.skipped > 0 ? [`${this.skipped} passed over`] : []),
    ];
    if (!isToldAlready) this.#terminal.tell(`${parts.join(', ')}.`);
    this.#terminal.json({ summary, results });
    return statusOf(
      results.flatMap(({ diagnostics }) => diagnostics),
      this.flags.strict,
    );
  }
}
