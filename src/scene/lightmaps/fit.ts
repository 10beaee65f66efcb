// The vertex values that come closest to a light field, by least squares. Samples at the vertices alone would miss a
// pool of light between them, and would lie at the edges of the lightmap's patches, which are often darker.
import { clamp, cross, lengthOf, subtract, vec3At } from '../../core/math/vector.js';
import { findEqualItems, lookUp, vertexCount } from '../geometry/vertices.js';
import type { Primitive } from '../types.js';
import { BLEND, CHANNELS, type LightField } from './light-field.js';

const ROUNDS = 6;

export interface FittedLight {
  /** A sample's numbers for each vertex. */
  values: Float32Array;
  /** The area that each vertex stands for. */
  areas: Float32Array;
}

function areaOf({ positions, indices }: Primitive, at: number): number {
  const [a, b, c] = [0, 1, 2].map((corner) => vec3At(positions, indices[at + corner] * 3));
  return lengthOf(cross(subtract(b, a), subtract(c, a))) / 2;
}

export function fitLight(primitive: Primitive, uvSet: number, field: LightField): FittedLight {
  const count = vertexCount(primitive);
  const uvs = field.isEven ? new Float32Array(count * 2) : primitive.uvs[uvSet];
  // Vertices that differ only in a normal or in other UVs get one colour.
  const { groups, firsts } = findEqualItems([primitive.positions, uvs], count);
  const corners = lookUp(groups, primitive.indices);
  const { value } = field;
  const atVertices = new Float64Array(firsts.length * CHANNELS);
  for (const [group, vertex] of firsts.entries()) {
    field.sample(uvs, vertex, vertex, vertex, 0, 0);
    atVertices.set(value, group * CHANNELS);
  }

  // Over each vertex's triangles: their area, the field weighted by nearness, and the least and most that it is.
  const masses = new Float64Array(firsts.length);
  const sums = new Float64Array(atVertices.length);
  const [lows, highs, fitted] = [atVertices.slice(), atVertices.slice(), atVertices.slice()];
  const areas = new Float64Array(corners.length / 3);
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = [firsts[corners[at]], firsts[corners[at + 1]], firsts[corners[at + 2]]];
    const places = field.placesIn(uvs, a, b, c);
    areas[at / 3] = areaOf(primitive, at);
    const share = areas[at / 3] / (places.length / 2);
    for (let place = 0; place < places.length; place += 2) {
      const s = places[place];
      const t = places[place + 1];
      field.sample(uvs, a, b, c, s, t);
      for (let corner = 0; corner < 3; corner++) {
        const group = corners[at + corner];
        const weight = share * (corner === 0 ? 1 - s - t : corner === 1 ? s : t);
        masses[group] += weight;
        for (let k = 0, slot = group * CHANNELS; k < CHANNELS; k++, slot++) {
          // What the samples at the corners miss, so that an even slope is met exactly.
          const drawn =
            atVertices[corners[at] * CHANNELS + k] * (1 - s - t) +
            atVertices[corners[at + 1] * CHANNELS + k] * s +
            atVertices[corners[at + 2] * CHANNELS + k] * t;
          sums[slot] += weight * (value[k] - drawn);
          lows[slot] = Math.min(lows[slot], value[k]);
          highs[slot] = Math.max(highs[slot], value[k]);
        }
      }
    }
  }

  for (let round = 0; round < ROUNDS; round++) {
    const missed = sums.slice();
    for (let at = 0; at < corners.length; at += 3) {
      for (let k = 0; k < CHANNELS; k++) {
        const changeAt = (corner: number): number =>
          fitted[corners[at + corner] * CHANNELS + k] - atVertices[corners[at + corner] * CHANNELS + k];
        const total = changeAt(0) + changeAt(1) + changeAt(2);
        for (let corner = 0; corner < 3; corner++)
          missed[corners[at + corner] * CHANNELS + k] -= (areas[at / 3] / 12) * (total + changeAt(corner));
      }
    }
    for (let slot = 0; slot < fitted.length; slot++) {
      const mass = masses[Math.floor(slot / CHANNELS)];
      // A blend that is all one texture at a vertex stays so, and its triangles need not be drawn twice.
      const isPure = slot % CHANNELS === BLEND && (atVertices[slot] === 0 || atVertices[slot] === 1);
      if (mass > 0 && !isPure) fitted[slot] = clamp(fitted[slot] + missed[slot] / mass, lows[slot], highs[slot]);
    }
  }
  return {
    values: new Float32Array(count * CHANNELS).map(
      (_, at) => fitted[groups[Math.floor(at / CHANNELS)] * CHANNELS + (at % CHANNELS)],
    ),
    areas: Float32Array.from(groups, (group, vertex) => (firsts[group] === vertex ? masses[group] : 0)),
  };
}
