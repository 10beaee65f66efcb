import { bitsOf } from '../../core/binary/bytes.js';
import { sumOf } from '../../core/collections.js';
import type { Vec3 } from '../../core/math/vector.js';
import type { MorphTarget, Primitive } from '../types.js';
import type { AttributeValues } from './attributes.js';
import { attributesOf, mapAttributes } from './attributes.js';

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
export function gather<Values extends AttributeValues>(
  values: Values,
  width: number,
  picks: ArrayLike<number>,
): Values {
  const size = picks.length * width;
  const picked = values instanceof Float32Array ? new Float32Array(size) : new Uint16Array(size);
  for (let i = 0, out = 0; i < picks.length; i++) {
    for (let at = picks[i] * width, end = at + width; at < end; at++) picked[out++] = values[at];
  }
  return picked as Values;
}

/** The entries of a list at these places. A typed array's own `map` takes several times as long. */
export function lookUp(list: Uint32Array, places: Uint32Array): Uint32Array {
  const found = new Uint32Array(places.length);
  for (let i = 0; i < places.length; i++) found[i] = list[places[i]];
  return found;
}

/** A primitive whose vertex `i` is this one's vertex `picks[i]`, with new triangles. */
export function pickVertices(primitive: Primitive, picks: ArrayLike<number>, indices: Uint32Array): Primitive {
  return { ...mapAttributes(primitive, (values, { width }) => gather(values, width, picks)), indices };
}

/** The part of a primitive that these triangles draw, with its vertices in order of first use. */
export function withTriangles(primitive: Primitive, triangles: ArrayLike<number>): Primitive {
  // A hash table sized by the triangles, so that a small part of a large primitive stays cheap.
  const mask = 2 ** Math.ceil(Math.log2(triangles.length * 1.5 + 2)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const indices = new Uint32Array(triangles.length);
  const picks = new Uint32Array(triangles.length);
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

/** Mixes one attribute of every item into that item's hash. */
function addToHashes(hashes: Int32Array, bits: Int32Array, width: number): void {
  for (let item = 0, at = 0; item < hashes.length; item++) {
    let hash = hashes[item];
    for (const end = at + width; at < end; at++) {
      hash = Math.imul(hash ^ bits[at], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hashes[item] = hash;
  }
}

function areEqualItems(columns: Int32Array[], widths: Int32Array, a: number, b: number): boolean {
  for (let column = 0; column < columns.length; column++) {
    const bits = columns[column];
    const width = widths[column];
    for (let k = 0; k < width; k++) if (bits[a * width + k] !== bits[b * width + k]) return false;
  }
  return true;
}

/** For each of `count` items, the number of its group of equals; and the first item of each group. */
export function findEqualItems(
  attributes: AttributeValues[],
  count: number,
): { groups: Uint32Array; firsts: Uint32Array } {
  const widths = Int32Array.from(attributes, (values) => values.length / count);
  const columns = attributes.map((values) =>
    values instanceof Float32Array ? bitsOf(values) : new Int32Array(values),
  );
  const hashes = new Int32Array(count);
  for (const [column, bits] of columns.entries()) addToHashes(hashes, bits, widths[column]);
  const groups = new Uint32Array(count);
  const firsts = new Uint32Array(count);
  return { groups, firsts: firsts.subarray(0, numberGroups(columns, widths, hashes, groups, firsts)) };
}

/** Fills `groups` and `firsts`, and returns the number of groups. */
function numberGroups(
  columns: Int32Array[],
  widths: Int32Array,
  hashes: Int32Array,
  groups: Uint32Array,
  firsts: Uint32Array,
): number {
  const count = hashes.length;
  const table = new Int32Array(2 ** Math.ceil(Math.log2(count * 2 + 2))).fill(-1);
  const mask = table.length - 1;
  let groupCount = 0;
  for (let item = 0; item < count; item++) {
    let slot = hashes[item] & mask;
    for (; table[slot] >= 0; slot = (slot + 1) & mask) {
      if (hashes[table[slot]] === hashes[item] && areEqualItems(columns, widths, table[slot], item)) break;
    }
    if (table[slot] < 0) {
      table[slot] = item;
      groups[item] = groupCount;
      firsts[groupCount++] = item;
    } else groups[item] = groups[table[slot]];
  }
  return groupCount;
}

/** Merges the vertices that are equal in every attribute. */
export function weld(primitive: Primitive): Primitive {
  const { groups, firsts } = findEqualItems(
    attributesOf(primitive).map(([values]) => values),
    vertexCount(primitive),
  );
  if (firsts.length === groups.length) return primitive;
  return pickVertices(primitive, firsts, lookUp(groups, primitive.indices));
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

/** A primitive with every attribute that any of the parts has, as wide as the widest. Its values mean nothing. */
function widestOf(parts: Primitive[]): Primitive {
  const most = (sizeOf: (part: Primitive) => number): Primitive =>
    parts.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
  const inAll = (key: 'normals' | 'tangents'): Float32Array | undefined =>
    parts.every((part) => part[key]) ? parts[0][key] : undefined;
  const offsets = (target: number, key: keyof MorphTarget): Float32Array | undefined =>
    key === 'positions' || inAll(key) ? parts.map((part) => part.targets?.[target]?.[key]).find(Boolean) : undefined;
  return {
    ...parts[0],
    normals: inAll('normals'),
    tangents: inAll('tangents'),
    uvs: most((part) => part.uvs.length).uvs,
    colors: most((part) => part.colors.length).colors,
    influences: most((part) => part.influences?.width ?? 0).influences,
    targets: most((part) => part.targets?.length ?? 0).targets?.map((_, target) => ({
      positions: offsets(target, 'positions'),
      normals: offsets(target, 'normals'),
      tangents: offsets(target, 'tangents'),
    })),
  };
}

/** Copies items of `given` numbers into places of `width`, from `start` on. */
function copyWidened(
  values: AttributeValues,
  given: number,
  joined: AttributeValues,
  width: number,
  start: number,
): void {
  for (let at = 0, out = start; at < values.length; out += width) {
    for (let k = 0; k < given; k++) joined[out + k] = values[at++];
  }
}

function copyShifted(indices: Uint32Array, shift: number, joined: Uint32Array, start: number): void {
  for (let at = 0; at < indices.length; at++) joined[start + at] = shift + indices[at];
}

/** One primitive of them all, with the first one's material. What only some have is filled in for the rest. */
export function mergePrimitives(parts: Primitive[]): Primitive {
  if (parts.length === 1) return parts[0];
  const total = sumOf(parts, vertexCount);
  const merged = mapAttributes(widestOf(parts), (model, { width, fill = 0, of }) => {
    const joined = new (model instanceof Float32Array ? Float32Array : Uint16Array)(total * width);
    if (fill !== 0) joined.fill(fill);
    let out = 0;
    for (const part of parts) {
      const values = of(part);
      const count = vertexCount(part);
      const given = values ? values.length / count : 0;
      if (values && given === width) joined.set(values, out);
      else if (values && given < width) copyWidened(values, given, joined, width, out);
      out += count * width;
    }
    return joined;
  });
  const indices = new Uint32Array(sumOf(parts, (part) => part.indices.length));
  let corner = 0;
  let base = 0;
  for (const part of parts) {
    copyShifted(part.indices, base, indices, corner);
    corner += part.indices.length;
    base += vertexCount(part);
  }
  return { ...merged, indices };
}

/** The box around packed x, y, z triples; all zeros when there are none. */
export function boundsOf(positions: ArrayLike<number>): { min: Vec3; max: Vec3 } {
  const min: Vec3 = [0, 0, 0];
  const max: Vec3 = [0, 0, 0];
  for (let axis = 0; axis < 3 && axis < positions.length; axis++) {
    let low = positions[axis];
    let high = low;
    for (let at = axis + 3; at < positions.length; at += 3) {
      const value = positions[at];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    min[axis] = low;
    max[axis] = high;
  }
  return { min, max };
}

/** Two points for each set that has any, whose box is the box around them all. */
export function extremesOf(pointSets: ArrayLike<number>[]): number[] {
  return pointSets.flatMap((points) => (points.length > 0 ? Object.values(boundsOf(points)).flat() : []));
}
