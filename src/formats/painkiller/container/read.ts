import { ByteReader } from '../../../core/byte-reader.js';
import { CORE } from '../../../core/codes.js';
import type { Reporter } from '../../../core/diagnostics.js';
import { checkSize, createContext, type DocumentOptions } from '../../../core/limits.js';
import { PAINKILLER } from '../codes.js';
import { readIndices, readList, readName, readUnused, readVectors, textOf } from '../fields.js';
import { readVertices, VERTEX_LAYOUTS } from '../mesh/vertices.js';
import { type Container, type ContainerObject, type MeshBody, OBJECT_ROW_SIZE, TANGENT_FLOATS } from './types.js';

/** For each class that a format knows, how to read what follows an object's name. */
export type ContentReaders<Content> = ReadonlyMap<string, (reader: ByteReader, report: Reporter) => Content>;

const SMALLEST_NAME = 4;
const SMALLEST_MATERIAL = 12;

export function readContainer<Content>(
  bytes: Uint8Array,
  contentReaders: ContentReaders<Content>,
  options?: DocumentOptions,
): Container<Content> {
  const { limits, report } = createContext(options);
  checkSize(bytes.length, 'The file', limits);
  const reader = new ByteReader(bytes);
  const strings = readList(reader, 'strings', SMALLEST_NAME, () => readName(reader, report));
  if (strings.length === 0) reader.fail(PAINKILLER.BAD_FIELD, 'The table of strings is empty.');
  const classes = strings.map(textOf);
  const rows = readList(reader, 'objects', OBJECT_ROW_SIZE, () => reader.u32s(OBJECT_ROW_SIZE / 4));

  const objects = rows.map(([unknown, classIndex, nameIndex, size, offset], index): ContainerObject<Content> => {
    reader.field = `objects[${index}]`;
    if (offset !== reader.offset) reader.fail(CORE.OFFSET_OUT_OF_RANGE, `The object is said to start at ${offset}.`);
    if (classIndex >= strings.length) reader.fail(PAINKILLER.BAD_FIELD, `There is no string ${classIndex}.`);
    reader.skip(size);
    const payload = new ByteReader(bytes.subarray(0, reader.offset)).seek(offset);
    payload.field = reader.field;
    const name = readName(payload, report);
    const content = contentReaders.get(classes[classIndex])?.(payload, report) ?? { kind: 'unknown' as const };
    const unused = readUnused(payload, reader.offset, report);
    return { unknown, classIndex, nameIndex, name, content, ...(unused && { unused }) };
  });
  reader.field = '';
  const unused = readUnused(reader, bytes.length, report);
  return { strings, objects, ...(unused && { unused }) };
}

export function readMeshBody(reader: ByteReader, hasTwoUvSets: boolean, report: Reporter): MeshBody {
  const { field } = reader;
  const [unknownName, lightmap, normalMap] = Array.from({ length: 3 }, () => readName(reader, report));
  const materials = readList(reader, `${field}.materials`, SMALLEST_MATERIAL, () => ({
    texture: readName(reader, report),
    firstIndex: reader.u32(),
    triangleCount: reader.u32(),
  }));
  reader.field = `${field}.indices`;
  const [indices, strip] = [readIndices(reader), readIndices(reader)];
  reader.field = `${field}.vertices`;
  const vertices = readVertices(reader, hasTwoUvSets ? VERTEX_LAYOUTS.twoUvSets : VERTEX_LAYOUTS.oneUvSet);
  const tangents = readVectors(reader, TANGENT_FLOATS, 'tangents');
  return { unknownName, lightmap, normalMap, materials, indices, strip, vertices, tangents };
}
