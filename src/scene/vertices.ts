import { bitsOf } from '../core/bytes.js';
import { maxOf, sumOf } from '../core/collections.js';
import type { Vec3 } from '../core/vector.js';
import type { Primitive } from './types.js';

type Attribute = Float32Array | Uint16Array;

export function vertexCount(primitive: Primitive): number {
  return primitive.positions.length / 3;
}

export function triangleCount(primitive: Primitive): number {
  return primitive.indices.length / 3;
}

/** 0, 1, 2, … */
export function sequence(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

/** The items of `width` numbers that `picks` names, in that order. */
export function gather<Values extends Attribute>(values: Values, width: number, picks: ArrayLike<number>): Values {
  const size = picks.length * width;
  const picked = values instanceof Float32Array ? new Float32Array(size) : new Uint16Array(size);
  for (let i = 0, out = 0; i < picks.length; i++) {
    for (let at = picks[i] * width, end = at + width; at < end; at++) picked[out++] = values[at];
  }
  return picked as Values;
}

/** A primitive whose vertex `i` is this one's vertex `picks[i]`, with new triangles. */
export function pickVertices(primitive: Primitive, picks: ArrayLike<number>, indices: Uint32Array): Primitive {
  const { normals, tangents, influences } = primitive;
  return {
    positions: gather(primitive.positions, 3, picks),
    normals: normals && gather(normals, 3, picks),
    tangents: tangents && gather(tangents, 4, picks),
    uvs: primitive.uvs.map((set) => gather(set, 2, picks)),
    colors: primitive.colors.map((set) => gather(set, 4, picks)),
    influences: influences && {
      width: influences.width,
      joints: gather(influences.joints, influences.width, picks),
      weights: gather(influences.weights, influences.width, picks),
    },
    indices,
    material: primitive.material,
  };
}

/** The part of a primitive that these triangles draw, with its vertices in order of first use. */
export function withTriangles(primitive: Primitive, triangles: ArrayLike<number>): Primitive {
  // A hash table sized by the triangles, so that a small part of a large primitive stays cheap.
  const mask = 2 ** Math.ceil(Math.log2(triangles.length * 1.5 + 2)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const [indices, picks] = [new Uint32Array(triangles.length), new Uint32Array(triangles.length)];
  let count = 0;
  for (let corner = 0; corner < triangles.length; corner++) {
    const vertex = triangles[corner];
    let slot = (Math.imul(vertex, 0x9e3779b1) >>> 4) & mask;
    while (table[slot] >= 0 && picks[table[slot]] !== vertex) slot = (slot + 1) & mask;
    if (table[slot] < 0) {
      table[slot] = count;
      picks[count++] = vertex;
    }
    indices[corner] = table[slot];
  }
  return pickVertices(primitive, picks.subarray(0, count), indices);
}

function attributesOf({ positions, normals, tangents, uvs, colors, influences }: Primitive): Attribute[] {
  const all = [positions, normals, tangents, ...uvs, ...colors, influences?.joints, influences?.weights];
  return all.filter((values) => values !== undefined);
}

/** For each of `count` items, the number of its group of equals; and the first item of each group. */
export function findEqualItems(attributes: Attribute[], count: number): { groups: Uint32Array; firsts: Uint32Array } {
  const widths = attributes.map((values) => values.length / count);
  const bits = attributes.map((values) => (values instanceof Float32Array ? bitsOf(values) : values));
  const areEqual = (a: number, b: number): boolean =>
    bits.every((values, which) => {
      const width = widths[which];
      for (let k = 0; k < width; k++) if (values[a * width + k] !== values[b * width + k]) return false;
      return true;
    });
  const table = new Int32Array(2 ** Math.ceil(Math.log2(count * 2 + 2))).fill(-1);
  const [groups, firsts] = [new Uint32Array(count), new Uint32Array(count)];
  let groupCount = 0;
  for (let item = 0; item < count; item++) {
    let hash = 0;
    for (let which = 0; which < bits.length; which++) {
      for (let at = item * widths[which], end = at + widths[which]; at < end; at++) {
        hash = Math.imul(hash ^ bits[which][at], 0x9e3779b1);
        hash ^= hash >>> 15;
      }
    }
    let slot = hash & (table.length - 1);
    while (table[slot] >= 0 && !areEqual(firsts[table[slot]], item)) slot = (slot + 1) & (table.length - 1);
    if (table[slot] < 0) {
      table[slot] = groupCount;
      firsts[groupCount++] = item;
    }
    groups[item] = table[slot];
  }
  return { groups, firsts: firsts.subarray(0, groupCount) };
}

/** Merges the vertices that are equal in every attribute. */
export function weld(primitive: Primitive): Primitive {
  const { groups, firsts } = findEqualItems(attributesOf(primitive), vertexCount(primitive));
  if (firsts.length === groups.length) return primitive;
  return pickVertices(
    primitive,
    firsts,
    primitive.indices.map((index) => groups[index]),
  );
}

/** Each triangle (a, b, c) as (a, c, b). */
export function reversedWinding(indices: ArrayLike<number>): Uint32Array {
  const reversed = new Uint32Array(indices);
  for (let at = 0; at + 2 < reversed.length; at += 3) {
    reversed[at + 1] = indices[at + 2];
    reversed[at + 2] = indices[at + 1];
  }
  return reversed;
}

/** One primitive of them all, with the first one's material. What only some have is filled in for the rest. */
export function mergePrimitives(parts: Primitive[]): Primitive {
  if (parts.length === 1) return parts[0];
  const total = sumOf(parts, vertexCount);
  const join = <Values extends Attribute>(target: Values, get: (part: Primitive) => Values | undefined): Values => {
    let out = 0;
    const width = target.length / total;
    for (const part of parts) {
      const [values, count] = [get(part), vertexCount(part)];
      for (let vertex = 0, at = 0; values && vertex < count; vertex++) {
        for (let k = 0; k < values.length / count; k++) target[out + vertex * width + k] = values[at++];
      }
      out += count * width;
    }
    return target;
  };
  const floats = (width: number): Float32Array => new Float32Array(total * width);
  const setsOf = (kind: 'uvs' | 'colors'): number[] => [...sequence(maxOf(parts, (part) => part[kind].length))];

  const indices = new Uint32Array(sumOf(parts, (part) => part.indices.length));
  let [corner, base] = [0, 0];
  for (const part of parts) {
    for (const index of part.indices) indices[corner++] = base + index;
    base += vertexCount(part);
  }
  const merged: Primitive = {
    positions: join(floats(3), (part) => part.positions),
    uvs: setsOf('uvs').map((set) => join(floats(2), (part) => part.uvs[set])),
    colors: setsOf('colors').map((set) => join(floats(4).fill(1), (part) => part.colors[set])),
    indices,
    material: parts[0].material,
  };
  if (parts.every((part) => part.normals)) merged.normals = join(floats(3), (part) => part.normals);
  if (parts.every((part) => part.tangents)) merged.tangents = join(floats(4), (part) => part.tangents);
  const width = maxOf(parts, (part) => part.influences?.width ?? 0);
  if (width > 0) {
    const joints = join<Uint16Array>(new Uint16Array(total * width), (part) => part.influences?.joints);
    merged.influences = { width, joints, weights: join(floats(width), (part) => part.influences?.weights) };
  }
  return merged;
}

/** The box around packed x, y, z triples; all zeros when there are none. */
export function boundsOf(positions: ArrayLike<number>): { min: Vec3; max: Vec3 } {
  const [min, max]: Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let axis = 0; axis < 3 && axis < positions.length; axis++) {
    let low = positions[axis];
    let high = low;
    for (let at = axis + 3; at < positions.length; at += 3) {
      const value = positions[at];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    [min[axis], max[axis]] = [low, high];
  }
  return { min, max };
}

/** Two points for each set that has any, whose box is the box around them all. */
export function extremesOf(pointSets: ArrayLike<number>[]): number[] {
  return pointSets.flatMap((points) => (points.length > 0 ? Object.values(boundsOf(points)).flat() : []));
}
