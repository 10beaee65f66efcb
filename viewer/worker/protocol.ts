// The messages between the page and its workers.

import type { Diagnostic } from 'relicmesh';
import type { Progress } from './progress.js';
import type { Service } from './service.js';

export type Method = keyof Service;
export type Result<Name extends Method> = Awaited<ReturnType<Service[Name]>>;

export interface Call {
  method: Method;
  args: unknown[];
}

/** Asks the call that is being worked on to stop, if it can. It has no answer of its own. */
export const STOP = 'stop';

/** A call is answered by any number of progress messages, then by a value or a failure. */
export type Reply = { progress: Progress } | { value: unknown } | { failure: Failure };

/** Without a diagnostic, the fault is not the file's. */
export interface Failure {
  message: string;
  diagnostic?: Diagnostic;
}
