// One GCMF model: its header, layers and matrices, then its shapes.
import type { ByteOrder, ByteReader } from '../../core/byte-reader.js';
import { ByteWriter } from '../../core/byte-writer.js';
import { RelicmeshError } from '../../core/diagnostics.js';
import { GMA } from './codes.js';
import { isPooled, kindOf, LAYER, MATRIX, MODEL_HEADER, MODEL_MAGIC, SHAPE_HEADER, shapesOf } from './layout.js';
import { readPool } from './read-pool.js';
import { paddingAfter, readGap, writeGap } from './sections.js';
import { readInlineShape, writeInlineShape } from './shape.js';
import type { GmaModel, GmaShape } from './types.js';
import { writePool } from './write-pool.js';

function readInlineShapes(reader: ByteReader, count: number): GmaShape[] {
  const { field } = reader;
  return Array.from({ length: reader.checkCount(count, SHAPE_HEADER.size, 'shapes') }, (_, shape) => {
    reader.field = `${field}.shapes[${shape}]`;
    return readInlineShape(reader);
  });
}

/** Reads to the end of the reader's bytes. */
export function readModel(reader: ByteReader): GmaModel {
  const start = reader.offset;
  const { magic, layerCount, opaqueCount, translucentCount, matrixCount, headerSize, ...header } =
    MODEL_HEADER.read(reader);
  if (magic !== MODEL_MAGIC) reader.seek(start).fail(GMA.DAMAGED, 'The model does not start with "GCMF".');
  const layers = LAYER.readMany(reader, layerCount, 'layers');
  const matrices = Array.from({ length: matrixCount }, () => MATRIX.read(reader));
  const gapAfterHeader = readGap(reader, start + headerSize, paddingAfter(reader.offset - start));
  const shapeCount = opaqueCount + translucentCount;
  const { pool, shapes } = isPooled(kindOf(header))
    ? readPool(reader, { start, flags: header.flags, shapeCount, matrixCount })
    : { pool: undefined, shapes: readInlineShapes(reader, shapeCount) };
  return {
    ...header,
    layers,
    matrices,
    opaqueShapes: shapes.slice(0, opaqueCount),
    translucentShapes: shapes.slice(opaqueCount),
    pool,
    gapAfterHeader,
    gapAfter: readGap(reader, reader.bytes.length, paddingAfter(reader.offset - start)),
  };
}

export function writeModel(model: GmaModel, order: ByteOrder): Uint8Array {
  const { layers, matrices, pool } = model;
  if (isPooled(kindOf(model)) !== (pool !== undefined)) {
    throw new RelicmeshError(GMA.DOES_NOT_FIT, `A ${kindOf(model)} model ${pool ? 'cannot have' : 'needs'} a pool.`);
  }
  const writer = new ByteWriter(order);
  const tablesEnd = MODEL_HEADER.size + layers.length * LAYER.size + matrices.length * MATRIX.size;
  MODEL_HEADER.write(writer, {
    ...model,
    magic: MODEL_MAGIC,
    layerCount: layers.length,
    opaqueCount: model.opaqueShapes.length,
    translucentCount: model.translucentShapes.length,
    matrixCount: matrices.length,
    headerSize: tablesEnd + (model.gapAfterHeader?.length ?? paddingAfter(tablesEnd)),
  });
  for (const layer of layers) LAYER.write(writer, layer);
  for (const matrix of matrices) MATRIX.write(writer, matrix);
  writeGap(writer, model.gapAfterHeader, paddingAfter(tablesEnd));
  if (pool) writePool(writer, pool, shapesOf(model));
  else for (const shape of shapesOf(model)) writeInlineShape(writer, shape);
  writeGap(writer, model.gapAfter, paddingAfter(writer.length));
  return writer.finish();
}
