// One GCMF model: its header, layers and matrices, then its shapes.

import type { ByteOrder } from '../../../core/binary/byte-reader.js';
import { readRecords, repeated } from '../../../core/binary/layout.js';
import type { RecordReader } from '../../../core/binary/records.js';
import { RecordWriter } from '../../../core/binary/records.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { GMA } from '../codes.js';
import { isPooled, kindOf, LAYER, MATRIX, MODEL_HEADER, MODEL_MAGIC, SHAPE_HEADER, shapesOf } from './layout.js';
import { readPool, writePool } from './pool.js';
import { paddingAfter, readGap, writeGap } from './sections.js';
import { readInlineShape, writeInlineShape } from './shape.js';
import type { GmaModel } from './types.js';

/** Reads to the end of the reader's bytes. */
export function readModel(reader: RecordReader): GmaModel {
  const start = reader.offset;
  const { magic, layerCount, opaqueCount, translucentCount, matrixCount, headerSize, ...header } =
    MODEL_HEADER.read(reader);
  if (magic !== MODEL_MAGIC) reader.seek(start).fail(GMA.DAMAGED, 'The model does not start with "GCMF".');
  const layers = readRecords(reader, 'layers', LAYER, layerCount);
  const matrices = readRecords(reader, 'matrices', MATRIX, matrixCount);
  const gapAfterHeader = readGap(reader, start + headerSize, paddingAfter(reader.offset - start));
  const shapeCount = reader.checkCount(opaqueCount + translucentCount, SHAPE_HEADER.size, 'shapes');
  const shapePaths = Array.from({ length: shapeCount }, (_, shape) =>
    shape < opaqueCount ? ['opaqueShapes', shape] : ['translucentShapes', shape - opaqueCount],
  );
  const { pool, shapes } = isPooled(kindOf(header))
    ? readPool(reader, { start, flags: header.flags, shapePaths, matrixCount })
    : { pool: undefined, shapes: shapePaths.map((path) => reader.fieldAt(path, readInlineShape)) };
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
  const writer = new RecordWriter(order, GMA.DOES_NOT_FIT);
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
  writer.field('layers', repeated(LAYER, layers.length).write, layers);
  writer.field('matrices', repeated(MATRIX, matrices.length).write, matrices);
  writeGap(writer, model.gapAfterHeader, paddingAfter(tablesEnd));
  if (pool) writePool(writer, pool, shapesOf(model));
  else for (const shape of shapesOf(model)) writeInlineShape(writer, shape);
  writeGap(writer, model.gapAfter, paddingAfter(writer.length));
  return writer.finish();
}
