// What convert and check share: the results of many files, told as they come, and their summary.
import { type Diagnostic, plural, Reporter } from '../core/diagnostics.js';
import { displayPath } from '../node/disk.js';
import { PIPELINE } from '../pipeline/codes.js';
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
  /** The notes on options that no file so far has had a use for. */
  #unusedOptions: string[] | undefined;

  constructor(private readonly flags: Flags) {
    this.#terminal = new Terminal(flags);
  }

  add(input: string, given: Diagnostic[], { outputs = [], entry }: { outputs?: string[]; entry?: string } = {}): void {
    const diagnostics = this.total > 1 ? this.#withoutUnusedOptions(given) : given;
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

  /** Among many files, an option is worth a note only if it applies to none. */
  #withoutUnusedOptions(diagnostics: Diagnostic[]): Diagnostic[] {
    const note = diagnostics.find(({ code }) => code === PIPELINE.OPTION_UNUSED.code);
    const messages = note ? [note.message, ...note.others] : [];
    if (!hasSeverity(diagnostics, 'error')) {
      this.#unusedOptions = (this.#unusedOptions ?? messages).filter((message) => messages.includes(message));
    }
    return diagnostics.filter((diagnostic) => diagnostic !== note);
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
    const ofRun = new Reporter();
    for (const message of this.#unusedOptions ?? []) ofRun.add(PIPELINE.OPTION_UNUSED, message);
    this.#terminal.diagnostics('all inputs', ofRun.diagnostics);
    if (!isToldAlready) this.#terminal.tell(`${parts.join(', ')}.`);
    this.#terminal.json({ summary, results, diagnostics: ofRun.diagnostics });
    return statusOf(
      results.flatMap(({ diagnostics }) => diagnostics),
      this.flags.strict,
    );
  }
}
