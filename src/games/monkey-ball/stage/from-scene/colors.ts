// Blender 3.4 keeps a colour for each corner, and exports that of corner n for vertex n. This undoes that.
import { getOrCreate, groupBy, sumOf } from '../../../../core/collections.js';
import { linearToSrgb } from '../../../../core/math/color.js';
import { type Vec4, vec3At, vec4At } from '../../../../core/math/vector.js';
import { triangleCount, vertexCount } from '../../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../../scene/types.js';
import { pointKey } from '../rules/shapes.js';

/** Blender rounds colours to bytes. */
const TOLERANCE = 1.5 / 255;
/** More corners than this in one place are not worth pairing up. */
const MOST_IN_ONE_PLACE = 64;
/** Fewer colours than this may have been picked from the mesh and painted on purpose. */
const LEAST_MISPLACED = 3;

const colorAt = ({ colors }: Primitive, vertex: number): Vec4 => vec4At(colors[0], vertex * 4);
const colorKey = (color: Vec4): string =>
  color.map((value, i) => Math.round(255 * (i < 3 ? linearToSrgb(value) : value))).join();
const isNear = (a: Vec4, b: Vec4): boolean =>
  a.every((value, i) => Math.abs(i < 3 ? linearToSrgb(value) - linearToSrgb(b[i]) : value - b[i]) <= TOLERANCE);

interface Corner {
  vertex: number;
  /** Where it lies, and then the next two corners of its triangle. */
  places: string[];
}

function cornersOf({ positions, indices }: Primitive): Corner[] {
  const keys = Array.from({ length: positions.length / 3 }, (_, vertex) => pointKey(vec3At(positions, vertex * 3)));
  return Array.from(indices, (vertex, at) => ({
    vertex,
    places: [0, 1, 2].map((step) => keys[indices[at - (at % 3) + ((at + step) % 3)]]),
  }));
}

/** For each vertex, the one whose colour it gets. Blender drops unused vertices, and empty or repeated triangles. */
function colorSourcesOf({ indices }: Primitive): Map<number, number | undefined> {
  const triangles = new Map<string, number[]>();
  for (let at = 0; at < indices.length; at += 3) {
    const triangle = vec3At(indices, at);
    if (new Set(triangle).size === 3) getOrCreate(triangles, triangle.toSorted().join(), () => triangle);
  }
  const corners = [...triangles.values()].flat();
  return new Map([...new Set(indices.toSorted())].map((vertex, number) => [vertex, corners.at(number)]));
}

/** The ways in which a corner is found again, from the surest: the last finds a moved one by the edge opposite. */
const KEYS: ((corner: Corner) => string)[] = [
  ({ places }) => places.join(' '),
  ({ places }) => places[0],
  ({ places }) => places.slice(1).join(' '),
];

interface Restored {
  primitives: Primitive[];
  /** The colours that were wrong. */
  wrong: Set<string>;
}

/** Undefined unless `explains` holds for each corner's colour and the vertex of `former` that the corner came from. */
function restored(
  primitives: Primitive[],
  former: Primitive,
  explains: (color: Vec4, vertex: number) => boolean,
): Restored | undefined {
  const corners = cornersOf(former);
  const tables = KEYS.map((keyOf) => groupBy(corners, keyOf));
  const used = new Set<Corner>();
  const result: Restored = { primitives: [], wrong: new Set() };
  for (const primitive of primitives) {
    const [given] = primitive.colors;
    if (!given) return undefined;
    const own = new Float32Array(vertexCount(primitive) * 4);
    for (const corner of cornersOf(primitive)) {
      const color = vec4At(given, corner.vertex * 4);
      const found = tables.map((table, i) => table.get(KEYS[i](corner))).find(Boolean);
      const fitting = found?.slice(0, MOST_IN_ONE_PLACE).filter(({ vertex }) => explains(color, vertex)) ?? [];
      const match = fitting.find((each) => !used.has(each)) ?? fitting.at(0);
      if (found && !match) return undefined;
      if (match) used.add(match);
      // A new corner takes the colour of an old one of its triangle.
      const like = match ?? corner.places.map((place) => tables[1].get(place)?.[0]).find(Boolean);
      const before = like ? colorAt(former, like.vertex) : color;
      if (match && !isNear(color, before)) result.wrong.add(colorKey(color));
      own.set(before, corner.vertex * 4);
    }
    result.primitives.push({ ...primitive, colors: [own, ...primitive.colors.slice(1)] });
  }
  return result;
}

/** The primitives with the colours of `former`, if theirs are what Blender makes of those. Else undefined. */
export function unshuffled(primitives: Primitive[], former: Primitive): Primitive[] | undefined {
  if (former.colors.length === 0) return undefined;
  const sources = colorSourcesOf(former);
  const exact = restored(primitives, former, (color, vertex) =>
    isNear(color, colorAt(former, sources.get(vertex) ?? vertex)),
  );
  if (exact) return exact.wrong.size > 0 ? exact.primitives : undefined;
  // Adding or deleting faces numbers the corners anew. What still tells is that no colour is new, and many are misplaced.
  if (sumOf(primitives, triangleCount) === triangleCount(former)) return undefined;
  const palette = new Set([...sources.keys()].map((vertex) => colorKey(colorAt(former, vertex))));
  const loose = restored(primitives, former, (color) => palette.has(colorKey(color)));
  return loose && loose.wrong.size >= LEAST_MISPLACED ? loose.primitives : undefined;
}
