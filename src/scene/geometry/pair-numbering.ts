// A position's pairs are searched in turn; at a hub with more normals than this, a repeat may be stored again.
const MOST_PAIRS_COMPARED = 32;

export interface Pairs {
  /** Each corner's pair. */
  indices: Uint32Array;
  /** Each pair's position and normal. They hold until the next call. */
  positionPicks: Uint32Array;
  normalPicks: Uint32Array;
}

/** Numbers the distinct pairs of a position and a normal. One serves a whole file, as fresh memory is slow to touch. */
export class PairNumbering {
  /** By position, and then by pair: the chain of the pairs that have that position. */
  #newest = new Int32Array();
  #older = new Int32Array();
  #positionPicks = new Uint32Array();
  #normalPicks = new Uint32Array();

  number(positions: Uint32Array, normals: Uint32Array, positionCount: number): Pairs {
    this.#makeRoom(positionCount, positions.length);
    const newest = this.#newest;
    const older = this.#older;
    const positionPicks = this.#positionPicks;
    const normalPicks = this.#normalPicks;
    const indices = new Uint32Array(positions.length);
    let count = 0;
    for (let corner = 0; corner < indices.length; corner++) {
      const position = positions[corner];
      const normal = normals[corner];
      let pair = newest[position];
      for (let tried = 0; pair >= 0 && normalPicks[pair] !== normal; tried++) {
        pair = tried < MOST_PAIRS_COMPARED ? older[pair] : -1;
      }
      if (pair < 0) {
        pair = count++;
        positionPicks[pair] = position;
        normalPicks[pair] = normal;
        older[pair] = newest[position];
        newest[position] = pair;
      }
      indices[corner] = pair;
    }
    for (let pair = 0; pair < count; pair++) newest[positionPicks[pair]] = -1;
    return { indices, positionPicks: positionPicks.subarray(0, count), normalPicks: normalPicks.subarray(0, count) };
  }

  #makeRoom(positions: number, corners: number): void {
    if (this.#newest.length < positions) this.#newest = new Int32Array(positions).fill(-1);
    if (this.#older.length >= corners) return;
    this.#older = new Int32Array(corners);
    this.#positionPicks = new Uint32Array(corners);
    this.#normalPicks = new Uint32Array(corners);
  }
}
