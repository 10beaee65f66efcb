// All that a command prints goes through here: results to stdout, diagnostics and progress to stderr.

import { styleText } from 'node:util';
import { type Diagnostic, describePlace, plural } from '../core/diagnostics.js';
import type { Flags } from './flags.js';

const COLORS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;
const MOST_OTHERS_SHOWN = 4;
const LONGEST_MESSAGE = 400;
const PROGRESS_INTERVAL_MS = 80;
// Control codes, and the marks that reorder text.
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

const shortened = (text: string): string =>
  text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}…` : text;

export class Terminal {
  #progressShownAt = 0;

  constructor(private readonly flags: Pick<Flags, 'json' | 'quiet'>) {}

  /** What was asked for. */
  print(lines: string[]): void {
    this.#clearProgress();
    process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
  }

  /** A result that `--json` replaces and `--quiet` leaves out. */
  tell(line: string): void {
    if (!this.flags.json && !this.flags.quiet) this.print([line]);
  }

  /** A piece of JSON text. JSON escapes only the lowest control codes by itself. */
  printJsonText(text: string): void {
    this.#clearProgress();
    process.stdout.write(
      text.replace(UNPRINTABLE, (character) => (character === '\n' ? character : escaped(character))),
    );
  }

  /** Only under `--json`. */
  json(value: unknown): void {
    if (this.flags.json) this.printJsonText(`${JSON.stringify(value, null, 2)}\n`);
  }

  /** Under `--json` only errors show here, since all diagnostics are in the result. */
  diagnostics(input: string, diagnostics: readonly Diagnostic[]): void {
    for (const { severity, code, file, place, message, others, advice, count } of diagnostics) {
      if (severity !== 'error' && (this.flags.quiet || this.flags.json)) continue;
      this.#clearProgress();
      const where = [input, ...(file && file !== input ? [file] : []), ...describePlace(place)].join(', ');
      const label = this.#paint(COLORS[severity], `${severity} ${code}`);
      const unshown = others.length - MOST_OTHERS_SHOWN;
      const found = [
        ...[message, ...others.slice(0, MOST_OTHERS_SHOWN)].map(shortened),
        ...(unshown > 0 ? ['And more; --json lists them.'] : []),
      ];
      const lines = found.length === 1 ? [`${found[0]} ${advice}`] : [...found, advice];
      const times = count > 1 ? ` (${plural(count, 'time')})` : '';
      process.stderr.write(
        `${label}  ${printable(where)}${times}\n${lines.map((line) => `  ${printable(line)}\n`).join('')}`,
      );
    }
  }

  progress(done: number, total: number, name: string): void {
    const isWanted = process.stderr.isTTY && total > 1 && !this.flags.quiet;
    if (!isWanted || Date.now() - this.#progressShownAt < PROGRESS_INTERVAL_MS) return;
    this.#progressShownAt = Date.now();
    process.stderr.write(
      `\r\x1b[K${printable(`[${done}/${total}] ${name}`).slice(0, (process.stderr.columns || 80) - 1)}`,
    );
  }

  #clearProgress(): void {
    if (this.#progressShownAt > 0) process.stderr.write('\r\x1b[K');
    this.#progressShownAt = 0;
  }

  #paint(color: (typeof COLORS)[keyof typeof COLORS], text: string): string {
    return process.stderr.isTTY && !process.env.NO_COLOR ? styleText(color, text, { stream: process.stderr }) : text;
  }
}
