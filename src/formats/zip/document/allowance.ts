import { CORE } from '../../../core/codes.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { Budget, type Limits } from '../../../core/limits.js';

// Models and textures shrink to a half or a tenth. Deflate can reach a thousandth, and nesting multiplies that.
const USUAL_RATIO = 100;
// Plain-coloured images do pass that ratio, so this share of the size limit is free of it.
const FREE_SHARE = 1 / 16;
const LEAST_SUSPECT = 2 ** 17;

/** Data to unpack. `packedSize` counts its bytes in the outermost ZIP. */
export interface Work {
  unpackedSize: number;
  packedSize: number;
}

/**
 * What a ZIP and all the ZIPs within it may unpack to: the size limit in all, and only a small part of that beyond
 * what ordinary compression gives. So a bomb is refused from its directory, before memory is taken for it.
 */
export class Allowance {
  readonly #total: Budget;
  #left: number;

  constructor(private readonly limits: Limits) {
    this.#total = new Budget(limits);
    this.#left = limits.maxBytes * FREE_SHARE;
  }

  #leftAfter({ unpackedSize, packedSize }: Work, what: string): number {
    const left = this.#left + packedSize * USUAL_RATIO - unpackedSize;
    if (left < 0) {
      const limit = plural(Math.floor(this.limits.maxBytes * FREE_SHARE), 'byte');
      const message = `${what} would unpack to over ${USUAL_RATIO} times its size, as a ZIP bomb does; the limit on such data is ${limit}, a sixteenth of the size limit.`;
      throw new RelicmeshError(CORE.LIMIT_EXCEEDED, message);
    }
    return left;
  }

  /** What is refused costs nothing. */
  charge(work: Work, what: string): void {
    this.#left = this.#leftAfter(work, what);
  }

  /**
   * Call it before unpacking an entry. One that passes the ordinary ratio is judged with all that its ZIP still holds
   * `unread`, itself included, so that a bomb of many entries is refused at the first.
   */
  spend(entry: Work, unread: Work, what: string): void {
    if (entry.unpackedSize > Math.max(entry.packedSize * USUAL_RATIO, LEAST_SUSPECT)) this.#leftAfter(unread, what);
    this.charge(entry, what);
    this.#total.spend(entry.unpackedSize, what);
  }
}
