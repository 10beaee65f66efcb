import { checkSize, type Limits } from '../../core/limits.js';

// Roughly what each takes in a scene.
export const NODE_COST = 512;
export const CHANNEL_COST = 256;

/** References let a small archive use a large thing many times over. This holds the sum within the limit. */
export class Budget {
  #spent = 0;

  constructor(private readonly limits: Limits) {}

  /** Call it before allocating. */
  spend(bytes: number): void {
    this.#spent += bytes;
    checkSize(this.#spent, 'The scene', this.limits);
  }
}
