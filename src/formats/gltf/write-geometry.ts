import type { GLTF } from '@gltf-transform/core';
import type { Primitive } from '../../scene/types.js';
import { boundsOf, vertexCount } from '../../scene/vertices.js';
import type { BufferBuilder } from './buffer-builder.js';

/** The `set`-th four of each vertex's `width` numbers. */
function setOfFour<Values extends Float32Array | Uint16Array>(values: Values, width: number, set: number): Values {
  if (width === 4) return values;
  const four = values.slice(0, (values.length / width) * 4);
  for (let at = 0; at < four.length; at++) four[at] = values[(at >> 2) * width + set * 4 + (at & 3)];
  return four as Values;
}

export function describePrimitive(
  primitive: Primitive,
  material: number | undefined,
  buffer: BufferBuilder,
): GLTF.IMeshPrimitive {
  const { positions, normals, tangents, influences, indices } = primitive;
  const attributes: Record<string, number> = {
    POSITION: buffer.addAccessor(positions, 'VEC3', 'vertices', boundsOf(positions)),
  };
  const add = (name: string, values: Float32Array | Uint16Array | undefined, type: 'VEC2' | 'VEC3' | 'VEC4'): void => {
    if (values) attributes[name] = buffer.addAccessor(values, type, 'vertices');
  };
  add('NORMAL', normals, 'VEC3');
  add('TANGENT', tangents, 'VEC4');
  for (const [set, uvs] of primitive.uvs.entries()) add(`TEXCOORD_${set}`, uvs, 'VEC2');
  for (const [set, colors] of primitive.colors.entries()) add(`COLOR_${set}`, colors, 'VEC4');
  for (let set = 0; influences && set * 4 < influences.width; set++) {
    add(`JOINTS_${set}`, setOfFour(influences.joints, influences.width, set), 'VEC4');
    add(`WEIGHTS_${set}`, setOfFour(influences.weights, influences.width, set), 'VEC4');
  }
  const offsets = (values?: Float32Array, isBounded = false): number | undefined =>
    values && buffer.addAccessor(values, 'VEC3', 'vertices', isBounded ? boundsOf(values) : undefined);
  const targets = primitive.targets?.length
    ? (primitive.targets.map((target) => ({
        POSITION: offsets(target.positions, true),
        NORMAL: offsets(target.normals),
        TANGENT: offsets(target.tangents),
      })) as Record<string, number>[])
    : undefined;
  // The largest index of a type is reserved.
  const narrowed = vertexCount(primitive) <= 0xffff ? new Uint16Array(indices) : indices;
  return { attributes, indices: buffer.addAccessor(narrowed, 'SCALAR', 'indices'), material, targets };
}
