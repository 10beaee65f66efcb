// Blender 3.4 keeps a colour for each corner, and exports that of corner n for vertex n. This undoes that.
import { getOrCreate, groupBy } from '../../../../core/collections.js';
import { linearToSrgb } from '../../../../core/math/color.js';
import { type Vec4, vec3At, vec4At } from '../../../../core/math/vector.js';
import { vertexCount } from '../../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../../scene/types.js';
import { pointKey } from '../rules/shapes.js';

/** Blender rounds colours to bytes. */
const TOLERANCE = 1.5 / 255;
/** More corners than this in one place are not worth pairing up. */
const MOST_NAMESAKES = 64;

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
function donorsOf({ indices }: Primitive): Map<number, number | undefined> {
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

/** The primitives with the colours of `former`, if theirs are just what Blender makes of those. Else undefined. */
export function unshuffled(primitives: Primitive[], former: Primitive): Primitive[] | undefined {
  const [colors] = former.colors;
  if (!colors) return undefined;
  const donors = donorsOf(former);
  const corners = cornersOf(former);
  const tables = KEYS.map((keyOf) => groupBy(corners, keyOf));
  const colorOf = (vertex: number): Vec4 => vec4At(colors, vertex * 4);
  const used = new Set<Corner>();
  const restored: Primitive[] = [];
  let isChanged = false;
  for (const primitive of primitives) {
    const [given] = primitive.colors;
    if (!given) return undefined;
    const own = new Float32Array(vertexCount(primitive) * 4);
    for (const corner of cornersOf(primitive)) {
      const color = vec4At(given, corner.vertex * 4);
      const explains = ({ vertex }: Corner): boolean => isNear(color, colorOf(donors.get(vertex) ?? vertex));
      const found = tables.map((table, i) => table.get(KEYS[i](corner))).find(Boolean);
      const fitting = found?.slice(0, MOST_NAMESAKES).filter(explains) ?? [];
      const match = fitting.find((each) => !used.has(each)) ?? fitting.at(0);
      if (found && !match) return undefined;
      if (match) used.add(match);
      const before = match ? colorOf(match.vertex) : color;
      isChanged ||= !isNear(color, before);
      own.set(before, corner.vertex * 4);
    }
    restored.push({ ...primitive, colors: [own, ...primitive.colors.slice(1)] });
  }
  return isChanged ? restored : undefined;
}
