import { CORE } from '../../../core/codes.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { Budget, type Limits } from '../../../core/limits.js';

// Models and textures shrink to a half or a tenth. Deflate can reach a thousandth, and nesting multiplies that.
const HONEST_RATIO = 100;
// Plain-coloured images do pass that ratio, so this share of the size limit is free of it.
const FREE_SHARE = 1 / 16;

/**
 * What a ZIP and all the ZIPs within it may unpack to: the size limit in all, and only a small part of that beyond
 * what honest compression gives. So a bomb is refused from its directory, before memory is taken for it.
 */
export class Allowance {
  readonly #total: Budget;
  #left: number;

  constructor(private readonly limits: Limits) {
    this.#total = new Budget(limits);
    this.#left = limits.maxBytes * FREE_SHARE;
  }

  /** For work that is worth `size` bytes, and takes `paid` bytes of the outermost file. What is refused costs nothing. */
  charge(size: number, paid: number, what: string): void {
    const left = this.#left + paid * HONEST_RATIO - size;
    if (left < 0) {
      const limit = plural(Math.floor(this.limits.maxBytes * FREE_SHARE), 'byte');
      const message = `${what} would unpack to over ${HONEST_RATIO} times its size, as a ZIP bomb does; the limit on such data is ${limit}, a sixteenth of the size limit.`;
      throw new RelicmeshError(CORE.LIMIT_EXCEEDED, message);
    }
    this.#left = left;
  }

  /** Call it before unpacking `size` bytes. */
  spend(size: number, paid: number, what: string): void {
    this.charge(size, paid, what);
    this.#total.spend(size, what);
  }
}
