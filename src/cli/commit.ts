import { constants } from 'node:os';
import { type Outcome, outcomeOf } from '../node/task.js';
import type { FileWriter } from '../node/write.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
type Signal = (typeof SIGNALS)[number];

const interrupt = new AbortController();
let writing = 0;

function leave(signal: Signal): never {
  process.stderr.write('\nInterrupted. Files that were finished are whole, and no partial file is left.\n');
  return process.exit(128 + constants.signals[signal]);
}

/** A signal waits for a write that is under way to clean up after itself. */
export function handleInterrupts(): void {
  for (const signal of SIGNALS) process.once(signal, () => (writing > 0 ? interrupt.abort(signal) : leave(signal)));
}

/** Writes an outcome's files. If that fails, the outcome becomes that failure. */
export async function commit(outcome: Outcome, writer: FileWriter): Promise<Outcome> {
  writing++;
  try {
    return await outcomeOf(async () => {
      await writer.write(outcome.files, interrupt.signal);
      return outcome;
    });
  } finally {
    writing--;
    if (interrupt.signal.aborted) leave(interrupt.signal.reason);
  }
}
