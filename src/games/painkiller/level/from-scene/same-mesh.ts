// Whether a mesh has been edited. Blender renumbers vertices and triangles, and rounds UVs and normals.
import { areEqual, groupBy } from '../../../../core/collections.js';
import { dot, vec3At } from '../../../../core/math/vector.js';
import type { Run, Vertices } from '../../../../formats/painkiller/document/mesh.js';

export interface ComparedMesh {
  vertices: Pick<Vertices, 'positions'> & Partial<Vertices>;
  indices: ArrayLike<number>;
  /** `look` is all that a run says besides its place. */
  runs: (Run & { look: string })[];
}

interface Triangle {
  /** Its corners' positions and its look. */
  key: string;
  corners: number[];
  /** Blender drops a triangle without three different corners, and one with the corners of another. */
  mayBeDropped: boolean;
}

const UV_ROUNDING = 1e-5;
const LEAST_COSINE = 0.995;
/** Blender cannot keep the normals at slivers and at folds, so a few that differ are no edit. */
const MOST_BENT_SHARE = 0.01;

function trianglesOf({ vertices: { positions }, indices, runs }: ComparedMesh): Triangle[] {
  const looks = new Array<string>(Math.floor(indices.length / 3)).fill('');
  for (const { firstIndex, triangleCount, look } of runs)
    looks.fill(look, firstIndex / 3, firstIndex / 3 + triangleCount);
  const places = Array.from({ length: positions.length / 3 }, (_, vertex) => vec3At(positions, vertex * 3).join());
  const seen = new Set<string>();
  return looks.map((look, number) => {
    const given = [0, 1, 2].map((corner) => indices[number * 3 + corner]);
    const sorted = given.map((vertex) => places[vertex]).sort();
    const first = given.findIndex((vertex) => places[vertex] === sorted[0]);
    const corners = [0, 1, 2].map((corner) => given[(first + corner) % 3]);
    const mayBeDropped = new Set(sorted).size < 3 || seen.has(sorted.join(' '));
    seen.add(sorted.join(' '));
    return { key: `${corners.map((vertex) => places[vertex]).join(' ')} ${look}`, corners, mayBeDropped };
  });
}

function haveSameUvs(a: ComparedMesh, b: ComparedMesh, from: number, to: number): boolean {
  return (['uvs', 'lightmapUvs'] as const).every((set) =>
    [0, 1].every((axis) => {
      const [ours, theirs] = [a.vertices[set]?.[from * 2 + axis] ?? 0, b.vertices[set]?.[to * 2 + axis] ?? 0];
      return !Number.isFinite(ours) || Math.abs(ours - theirs) <= UV_ROUNDING * (1 + Math.abs(ours));
    }),
  );
}

function isBent({ vertices: a }: ComparedMesh, { vertices: b }: ComparedMesh, from: number, to: number): boolean {
  if (!a.normals?.length || !b.normals?.length) return false;
  const [ours, theirs] = [vec3At(a.normals, from * 3), vec3At(b.normals, to * 3)];
  return dot(ours, theirs) < LEAST_COSINE * Math.sqrt(dot(ours, ours) * dot(theirs, theirs));
}

function isIdentical(a: ComparedMesh, b: ComparedMesh): boolean {
  const sets = ['positions', 'normals', 'uvs', 'lightmapUvs'] as const;
  const isSameSet = (set: (typeof sets)[number]): boolean => areEqual(a.vertices[set] ?? [], b.vertices[set] ?? []);
  return areEqual(a.indices, b.indices) && sets.every(isSameSet) && JSON.stringify(a.runs) === JSON.stringify(b.runs);
}

export function isSameMesh(stored: ComparedMesh, built: ComparedMesh): boolean {
  if (isIdentical(stored, built)) return true;
  if (!stored.vertices.lightmapUvs !== !built.vertices.lightmapUvs || built.indices.length > stored.indices.length)
    return false;
  const left = groupBy(trianglesOf(stored), ({ key }) => key);
  let bent = 0;
  for (const { key, corners, mayBeDropped } of trianglesOf(built)) {
    const candidates = left.get(key) ?? [];
    const at = candidates.findIndex((each) =>
      each.corners.every((vertex, i) => haveSameUvs(stored, built, vertex, corners[i])),
    );
    if (at < 0 && mayBeDropped && candidates.length > 0) continue;
    if (at < 0) return false;
    const [match] = candidates.splice(at, 1);
    bent += match.corners.filter((vertex, i) => isBent(stored, built, vertex, corners[i])).length;
  }
  return (
    bent <= MOST_BENT_SHARE * built.indices.length &&
    [...left.values()].flat().every(({ mayBeDropped }) => mayBeDropped)
  );
}
