// Baking: putting transforms and poses into the vertices, for formats that have no node tree.

import {
  cofactor,
  determinant,
  identityMatrix,
  isIdentity,
  type Mat4,
  multiply,
  transformPoint,
  transformPoints,
  transformVector,
} from '../../core/math/matrix.js';
import { lengthOf, normalized, scaled, vec3At } from '../../core/math/vector.js';
import { worldMatrices } from '../traverse.js';
import type { Primitive, Scene, SceneNode, Skin, Texture, UvTransform } from '../types.js';
import type { Attribute, MapAttribute } from './attributes.js';
import { mapAttributes } from './attributes.js';
import { morphPrimitive, restWeights } from './morphs.js';
import { turnedOver } from './sides.js';
import { vertexCount } from './vertices.js';

function normalMatrix(matrix: Mat4): Mat4 {
  return determinant(matrix) < 0 ? cofactor(matrix).map((value) => -value) : cofactor(matrix);
}

/**
 * Each vertex under its own matrix. A direction stays a unit vector, and its morph offsets shrink or grow as it does.
 * A mirror changes the side of a bitangent.
 */
function deform(primitive: Primitive, matrixOf: (vertex: number, kind: Attribute['kind']) => Mat4): MapAttribute {
  return (values, { kind, width, offsets }) => {
    if (kind === 'plain') return values;
    const base = offsets && kind !== 'point' ? primitive[offsets] : undefined;
    const changed = new Float32Array(values.length);
    for (let at = 0, vertex = 0; at < values.length; at += width, vertex++) {
      const matrix = matrixOf(vertex, kind);
      const given = vec3At(values, at);
      let vector = (kind === 'point' && !offsets ? transformPoint : transformVector)(matrix, given);
      if (base) {
        const direction = vec3At(base, vertex * (kind === 'tangent' ? 4 : 3));
        vector = scaled(vector, 1 / (lengthOf(transformVector(matrix, direction)) || 1));
      } else if (kind !== 'point') vector = normalized(vector, given);
      for (let axis = 0; axis < 3; axis++) changed[at + axis] = vector[axis];
      if (width === 4) changed[at + 3] = determinant(matrix) < 0 ? -values[at + 3] : values[at + 3];
    }
    return changed;
  };
}

/** The winding stays, as it does under a joint. This is how a skinned mesh is taken to its bind pose. */
export function moveVertices(primitive: Primitive, matrix: Mat4): Primitive {
  if (isIdentity(matrix)) return primitive;
  const forNormals = normalMatrix(matrix);
  const change = deform(primitive, (_, kind) => (kind === 'normal' ? forNormals : matrix));
  return mapAttributes(primitive, (values, attribute) =>
    attribute.kind === 'point' && !attribute.offsets ? transformPoints(matrix, values) : change(values, attribute),
  );
}

/** As a node moves it: a mirror also reverses the triangles, so that they still face outwards. */
export function transformPrimitive(primitive: Primitive, matrix: Mat4): Primitive {
  const moved = moveVertices(primitive, matrix);
  return determinant(matrix) < 0 ? turnedOver(moved) : moved;
}

/** For each joint, what takes a vertex from the bind pose to the scene. */
export function jointMatrices(skin: Skin, worlds: Map<SceneNode, Mat4>): Mat4[] {
  return skin.joints.map((joint, i) => multiply(worlds.get(joint) ?? identityMatrix(), skin.inverseBindMatrices[i]));
}

/** The primitive as its joints deform it. It keeps its influences and, under a mirror too, its winding. */
export function skinPrimitive(primitive: Primitive, joints: Mat4[]): Primitive {
  const { influences } = primitive;
  if (!influences || joints.every((matrix) => isIdentity(matrix, 1e-6))) return primitive;
  const blendedAt = (vertex: number, kind: Attribute['kind']): Mat4 => {
    const sum: Mat4 = new Array(16).fill(0);
    for (let at = vertex * influences.width; at < (vertex + 1) * influences.width; at++) {
      const weight = influences.weights[at];
      for (let i = 0; weight > 0 && i < 16; i++) sum[i] += weight * joints[influences.joints[at]][i];
    }
    return kind === 'normal' ? normalMatrix(sum) : sum;
  };
  // Most vertices of an old model follow one joint alone, and share its matrices.
  const rigid: Mat4[] = [];
  const matrixAt = (vertex: number, kind: Attribute['kind']): Mat4 => {
    const { width, weights } = influences;
    if (weights[vertex * width] !== 1) return blendedAt(vertex, kind);
    for (let i = 1; i < width; i++) if (weights[vertex * width + i] > 0) return blendedAt(vertex, kind);
    const slot = influences.joints[vertex * width] * 2 + Number(kind === 'normal');
    rigid[slot] ??= blendedAt(vertex, kind);
    return rigid[slot];
  };
  return mapAttributes(primitive, deform(primitive, matrixAt));
}

/** A node's primitives where the scene draws them. */
export interface PlacedMesh {
  node: SceneNode;
  primitives: Primitive[];
}

/**
 * Every use of a mesh, in world space, with skins in the pose of `worlds` and morph targets at `weights`, which
 * `weightsAt` gives. Both are those at rest by default.
 */
export function flattenScene(
  scene: Scene,
  worlds = worldMatrices(scene),
  weights?: Map<SceneNode, number[]>,
): PlacedMesh[] {
  const placed: PlacedMesh[] = [];
  for (const [node, world] of worlds) {
    const joints = node.skin && jointMatrices(node.skin, worlds);
    const place = (part: Primitive): Primitive => {
      const moved = joints ? skinPrimitive(part, joints) : moveVertices(part, world);
      return determinant(world) < 0 ? turnedOver(moved) : moved;
    };
    const morph = (part: Primitive): Primitive => morphPrimitive(part, weights?.get(node) ?? restWeights(node));
    if (node.mesh) placed.push({ node, primitives: node.mesh.primitives.map(morph).map(place) });
  }
  return placed;
}

export function transformUvs(uvs: Float32Array, transform: UvTransform | undefined): Float32Array {
  if (!transform) return uvs;
  const { offset, rotation, scale } = transform;
  const cosine = Math.cos(rotation);
  const sine = Math.sin(rotation);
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
