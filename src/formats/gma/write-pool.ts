import { sumOf } from '../../core/collections.js';
import { plural, RelicmeshError } from '../../core/diagnostics.js';
import { u16, u32 } from '../../core/layout-values.js';
import { RecordWriter } from '../../core/records.js';
import { GMA } from './codes.js';
import { POOL_HEADER, WEIGHT } from './layout.js';
import { paddingAfter, writeGap } from './sections.js';
import { writeShapeHeader } from './shape.js';
import type { GmaPool, GmaShape } from './types.js';
import { POOL_LAYOUTS, writeVertices } from './vertices.js';

function poolSize({ vertices }: GmaPool): number {
  return (vertices.position?.length ?? 0) / 3;
}

function writeStrips(writer: RecordWriter, strips: Uint32Array[], pool: GmaPool): void {
  const word = pool.layout === 'short' ? u16 : u32;
  const count = poolSize(pool);
  const { stride } = POOL_LAYOUTS[pool.layout];
  for (const strip of strips) {
    word.write(writer, strip.length);
    for (const vertex of strip) {
      if (vertex >= count || vertex * stride >= 256 ** word.size) {
        const message = `A strip cannot use vertex ${vertex} of a ${pool.layout} pool of ${plural(count, 'vertex', 'vertices')}.`;
        throw new RelicmeshError(GMA.DOES_NOT_FIT, message);
      }
      word.write(writer, vertex * stride);
    }
  }
}

/** `writer` holds the model from its start, and stands where the pool's header goes. */
export function writePool(writer: RecordWriter, pool: GmaPool, shapes: GmaShape[]): void {
  const base = writer.reserve(POOL_HEADER.size);
  const here = (): number => writer.length - base;
  for (const shape of shapes) {
    const sizes = shape.strips.map((strips) => strips && sumOf(strips, (strip) => 1 + strip.length));
    writeShapeHeader(writer, shape, sizes);
  }
  writeGap(writer, pool.gapAfterShapes);

  const verticesOffset = pool.pointsAtShapes ? POOL_HEADER.size : here();
  const [vertexCount, layout] = [poolSize(pool), POOL_LAYOUTS[pool.layout]];
  const at = writer.reserve(vertexCount * layout.stride);
  writeVertices(writer.finish(), writer.order, [{ at, count: vertexCount, layout }], pool.vertices);
  writeGap(writer, pool.gapAfterVertices);

  const weightsOffset = pool.weights ? here() : 0;
  for (const weight of pool.weights ?? []) WEIGHT.write(writer, weight);
  writeGap(writer, pool.gapAfterWeights);

  const parentsOffset = pool.parents ? here() : 0;
  if (pool.parents) writer.array(pool.parents);
  writeGap(writer, pool.gapAfterParents, paddingAfter(writer.length));

  const stripsOffset = here();
  for (const shape of shapes) for (const strips of shape.strips) writeStrips(writer, strips ?? [], pool);

  const header = new RecordWriter(writer.order, GMA.DOES_NOT_FIT);
  POOL_HEADER.write(header, { ...pool, vertexCount, weightsOffset, verticesOffset, stripsOffset, parentsOffset });
  writer.finish().set(header.finish(), base);
}
