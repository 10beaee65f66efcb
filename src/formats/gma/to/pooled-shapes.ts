// The shapes of skin and effective models.

import type { Context } from '../../../core/context.js';
import { quote } from '../../../core/diagnostics.js';
import type { Mat4 } from '../../../core/matrix.js';
import { BYTES_PER_WEIGHT } from '../../../scene/influences.js';
import { stripsToTriangles } from '../../../scene/strips.js';
import type { Primitive } from '../../../scene/types.js';
import { vertexCount, withTriangles } from '../../../scene/vertices.js';
import { shapesOf } from '../layout.js';
import type { GmaModel, GmaPool } from '../types.js';
import { attributeMask, UV_NAMES } from '../vertices.js';
import { primitiveOf } from './attributes.js';
import { skinnedVertices } from './weights.js';

/** A pool has room for every attribute; a shape says which of them mean anything. */
function withAttributes(pool: Primitive, attributes: number): Primitive {
  const lastUvSet = UV_NAMES.findLastIndex((name) => attributes & attributeMask(name));
  return {
    ...pool,
    uvs: pool.uvs.slice(0, lastUvSet + 1),
    colors: attributes & attributeMask('color0') ? pool.colors : [],
  };
}

/** A primitive for each shape, at rest. `matrices` is given for a skin model. */
export function pooledPrimitives(
  model: GmaModel,
  pool: GmaPool,
  name: string,
  matrices: Mat4[] | undefined,
  context: Context,
): Primitive[] {
  const all = { ...primitiveOf(pool.vertices), ...(matrices && skinnedVertices(pool, name, matrices, context)) };

  return shapesOf(model).map((shape) => {
    const strips = shape.strips.flatMap((list, number) =>
      (list ?? []).map((vertices) => ({ vertices, clockwise: number === 1 })),
    );
    const triangles = stripsToTriangles(strips);
    // Every shape may use every vertex, so the file's size does not bound their weights.
    const weights = Math.min(triangles.length, vertexCount(all)) * (all.influences?.width ?? 0);
    context.budget.spend(weights * BYTES_PER_WEIGHT, `The skin of ${quote(name)}`);
    return withTriangles(withAttributes(all, shape.attributes), triangles);
  });
}
