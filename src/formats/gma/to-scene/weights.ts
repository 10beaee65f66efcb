// The weight records of a skin model: which vertex each belongs to, and where that vertex rests.

import { groupBy, sumOf } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { type Mat4, transformPoint, transformVector } from '../../../core/math/matrix.js';
import { add, lengthOf, normalized, scaled, subtract, type Vec3, vec3At } from '../../../core/math/vector.js';
import { anchorUnweighted, buildInfluences } from '../../../scene/geometry/influences.js';
import { boundsOf } from '../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import type { GmaPool, GmaWeight } from '../document/types.js';

/** For each vertex, its records. */
type Shares = GmaWeight[][];
export type SkinnedVertices = Pick<Primitive, 'positions' | 'normals' | 'influences'>;

/** As a share of the model's size. */
const TOLERANCE = 1e-3;
const LEAST_WEIGHT = 1e-4;
const NO_MATRIX = 0xffff;

function takeInTurn(records: GmaWeight[], counts: number[]): Shares {
  let taken = 0;
  return counts.map((count) => {
    taken += count;
    return records.slice(taken - count, taken);
  });
}

/** Records that repeat their vertex can be told by it, however many more there are than vertices. */
function matchByPosition(records: GmaWeight[], positions: Float32Array): Shares | undefined {
  const byPosition = groupBy(records, ({ position }) => position.join());
  const shares = Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const key = vec3At(positions, vertex * 3).join();
    return records[vertex]?.position.join() === key ? [records[vertex]] : (byPosition.get(key)?.slice(0, 1) ?? []);
  });
  return shares.every(({ length }) => length > 0) ? shares : undefined;
}

class SkinReader {
  readonly #positions: Float32Array;
  readonly #tolerance: number;
  /** The joint of vertices that belong to no bone; it is also the number of bones. */
  readonly #fixed: number;

  constructor(
    private readonly pool: GmaPool,
    private readonly name: string,
    private readonly matrices: Mat4[],
    private readonly context: Context,
  ) {
    this.#positions = pool.vertices.position ?? new Float32Array();
    const { min, max } = boundsOf(this.#positions);
    this.#tolerance = TOLERANCE * (lengthOf(subtract(max, min)) || 1);
    this.#fixed = matrices.length - 1;
  }

  read(): SkinnedVertices {
    const shares = this.#share();
    const repeatsVertices = shares.every((records, vertex) =>
      records.every(({ position }) => this.#isAt(vec3At(position, 0), vertex)),
    );
    const isSpecLayout =
      repeatsVertices &&
      (this.pool.layout === 'words-first' ||
        shares.some((records, vertex) => records.length > 0 && !this.#isAt(this.#restOf(records), vertex)));
    this.#reportLayout(isSpecLayout);
    if (!isSpecLayout) return { ...this.#blend(shares), influences: this.#influences(shares) };
    const namesNone = shares.some((records) => records.some(({ secondMatrix }) => secondMatrix === NO_MATRIX));
    const influences = this.#influences(shares.map((records) => this.#withSecondBone(records, namesNone)));
    return { positions: this.#positions, normals: this.pool.vertices.normal, influences };
  }

  #reportLayout(repeatsVertices: boolean): void {
    const signs = [
      this.pool.layout === 'words-first' && 'its vertices start with their four words',
      repeatsVertices && 'its weight records are not in bone space',
    ].filter(Boolean);
    if (signs.length > 0) this.context.report.add(GMA.SPEC_LAYOUT, `In ${quote(this.name)}, ${signs.join(', and ')}.`);
  }

  #share(): Shares {
    const records = this.pool.weights ?? [];
    const stated = Array.from(this.pool.vertices.weightCount ?? []);
    // F-Zero takes one record even for a count of 0; and a record that names two bones may be counted as two.
    const readings = [stated, stated.map((count) => Math.max(1, count)), stated.map(() => 1)];
    const counts = readings.find((reading) => sumOf(reading, (count) => count) === records.length);
    const shares = counts ? takeInTurn(records, counts) : matchByPosition(records, this.#positions);
    if (shares) return shares;
    const wanted = plural(
      sumOf(stated, (count) => count),
      'weight record',
    );
    this.context.report.add(
      GMA.WEIGHTS_MISCOUNTED,
      `${quote(this.name)} asks for ${wanted}, and has ${records.length}.`,
    );
    return takeInTurn(records, stated);
  }

  #isAt(point: Vec3, vertex: number): boolean {
    return lengthOf(subtract(point, vec3At(this.#positions, vertex * 3))) <= this.#tolerance;
  }

  #matrixOf({ matrix }: GmaWeight): Mat4 {
    return this.matrices[Math.min(matrix, this.#fixed)];
  }

  #pointOf(record: GmaWeight): Vec3 {
    return transformPoint(this.#matrixOf(record), vec3At(record.position, 0));
  }

  #restOf(records: GmaWeight[]): Vec3 {
    return records.reduce<Vec3>((sum, record) => add(sum, scaled(this.#pointOf(record), record.weight)), [0, 0, 0]);
  }

  /** As the games do it: positions are weighted, and normals are just added up. */
  #blend(shares: Shares): Pick<Primitive, 'positions' | 'normals'> {
    const positions = this.#positions.slice();
    const normals = this.pool.vertices.normal?.slice();
    let count = 0;
    shares.forEach((records, vertex) => {
      if (records.length === 0) return;
      const rest = this.#restOf(records);
      const turned = records.map((record) => transformVector(this.#matrixOf(record), vec3At(record.normal, 0)));
      positions.set(rest, vertex * 3);
      normals?.set(normalized(turned.reduce(add)), vertex * 3);
      const strays = (record: GmaWeight): boolean =>
        record.weight > LEAST_WEIGHT && lengthOf(subtract(this.#pointOf(record), rest)) > this.#tolerance;
      if (records.some(strays)) count++;
    });
    this.context.report.add(
      GMA.SKIN_INEXACT,
      `${quote(this.name)} has ${plural(count, 'such vertex', 'such vertices')}.`,
      { count },
    );
    return { positions, normals };
  }

  /**
   * The rest of a weight below 1 goes to the bone that the record names, or else to the next one. A 0 there names
   * bone 0 only if the file has another way to name none, or if there is no next bone.
   */
  #withSecondBone(records: GmaWeight[], namesNone: boolean): GmaWeight[] {
    const last = records.at(-1);
    const weight = 1 - sumOf(records, (record) => record.weight);
    if (!last || !(weight > LEAST_WEIGHT)) return records;
    const { matrix, secondMatrix } = last;
    const hasNext = matrix + 1 < this.#fixed;
    const isNamed =
      secondMatrix < this.#fixed && secondMatrix !== matrix && (secondMatrix > 0 || namesNone || !hasNext);
    return [...records, { ...last, matrix: isNamed ? secondMatrix : hasNext ? matrix + 1 : matrix, weight }];
  }

  #influences(shares: Shares): Primitive['influences'] {
    const { limits, report } = this.context;
    const count = shares.filter((records) => records.some(({ matrix }) => matrix >= this.#fixed)).length;
    report.add(
      GMA.BAD_BONE,
      `${quote(this.name)} has ${plural(count, 'vertex', 'vertices')} on a matrix that it lacks.`,
      { count },
    );

    const influences = buildInfluences(
      shares.length,
      (addWeight) => {
        shares.forEach((records, vertex) => {
          for (const { matrix, weight } of records) addWeight(vertex, Math.min(matrix, this.#fixed), weight);
        });
      },
      limits,
    );
    anchorUnweighted(influences, this.#fixed);
    return influences;
  }
}

/** The pool's vertices at rest, with their weights. The last of `matrices` is for vertices that belong to no bone. */
export function skinnedVertices(pool: GmaPool, name: string, matrices: Mat4[], context: Context): SkinnedVertices {
  return new SkinReader(pool, name, matrices, context).read();
}
