// A handler for Ctrl-C runs only when the main thread is idle. So there is one while that thread writes or waits, to
// clean up. While it converts there is none: nothing needs cleaning then, and the system ends the process at once.

import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Diagnostic } from '../core/diagnostics.js';
import type { OutputFile } from '../core/files/file-source.js';
import { attempt } from '../core/recover.js';
import { stampOf } from '../node/disk.js';
import { diskTarget } from '../node/target.js';
import type { FileWriter } from '../node/write.js';
import type { SaveResult } from '../pipeline/save.js';
import type { OutputTarget, UndoNote } from '../run/conversion.js';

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

/** Runs a write that Ctrl-C must not cut short. `signal` then aborts it, and the command ends once it has cleaned up. */
async function guarded<Result>(write: () => Promise<Result>): Promise<Result> {
  if (!isListening) for (const signal of SIGNALS) process.on(signal, onSignal);
  isListening = true;
  isWriting = true;
  try {
    return await write();
  } finally {
    isWriting = false;
    if (interrupt.signal.aborted) leave(interrupt.signal.reason);
  }
}

export function guardedTarget(): OutputTarget {
  const disk = diskTarget('.', interrupt);
  return { ...disk, stampOf, write: (files, undo) => guarded(() => disk.write(files, undo)) };
}

interface Committed {
  files: OutputFile[];
  replaced?: string[];
  diagnostics: Diagnostic[];
}

/** Writes what `make` gives, for a command whose -o is `output`. A failure of either is the result's one diagnostic. */
export function commit(
  make: () => Promise<SaveResult>,
  writer: FileWriter,
  { output, replaceFirst }: { output: string; replaceFirst?: boolean },
): Promise<Committed> {
  const undo: UndoNote = { run: performance.timeOrigin, output, mustKeep: true, isForGame: true };
  const work = async (): Promise<Committed> => {
    await leaveSignalsToSystem();
    const made = await make();
    const { replaced } = await guarded(() =>
      writer.write(made.files, { replaceFirst, undo, signal: interrupt.signal }),
    );
    for (const path of made.files.flatMap(({ removes = [] }) => removes)) await writer.remove(path, undo);
    writer.finish();
    return { ...made, replaced };
  };
  return attempt(work, ({ diagnostic }) => ({ files: [], diagnostics: [diagnostic] }));
}
