import { Reporter } from './diagnostics.js';
import { Budget, DEFAULT_LIMITS, type Limits } from './limits.js';

/** The steps from a document to one of its fields. */
export type FieldPath = readonly (string | number)[];

/**
 * Is told the bytes of each field as it is read, inner fields before the one around them. `path` changes afterwards,
 * so copy it to keep it. In a packed file, offsets are those of the unpacked bytes. Where reading fails, also in a
 * record that is then kept as bytes, it is told the field, the offset as both `start` and `end`, and the `fault`.
 */
export type Tracer = (path: FieldPath, start: number, end: number, fault?: string) => void;

/** What every document reader and writer accepts. */
export interface DocumentOptions {
  limits?: Partial<Limits>;
  /** Receives the warnings. */
  report?: Reporter;
  /** For the binary formats other than .x. */
  trace?: Tracer;
  /** Stops the work with the signal's reason. */
  signal?: AbortSignal;
}

/** {@link DocumentOptions} with the defaults filled in. */
export interface Context extends DocumentOptions {
  limits: Limits;
  report: Reporter;
  budget: Budget;
}

/** A context that is given as the options keeps its budget. */
export function createContext(options: DocumentOptions & { budget?: Budget } = {}): Context {
  const { report = new Reporter(), trace, signal } = options;
  const limits = {
    maxBytes: options.limits?.maxBytes ?? DEFAULT_LIMITS.maxBytes,
    maxDepth: options.limits?.maxDepth ?? DEFAULT_LIMITS.maxDepth,
    maxImageSize: options.limits?.maxImageSize ?? DEFAULT_LIMITS.maxImageSize,
  };
  return { limits, report, trace, signal, budget: options.budget ?? new Budget(limits, signal) };
}
