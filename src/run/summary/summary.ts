// What a run came to, as the command and the viewer tell it.

import { type Diagnostic, plural, Reporter } from '../../core/diagnostics.js';
import { PIPELINE } from '../../pipeline/codes.js';
import { OUTPUT } from '../../pipeline/output-codes.js';
import type { AssetResult } from '../assets.js';
import type { RunResult } from '../run.js';
import {
  describeMissing,
  describePassedOver,
  extensionsOf,
  missingTexturesOf,
  type NamedDiagnostics,
  type Tally,
} from './digest.js';

export interface Totals {
  counts: { succeeded: number; warned: number; failed: number; skipped: number };
  missingTextures: Tally;
  /** By extension. */
  passedOver: Tally;
  upToDate: number;
  untextured: number;
  /** Those that are about no one file. */
  diagnostics: Diagnostic[];
  /** All of it in words, the counts last. */
  lines: string[];
}

export function hasSeverity(diagnostics: readonly Diagnostic[], severity: Diagnostic['severity']): boolean {
  return diagnostics.some((diagnostic) => diagnostic.severity === severity);
}

/** `input` is the path as it is shown. */
export const nameOfResult = (input: string, entry?: string): string =>
  entry === undefined ? input : `${input}, ${entry}`;

export const describeEngines = (engines: string[]): string[] =>
  engines.length > 0 ? [`Game data read: ${engines.join(', ')}.`] : [];

export class Summary {
  /** How many results there will be. */
  total = 0;
  /** Those whose data the run has read. */
  engines: string[] = [];
  readonly counted: NamedDiagnostics[] = [];
  /** Files that were found, and are not for this command. */
  readonly #passedOver: string[] = [];
  readonly #ofRun = new Reporter();
  #upToDate = 0;
  #untextured = 0;
  /** The options that no file so far has had a use for, and the notes that say so. */
  #unused?: Map<string, string>;

  passOver(path: string): void {
    this.#passedOver.push(path);
  }

  /** Takes what a run tells at its end, beside its results. */
  addRun({ passedOver, diagnostics, engines }: RunResult): void {
    for (const path of passedOver) this.passOver(path);
    this.#ofRun.addAll(diagnostics);
    this.engines = engines;
  }

  /** Counts one file's result, and returns the diagnostics that are to be told of it. */
  count(name: string, given: Diagnostic[], { wasUpToDate, isUntextured }: Partial<AssetResult>): Diagnostic[] {
    if (wasUpToDate) this.#upToDate++;
    if (isUntextured) this.#untextured++;
    const diagnostics = this.total > 1 ? this.#withoutUnusedOptions(given) : given;
    this.counted.push({ name, diagnostics });
    return diagnostics;
  }

  /** Call it once, at the end. `verb` says what was done to the files, as "converted" does. */
  totals(verb: string): Totals {
    const { counted } = this;
    const passed = counted.filter(({ diagnostics }) => !hasSeverity(diagnostics, 'error'));
    const warned = passed.filter(({ diagnostics }) => hasSeverity(diagnostics, 'warning')).length;
    const failed = counted.length - passed.length;
    const skipped = this.#passedOver.length;
    const missingTextures = missingTexturesOf(counted);
    const passedOver = extensionsOf(this.#passedOver);
    for (const [name, message] of this.#unused ?? [])
      this.#ofRun.add(PIPELINE.OPTION_UNUSED, message, { subjects: [name] });
    if (counted.length === 0) this.#ofRun.add(OUTPUT.NOTHING, 'There was no file for this command among the inputs.');
    const counts = [
      `${plural(passed.length, 'file')} ${verb}${warned > 0 ? ` (${warned} with warnings)` : ''}`,
      `${failed} failed`,
      ...(skipped > 0 ? [`${skipped} passed over`] : []),
    ];
    return {
      counts: { succeeded: passed.length, warned, failed, skipped },
      missingTextures,
      passedOver,
      upToDate: this.#upToDate,
      untextured: this.#untextured,
      diagnostics: this.#ofRun.diagnostics,
      lines: [
        ...describeMissing(counted.length > 1 ? missingTextures : []),
        ...(this.#untextured > 0 ? [`With UVs but no texture: ${plural(this.#untextured, 'model')}.`] : []),
        ...describePassedOver(passedOver),
        ...(this.#upToDate > 0 ? [`Up to date already: ${plural(this.#upToDate, 'file')}.`] : []),
        `${counts.join(', ')}.`,
      ],
    };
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
}
