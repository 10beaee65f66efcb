import { getOrCreate } from '../../../core/collections.js';
import { matrixFromAxes } from '../../../core/math/matrix.js';
import { lengthOf, lerp, subtract } from '../../../core/math/vector.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import { batchPrimitives } from '../../../scene/geometry/split.js';
import { trianglesToStrips } from '../../../scene/geometry/strips.js';
import {
  boundsOf,
  findEqualItems,
  gather,
  mergePrimitives,
  sequence,
  vertexCount,
  weld,
} from '../../../scene/geometry/vertices.js';
import type { Influences, Primitive } from '../../../scene/types.js';
import { MESH, type Mesh } from '../document/records/mesh.js';
import { HEADER_KINDS, type Header, SKINNED_SUBTYPE } from '../document/records/shapes.js';
import type { TypedResource } from '../document/types.js';
import { applyUvMatrix, hasUvShear, invertUvMatrix } from '../rules/transform.js';
import type { MaterialResources } from './materials.js';

/** The game counts a mesh's vertices and strips in signed 16-bit numbers. */
export const MOST_ITEMS = 0x7fff;

/** A MESH's payload, and what a SKIN needs to know of it. */
export interface BuiltMesh {
  data: Mesh;
  materials: TypedResource<'MATERIAL'>[];
  /** Of each stored position and normal, if it is skinned. */
  influences?: { positions: Influences; normals: Influences };
}

export function headerAround(points: ArrayLike<number>, kind: keyof typeof HEADER_KINDS, subtype: number): Header {
  const { min, max } = boundsOf(points);
  const center = lerp(min, max, 0.5);
  const halfExtents = subtract(max, center);
  const [x, y, z] = halfExtents;
  return {
    sphere: { center, radius: lengthOf(halfExtents) },
    box: { matrix: matrixFromAxes([x, 0, 0], [0, y, 0], [0, 0, z], center), halfExtents, junk: 0 },
    kind: HEADER_KINDS[kind],
    subtype,
  };
}

/** With normals, the one UV set that its texture reads, and nothing that a MESH lacks. */
function essentialsOf(primitive: Primitive): Primitive {
  const uvSet = primitive.material?.textures.baseColor?.uvSet ?? 0;
  const uvs = primitive.uvs[uvSet] ?? new Float32Array(vertexCount(primitive) * 2);
  return weld(withNormals({ ...primitive, uvs: [uvs], colors: [], tangents: undefined }));
}

/** Undoes the baking of a UV matrix that shears, since the game will apply it again. */
export function withStoredUvs(primitive: Primitive, materials: MaterialResources): Primitive {
  const material = materials.get(primitive.material)?.data;
  const inverse = material?.texture && hasUvShear(material.uvMatrix) && invertUvMatrix(material.uvMatrix);
  return inverse ? { ...primitive, uvs: primitive.uvs.map((uvs) => applyUvMatrix(inverse, uvs)) } : primitive;
}

/** The primitives in batches that each fit one MESH. */
export function toBatches(primitives: Primitive[]): Primitive[][] {
  return batchPrimitives(primitives.map(essentialsOf), { maxVertices: MOST_ITEMS, maxTriangles: MOST_ITEMS });
}

interface Pool {
  values: Float32Array;
  /** For each vertex. */
  indices: Uint32Array;
  influences?: Influences;
}

/** The distinct vectors of one attribute. Weights belong to the stored vector, so they keep equal ones apart. */
function poolOf(values: Float32Array, width: number, influences?: Influences): Pool {
  const weighting = influences ? [influences.joints, influences.weights] : [];
  const { groups, firsts } = findEqualItems([values, ...weighting], values.length / width);
  return {
    values: gather(values, width, firsts),
    indices: groups,
    influences: influences && {
      width: influences.width,
      joints: gather(influences.joints, influences.width, firsts),
      weights: gather(influences.weights, influences.width, firsts),
    },
  };
}

/** `firstMaterial` is the number of its first material: the parts of a skin number theirs in one run. */
export function batchToMesh(batch: Primitive[], resources: MaterialResources, firstMaterial = 0): BuiltMesh {
  const whole = mergePrimitives(batch);
  const positions = poolOf(whole.positions, 3, whole.influences);
  const normals = poolOf(whole.normals as Float32Array, 3, whole.influences);
  const uvs = poolOf(whole.uvs[0], 2);
  const header = headerAround(positions.values, 'MESH', whole.influences ? SKINNED_SUBTYPE : 0);
  const data: Mesh = { ...MESH.blank(), header, positions: positions.values, uvs: uvs.values, normals: normals.values };
  const slots = new Map<TypedResource<'MATERIAL'>, number>();
  let firstVertex = 0;
  for (const primitive of batch) {
    const resource = resources.get(primitive.material) as TypedResource<'MATERIAL'>;
    for (const strip of trianglesToStrips(primitive.indices)) {
      const vertices = Array.from(strip.vertices, (vertex) => firstVertex + vertex);
      data.strips.push({
        indices: vertices.map((vertex) => positions.indices[vertex]),
        material: firstMaterial + getOrCreate(slots, resource, () => slots.size),
        order: strip.clockwise ? 1 : 2,
      });
      data.corners.push(vertices.map((vertex) => ({ uv: uvs.indices[vertex], normal: normals.indices[vertex] })));
    }
    firstVertex += vertexCount(primitive);
  }
  const materials = [...slots.keys()];
  data.materials = materials.map(({ id }) => id);
  data.drawOrder = [...sequence(data.strips.length)];
  if (!positions.influences || !normals.influences) return { data, materials };
  data.skinMaterials = data.strips.map(({ material }) => material);
  return { data, materials, influences: { positions: positions.influences, normals: normals.influences } };
}
