// The vertex values that come closest to a light field, by least squares. Samples at the vertices alone would miss a
// pool of light between them, and would lie at the edges of the lightmap's patches, which are often darker.
import { clamp, cross, lengthOf, subtract, type Vec3, vec3At } from '../../core/math/vector.js';
import { findEqualItems, gather, lookUp, vertexCount } from '../geometry/vertices.js';
import type { Primitive } from '../types.js';
import { BLEND, CHANNELS, type LightField } from './light-field.js';

const ROUNDS = 4;

export interface FittedLight {
  /** A sample's numbers for each vertex. */
  values: Float32Array;
  /** The area that each vertex stands for. */
  areas: Float32Array;
}

/** Over each vertex's triangles, with every place weighted by its nearness to that vertex. */
interface Integrals {
  areas: Float64Array;
  /** A sample's numbers for each vertex. */
  light: Float64Array;
}

function triangleAreas({ positions, indices }: Primitive): Float64Array {
  const cornerAt = (at: number): Vec3 => vec3At(positions, indices[at] * 3);
  return new Float64Array(indices.length / 3).map((_, i) => {
    const first = cornerAt(i * 3);
    return lengthOf(cross(subtract(cornerAt(i * 3 + 1), first), subtract(cornerAt(i * 3 + 2), first))) / 2;
  });
}

function integrate(field: LightField, uvs: Float32Array, corners: Uint32Array, sizes: Float64Array): Integrals {
  const areas = new Float64Array(uvs.length / 2);
  const light = new Float64Array(areas.length * CHANNELS);
  const { value } = field;
  for (let at = 0; at < corners.length; at += 3) {
    const a = corners[at];
    const b = corners[at + 1];
    const c = corners[at + 2];
    const places = field.placesIn(uvs, a, b, c);
    const share = sizes[at / 3] / (places.length / 2);
    for (let place = 0; place < places.length; place += 2) {
      const s = places[place];
      const t = places[place + 1];
      field.sample(uvs, a, b, c, s, t);
      for (let k = 0; k < CHANNELS; k++) {
        light[a * CHANNELS + k] += share * (1 - s - t) * value[k];
        light[b * CHANNELS + k] += share * s * value[k];
        light[c * CHANNELS + k] += share * t * value[k];
      }
    }
    for (let corner = at; corner < at + 3; corner++) areas[corners[corner]] += sizes[at / 3] / 3;
  }
  return { areas, light };
}

/** The integrals of `light` that are left when the triangles are drawn with these vertex values. */
function missedBy(values: Float32Array, light: Float64Array, corners: Uint32Array, sizes: Float64Array): Float64Array {
  const missed = light.slice();
  for (let at = 0; at < corners.length; at += 3) {
    const weight = sizes[at / 3] / 12;
    for (let k = 0; k < CHANNELS; k++) {
      const a = corners[at] * CHANNELS + k;
      const b = corners[at + 1] * CHANNELS + k;
      const c = corners[at + 2] * CHANNELS + k;
      const total = values[a] + values[b] + values[c];
      missed[a] -= weight * (total + values[a]);
      missed[b] -= weight * (total + values[b]);
      missed[c] -= weight * (total + values[c]);
    }
  }
  return missed;
}

export function fitLight(primitive: Primitive, uvSet: number, field: LightField): FittedLight {
  const count = vertexCount(primitive);
  const given = field.isEven ? new Float32Array(count * 2) : primitive.uvs[uvSet];
  // Vertices that differ only in a normal or in other UVs get one colour.
  const { groups, firsts } = findEqualItems([primitive.positions, given], count);
  const [uvs, corners, sizes] = [gather(given, 2, firsts), lookUp(groups, primitive.indices), triangleAreas(primitive)];
  const samples = new Float32Array(firsts.length * CHANNELS);
  for (let vertex = 0; vertex < firsts.length; vertex++) {
    field.sample(uvs, vertex, vertex, vertex, 0, 0);
    samples.set(field.value, vertex * CHANNELS);
  }
  const { areas, light } = integrate(field, uvs, corners, sizes);
  const fitted = samples.slice();
  for (let round = 0; round < ROUNDS; round++) {
    const missed = missedBy(fitted, light, corners, sizes);
    for (let slot = 0; slot < fitted.length; slot++) {
      const area = areas[Math.floor(slot / CHANNELS)];
      const sample = samples[slot];
      // A blend that is all one texture at a vertex stays so, and its triangles need not be drawn twice.
      if (!(area > 0) || (slot % CHANNELS >= BLEND && (sample === 0 || sample === 1))) continue;
      // Beyond its own sample and the mean around it, a vertex would put a fringe on a shadow's edge.
      const mean = light[slot] / area;
      fitted[slot] = clamp(fitted[slot] + missed[slot] / area, Math.min(sample, mean), Math.max(sample, mean));
    }
  }
  return {
    values: gather(fitted, CHANNELS, groups),
    areas: Float32Array.from(groups, (group, vertex) => (firsts[group] === vertex ? areas[group] : 0)),
  };
}
