// Baking: putting transforms and poses into the vertices, for formats that have no node tree.
import {
  cofactor,
  determinant,
  identityMatrix,
  isIdentity,
  type Mat4,
  multiply,
  transformPoints,
  transformVector,
} from '../core/matrix.js';
import { normalized, vec3At } from '../core/vector.js';
import { worldMatrices } from './traverse.js';
import type { Primitive, Scene, SceneNode, Skin, Texture, UvTransform } from './types.js';
import { reversedWinding, vertexCount } from './vertices.js';

/** Turns the unit vectors among items of `width` numbers; a fourth number is multiplied by `side`. */
function turnDirections(
  vectors: Float32Array,
  width: number,
  side: number,
  matrixOf: (item: number) => Mat4,
): Float32Array {
  const turned = new Float32Array(vectors.length);
  for (let at = 0; at < vectors.length; at += width) {
    const direction = vec3At(vectors, at);
    turned.set(normalized(transformVector(matrixOf(at / width), direction), direction), at);
    if (width === 4) turned[at + 3] = vectors[at + 3] * side;
  }
  return turned;
}

function normalMatrix(matrix: Mat4): Mat4 {
  return determinant(matrix) < 0 ? cofactor(matrix).map((value) => -value) : cofactor(matrix);
}

/** A mirror also reverses the triangles, so that they still face outwards. */
export function transformPrimitive(primitive: Primitive, matrix: Mat4): Primitive {
  if (isIdentity(matrix)) return primitive;
  const { normals, tangents, indices } = primitive;
  const isMirror = determinant(matrix) < 0;
  const forNormals = normalMatrix(matrix);
  return {
    ...primitive,
    positions: transformPoints(matrix, primitive.positions),
    normals: normals && turnDirections(normals, 3, 1, () => forNormals),
    tangents: tangents && turnDirections(tangents, 4, isMirror ? -1 : 1, () => matrix),
    indices: isMirror ? reversedWinding(indices) : indices,
  };
}

/** For each joint, what takes a vertex from the bind pose to the scene. */
export function jointMatrices(skin: Skin, worlds: Map<SceneNode, Mat4>): Mat4[] {
  return skin.joints.map((joint, i) => multiply(worlds.get(joint) ?? identityMatrix(), skin.inverseBindMatrices[i]));
}

/** The primitive as its joints deform it. It keeps its influences. */
export function skinPrimitive(primitive: Primitive, joints: Mat4[]): Primitive {
  const { influences, normals, tangents } = primitive;
  if (!influences || joints.every((matrix) => isIdentity(matrix, 1e-6))) return primitive;
  const blendedAt = (vertex: number): Mat4 => {
    const sum: Mat4 = new Array(16).fill(0);
    for (let at = vertex * influences.width; at < (vertex + 1) * influences.width; at++) {
      const weight = influences.weights[at];
      for (let i = 0; weight > 0 && i < 16; i++) sum[i] += weight * joints[influences.joints[at]][i];
    }
    return sum;
  };
  const positions = new Float32Array(primitive.positions.length);
  for (let vertex = 0; vertex < vertexCount(primitive); vertex++) {
    positions.set(
      transformPoints(blendedAt(vertex), primitive.positions.subarray(vertex * 3, vertex * 3 + 3)),
      vertex * 3,
    );
  }
  return {
    ...primitive,
    positions,
    normals: normals && turnDirections(normals, 3, 1, (vertex) => normalMatrix(blendedAt(vertex))),
    tangents: tangents && turnDirections(tangents, 4, 1, blendedAt),
  };
}

/** A node's primitives where the scene draws them. */
export interface PlacedMesh {
  node: SceneNode;
  primitives: Primitive[];
}

/** Every use of a mesh, in world space, with skins in the pose of `worlds` (at rest by default). */
export function flattenScene(scene: Scene, worlds = worldMatrices(scene)): PlacedMesh[] {
  const placed: PlacedMesh[] = [];
  for (const [node, world] of worlds) {
    const joints = node.skin && jointMatrices(node.skin, worlds);
    const place = (part: Primitive): Primitive =>
      joints ? skinPrimitive(part, joints) : transformPrimitive(part, world);
    if (node.mesh) placed.push({ node, primitives: node.mesh.primitives.map(place) });
  }
  return placed;
}

export function transformUvs(uvs: Float32Array, transform: UvTransform | undefined): Float32Array {
  if (!transform) return uvs;
  const { offset, rotation, scale } = transform;
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  const moved = new Float32Array(uvs.length);
  for (let at = 0; at < uvs.length; at += 2) {
    const u = uvs[at] * scale[0];
    const v = uvs[at + 1] * scale[1];
    moved[at] = cosine * u + sine * v + offset[0];
    moved[at + 1] = cosine * v - sine * u + offset[1];
  }
  return moved;
}

/** The UVs with which a primitive samples a texture, its transform baked in. Without a texture, those of `fallbackSet`. */
export function sampledUvs(primitive: Primitive, texture: Texture | undefined, fallbackSet = 0): Float32Array {
  const uvs = primitive.uvs[texture?.uvSet ?? fallbackSet] ?? new Float32Array(vertexCount(primitive) * 2);
  return transformUvs(uvs, texture?.transform);
}
