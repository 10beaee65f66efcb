import { CORE } from './codes.js';
import { type Place, plural, RelicmeshError, Reporter } from './diagnostics.js';

/** Bounds on what a file may ask for. The defaults are far above any real file. */
export interface Limits {
  /** Bytes of input, or of unpacked data. */
  maxBytes: number;
  /** Levels of nesting. */
  maxDepth: number;
  /** Pixels along one side of an image. */
  maxImageSize: number;
}

export const DEFAULT_LIMITS: Readonly<Limits> = { maxBytes: 2 ** 30, maxDepth: 512, maxImageSize: 16_384 };

/** What every document reader and writer accepts. */
export interface DocumentOptions {
  limits?: Partial<Limits>;
  /** Receives the warnings. */
  report?: Reporter;
}

/** {@link DocumentOptions} with the defaults filled in. */
export interface Context {
  limits: Limits;
  report: Reporter;
}

export function createContext({ limits, report }: DocumentOptions = {}): Context {
  return {
    limits: {
      maxBytes: limits?.maxBytes ?? DEFAULT_LIMITS.maxBytes,
      maxDepth: limits?.maxDepth ?? DEFAULT_LIMITS.maxDepth,
      maxImageSize: limits?.maxImageSize ?? DEFAULT_LIMITS.maxImageSize,
    },
    report: report ?? new Reporter(),
  };
}

/** Refuses `size` bytes of `what` when they pass the limit. Call it before allocating. */
export function checkSize(size: number, what: string, limits: Limits, place?: Place): void {
  if (size <= limits.maxBytes) return;
  const message = `${what} takes ${plural(size, 'byte')}; the limit is ${plural(limits.maxBytes, 'byte')}.`;
  throw new RelicmeshError(CORE.LIMIT_EXCEEDED, message, place);
}

export function checkDepth(depth: number, limits: Limits, place?: () => Place): void {
  if (depth <= limits.maxDepth) return;
  throw new RelicmeshError(CORE.LIMIT_EXCEEDED, `Nesting is deeper than ${limits.maxDepth} levels.`, place?.());
}
