import { ByteWriter } from '../../../core/byte-writer.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { createContext, type DocumentOptions } from '../../../core/limits.js';
import { badDocument, textOf, writeIndices, writeName, writeVectors } from '../fields.js';
import { VERTEX_LAYOUTS, writeVertices } from '../mesh/vertices.js';
import { type Container, type MeshBody, TANGENT_FLOATS } from './types.js';

export function writeContainer<Content extends { kind: string }>(
  { strings, objects, unused }: Container<Content>,
  writeContent: (writer: ByteWriter, content: Content, field: string, report: Reporter) => void,
  options?: DocumentOptions,
): Uint8Array {
  const { report } = createContext(options);
  const writer = new ByteWriter().u32(strings.length);
  for (const text of strings) writeName(writer, text, report);
  writer.u32(objects.length);
  const extents = objects.map((object) =>
    writer.u32(object.unknown).u32(object.classIndex).u32(object.nameIndex).reserve(8),
  );

  objects.forEach(({ name, classIndex, content, unused: rest }, index) => {
    const [start, field] = [writer.length, `objects[${index}]`];
    writeName(writer, name, report);
    if (content.kind !== 'unknown') {
      if (textOf(strings[classIndex]) !== content.kind) {
        throw badDocument(`${field}.classIndex`, `does not lead to the string ${quote(content.kind)}`);
      }
      writeContent(writer, content as Content, field, report);
    }
    if (rest) writer.bytes(rest);
    writer.patchU32(extents[index], writer.length - start).patchU32(extents[index] + 4, start);
  });
  if (unused) writer.bytes(unused);
  return writer.finish();
}

export function writeMeshBody(writer: ByteWriter, body: MeshBody, field: string, report: Reporter): void {
  for (const name of [body.unknownName, body.lightmap, body.normalMap]) writeName(writer, name, report);
  writer.u32(body.materials.length);
  for (const { texture, firstIndex, triangleCount } of body.materials) {
    writeName(writer, texture, report);
    writer.u32(firstIndex).u32(triangleCount);
  }
  writeIndices(writer, body.indices);
  writeIndices(writer, body.strip);
  const layout = body.vertices.lightmapUvs ? VERTEX_LAYOUTS.twoUvSets : VERTEX_LAYOUTS.oneUvSet;
  writeVertices(writer, body.vertices, layout, `${field}.vertices`);
  writeVectors(writer, body.tangents, TANGENT_FLOATS, `${field}.tangents`);
}
