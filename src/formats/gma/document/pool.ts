// The body of a skin or effective model: a header, the shapes' headers, vertices, weights, parents and strips.
import { viewOf } from '../../../core/binary/bytes.js';
import { readRecords } from '../../../core/binary/layout.js';
import { u16, u32 } from '../../../core/binary/layout-values.js';
import { type RecordReader, RecordWriter } from '../../../core/binary/records.js';
import { sumOf } from '../../../core/collections.js';
import type { FieldPath } from '../../../core/context.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { GMA } from '../codes.js';
import { MODEL_FLAG, POOL_HEADER, WEIGHT } from './layout.js';
import { paddingAfter, readGap, writeGap } from './sections.js';
import { readPooledShape, writeShapeHeader } from './shape.js';
import type { GmaPool, GmaShape } from './types.js';
import { POOL_LAYOUTS, readVertices, writeVertices } from './vertices.js';

export interface PoolOwner {
  /** Where the model starts. */
  start: number;
  flags: number;
  /** Where each shape stands in the model's document. */
  shapePaths: FieldPath[];
  matrixCount: number;
}

const WHITE = 0xffffffff;
const MOST_LIKELY_WEIGHTS = 16;

/** Where the games keep a position, such a vertex has a white colour, which is no number, or a count word and zeros. */
function startsWithWords(view: DataView, at: number): boolean {
  const count = view.getUint8(at + 4);
  const hasCountWord = count > 0 && count <= MOST_LIKELY_WEIGHTS && view.getUint32(at + 4) === count * 0x01000001;
  return view.getUint32(at) === WHITE || (hasCountWord && view.getBigUint64(at + 8) === 0n);
}

function detectLayout(reader: RecordReader, flags: number, count: number, end: number): GmaPool['layout'] {
  const { stride } = POOL_LAYOUTS.float;
  // Super Monkey Ball sets the 16-bit flag on a pool of floats, so the room that the vertices have decides.
  if (flags & MODEL_FLAG.SIXTEEN_BIT && end - reader.offset < count * stride) return 'short';
  if (!(flags & MODEL_FLAG.SKIN) || reader.checkCount(count, stride, 'vertices') === 0) return 'float';
  const view = viewOf(reader.bytes);
  for (let vertex = 0; vertex < count; vertex++)
    if (!startsWithWords(view, reader.offset + vertex * stride)) return 'float';
  return 'words-first';
}

/** A list is `size` numbers: for each strip its length, then the byte offsets of its vertices. */
function readStrips(reader: RecordReader, size: number, layout: GmaPool['layout'], vertexCount: number): Uint32Array[] {
  const { stride } = POOL_LAYOUTS[layout];
  const start = reader.offset;
  const wordSize = layout === 'short' ? 2 : 4;
  reader.checkCount(size, wordSize, 'strip entries');
  const words = layout === 'short' ? reader.u16s(size) : reader.u32s(size);
  const failAt = (word: number, message: string): never =>
    reader.seek(start + word * wordSize).fail(GMA.DAMAGED, message);
  const strips: Uint32Array[] = [];
  for (let word = 0; word < size; ) {
    if (word + words[word] >= size) failAt(word, `A strip of ${words[word]} vertices runs past the end of its list.`);
    const strip = new Uint32Array(words[word++]);
    for (let i = 0; i < strip.length; i++, word++) {
      strip[i] = words[word] / stride;
      if (words[word] % stride !== 0 || strip[i] >= vertexCount) {
        failAt(
          word,
          `Offset ${words[word]} is that of none of the pool's ${plural(vertexCount, 'vertex', 'vertices')}.`,
        );
      }
    }
    strips.push(strip);
  }
  return strips;
}

/** How many items fit between the reader and `end`. */
function roomFor(reader: RecordReader, end: number, itemSize: number): number {
  return Math.max(0, Math.floor((end - reader.offset) / itemSize));
}

export function readPool(reader: RecordReader, model: PoolOwner): { pool: GmaPool; shapes: GmaShape[] } {
  const base = reader.offset;
  const { vertexCount, weightsOffset, verticesOffset, stripsOffset, parentsOffset, unknown14 } = reader.field(
    'pool',
    POOL_HEADER.read,
  );
  const headers = model.shapePaths.map((path) => reader.fieldAt(path, readPooledShape));

  // A section with no offset is empty, and so starts where the next does.
  const stripsStart = base + stripsOffset;
  const parentsStart = parentsOffset ? base + parentsOffset : stripsStart;
  const weightsStart = weightsOffset ? base + weightsOffset : parentsStart;
  const pointsAtShapes = headers.length > 0 && verticesOffset === POOL_HEADER.size;
  const gapAfterShapes = pointsAtShapes ? undefined : readGap(reader, base + verticesOffset);

  const layout = detectLayout(reader, model.flags, vertexCount, weightsStart);
  const { stride } = POOL_LAYOUTS[layout];
  const at = reader.fieldAt(['pool', 'vertices'], () =>
    reader.skip(reader.checkCount(vertexCount, stride, 'vertices') * stride),
  );
  const vertices = readVertices(reader.bytes, reader.order, [{ at, count: vertexCount, layout: POOL_LAYOUTS[layout] }]);
  const gapAfterVertices = readGap(reader, weightsStart);
  const weights = weightsOffset
    ? reader.field('pool', () => readRecords(reader, 'weights', WEIGHT, roomFor(reader, parentsStart, WEIGHT.size)))
    : null;
  const gapAfterWeights = readGap(reader, parentsStart);
  const parents = parentsOffset
    ? reader.fieldAt(['pool', 'parents'], () =>
        reader.i16s(Math.min(model.matrixCount, roomFor(reader, stripsStart, 2))),
      )
    : null;
  const gapAfterParents = readGap(reader, stripsStart, paddingAfter(reader.offset - model.start));

  const shapes = headers.map(({ shape, sizes }, index) => ({
    ...shape,
    strips: sizes.map((size, list) =>
      size === null
        ? null
        : reader.fieldAt([...model.shapePaths[index], 'strips', list], () =>
            readStrips(reader, size, layout, vertexCount),
          ),
    ),
  }));
  const gaps = { gapAfterShapes, gapAfterVertices, gapAfterWeights, gapAfterParents };
  return { pool: { layout, vertices, weights, parents, unknown14, pointsAtShapes, ...gaps }, shapes };
}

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
  const vertexCount = poolSize(pool);
  const layout = POOL_LAYOUTS[pool.layout];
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
