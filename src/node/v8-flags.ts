// V8's settings for a long run. They hold for the whole process, and so for its workers too.

import { createRequire } from 'node:module';

/** By default hundreds of functions get warm enough to be optimised, which takes a third of the processor time. */
const OPTIMISE_LATER = ['--interrupt-budget=700000'];

const FOR_MANY_MODELS = [
  // Each model's buffers count against a heap that is small, so by default it is marked whole every few models.
  '--heap-growing-percent=300',
  // Little outlives a model, and threads that help to collect it mostly wait for each other.
  '--no-parallel-scavenge',
];

const FEWEST_OF_MANY_MODELS = 16;
/** A changed flag makes Node load its own modules more slowly, so a short run goes without. */
const LEAST_BYTES = 2 * 2 ** 20;

/** The flags were measured on Node 20. Later versions print an error for one that they have dropped. */
export function setV8Flags(modelCount: number, bytes: number): void {
  // One model leaves a core free for the compiler, and is done sooner with it.
  if (modelCount <= 1 || bytes < LEAST_BYTES || !process.versions.v8.startsWith('11.3.')) return;
  const v8: typeof import('node:v8') = createRequire(import.meta.url)('node:v8');
  for (const flag of [...OPTIMISE_LATER, ...(modelCount >= FEWEST_OF_MANY_MODELS ? FOR_MANY_MODELS : [])])
    v8.setFlagsFromString(flag);
}
