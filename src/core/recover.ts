// The one rule for which errors are caught. Any exception but a RelicmeshError is a bug, and is never caught.

import { CORE } from './codes.js';
import { RelicmeshError } from './diagnostics.js';

type Recovered<Result, Fallback> = Result extends Promise<infer Value> ? Promise<Value | Fallback> : Result | Fallback;

/** For the end of a job, where any error is its result: runs `work`, and on an error gives what `fallback` makes of it. */
export function attempt<Result, Fallback = undefined>(
  work: () => Result,
  fallback?: (error: RelicmeshError) => Fallback,
): Recovered<Result, Fallback> {
  const onError = (error: unknown): Fallback | undefined => {
    if (error instanceof RelicmeshError) return fallback?.(error);
    throw error;
  };
  try {
    const result = work();
    return (result instanceof Promise ? result.catch(onError) : result) as Recovered<Result, Fallback>;
  } catch (error) {
    return onError(error) as Recovered<Result, Fallback>;
  }
}

/**
 * As `attempt`, for a part that a job can do without, such as a damaged texture. A job never recovers from passing a
 * limit: the part is sound, and the user can raise the limit to get it.
 */
export function recover<Result, Fallback = undefined>(
  work: () => Result,
  fallback?: (error: RelicmeshError) => Fallback,
): Recovered<Result, Fallback> {
  return attempt(work, (error) => {
    if (error.code === CORE.LIMIT_EXCEEDED.code) throw error;
    return fallback?.(error) as Fallback;
  });
}
