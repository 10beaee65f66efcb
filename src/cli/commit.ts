// A handler for Ctrl-C runs only when the main thread is idle. So there is one while that thread writes or waits, to
// clean up. While it converts there is none: nothing needs cleaning then, and the system ends the process at once.

import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { type Outcome, outcomeOf } from '../node/task.js';
import type { FileWriter } from '../node/write.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const interrupt = new AbortController();
let isWriting = false;
let isListening = false;

function leave(signal: NodeJS.Signals): never {
  process.stderr.write('\nInterrupted. Files that were finished are whole, and no partial file is left.\n');
  return process.exit(128 + constants.signals[signal]);
}

function onSignal(signal: NodeJS.Signals): void {
  if (!isWriting) leave(signal);
  interrupt.abort(signal);
}

/** Call it before work that may hold the main thread for long. */
export async function leaveSignalsToSystem(): Promise<void> {
  if (!isListening) return;
  // A signal that has come already is handled in this turn.
  await setImmediate();
  for (const signal of SIGNALS) process.off(signal, onSignal);
  isListening = false;
}

/** Writes an outcome's files. If that fails, the outcome becomes that failure. */
export async function commit(outcome: Outcome, writer: FileWriter, replaceFirst = false): Promise<Outcome> {
  if (!isListening) for (const signal of SIGNALS) process.on(signal, onSignal);
  isListening = true;
  isWriting = true;
  try {
    return await outcomeOf(async () => {
      await writer.write(outcome.files, { replaceFirst, signal: interrupt.signal });
      return outcome;
    });
  } finally {
    isWriting = false;
    if (interrupt.signal.aborted) leave(interrupt.signal.reason);
  }
}
