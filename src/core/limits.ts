import { CORE } from './codes.js';
import { type Place, plural, RelicmeshError } from './diagnostics.js';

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

/** References and nesting let a small file ask for a large thing many times over. This holds the sum within the limit. */
export class Budget {
  #spent = 0;

  constructor(
    private readonly limits: Limits,
    private readonly signal?: AbortSignal,
  ) {}

  /** Call it before allocating `bytes` for `what`. */
  spend(bytes: number, what: string, place?: Place): void {
    this.signal?.throwIfAborted();
    this.#spent += bytes;
    checkSize(this.#spent, this.#spent > bytes ? `${what}, with all before it,` : what, this.limits, place);
  }
}
