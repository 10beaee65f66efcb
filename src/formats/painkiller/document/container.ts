// What DAT and PKMDL share: a table of strings, a table of objects, and the body of a mesh.

import { checked, type Fields, type Layout, list, struct, type ValueOf } from '../../../core/binary/layout.js';
import { indexList, u32, vectorList } from '../../../core/binary/layout-values.js';
import { CORE } from '../../../core/codes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { quote } from '../../../core/diagnostics.js';
import { PAINKILLER } from '../codes.js';
import { NAME, openReader, openWriter, readUnused, type StoredName, textOf } from './fields.js';
import type { Vertices } from './mesh.js';

export interface Container<Content> {
  /** The file's own name, then the names of classes and objects. */
  strings: StoredName[];
  objects: ContainerObject<Content>[];
  /** Bytes after the last object. */
  unused?: Uint8Array;
}

export interface ContainerObject<Content> {
  /** The first field of the object's row in the table; 0 in every known file. */
  unknown: number;
  /** The place in `strings` of the object's class, which must be that of `content`. */
  classIndex: number;
  /** A place in `strings`. The name that counts is `name`. */
  nameIndex: number;
  name: StoredName;
  content: Content | UnknownContent;
  /** Bytes after the content; for an unknown class, all that follows the name. */
  unused?: Uint8Array;
}

export interface UnknownContent {
  kind: 'unknown';
}

export interface MeshBody {
  /** Empty in every known file. */
  unknownName: StoredName;
  /** For a mesh with two UV sets. Empty or "notex" means none. */
  lightmap: StoredName;
  /** In a PKMDL, a normal map in object space. Empty or "notex" means none. */
  normalMap: StoredName;
  materials: BodyMaterial[];
  /** Triangles: clockwise in a DAT, counter-clockwise in a PKMDL. */
  indices: Uint16Array;
  /** A triangle strip, which replaces `indices` unless it is empty. */
  strip: Uint16Array;
  vertices: Vertices;
  /** Eight floats an item; normally empty. */
  tangents: Float32Array;
}

/** A run of triangles with one texture. */
export interface BodyMaterial {
  texture: StoredName;
  firstIndex: number;
  triangleCount: number;
}

const TANGENT_FLOATS = 8;

/** For each class that a format knows, the layout of what follows an object's name. */
export type ContentLayouts<Content extends { kind: string }> = {
  [Kind in Content['kind']]: Layout<Omit<Extract<Content, { kind: Kind }>, 'kind'>>;
};

const STRINGS = checked(list(NAME), PAINKILLER.BAD_FIELD, ({ length }) =>
  length > 0 ? undefined : 'a table with at least one string',
);
const OBJECT_ROW = struct({ unknown: u32, classIndex: u32, nameIndex: u32, size: u32, offset: u32 });

function layoutOfClass(layouts: object, kind: string): Layout<object> | undefined {
  return Object.hasOwn(layouts, kind) ? layouts[kind as keyof typeof layouts] : undefined;
}

export function readContainer<Content extends { kind: string }>(
  bytes: Uint8Array,
  layouts: ContentLayouts<Content>,
  options?: DocumentOptions,
): Container<Content> {
  const reader = openReader(bytes, options);
  const strings = reader.field('strings', STRINGS.read);
  const classes = strings.map(textOf);
  const readObject = ({ size, offset, ...row }: ValueOf<typeof OBJECT_ROW>): ContainerObject<Content> => {
    if (offset !== reader.offset) reader.fail(CORE.OFFSET_OUT_OF_RANGE, `The object is said to start at ${offset}.`);
    const kind = classes[row.classIndex] ?? reader.fail(PAINKILLER.BAD_FIELD, `There is no string ${row.classIndex}.`);
    const payload = reader.part(reader.skip(size), reader.offset);
    const name = payload.field('name', NAME.read);
    const layout = layoutOfClass(layouts, kind);
    const content = layout
      ? ({ kind, ...payload.field('content', layout.read) } as Content)
      : { kind: 'unknown' as const };
    return { ...row, name, content, ...readUnused(payload) };
  };
  const rows = reader.field('objects', list(OBJECT_ROW).read);
  const objects = rows.map((row, index) => reader.fieldAt(['objects', index], () => readObject(row)));
  return { strings, objects, ...readUnused(reader) };
}

export function writeContainer<Content extends { kind: string }>(
  { strings, objects, unused }: Container<Content>,
  layouts: ContentLayouts<Content>,
  options?: DocumentOptions,
): Uint8Array {
  const writer = openWriter(options);
  writer.field('strings', STRINGS.write, strings);
  const table = writer.length + 4;
  writer.field(
    'objects',
    list(OBJECT_ROW).write,
    objects.map((object) => ({ ...object, size: 0, offset: 0 })),
  );
  const writeObject = ({ name, classIndex, content, unused: rest }: ContainerObject<Content>, index: number): void => {
    const start = writer.length;
    const layout = layoutOfClass(layouts, content.kind);
    if (classIndex >= strings.length || (layout && textOf(strings[classIndex]) !== content.kind)) {
      writer.refuse(`the place of the string ${quote(content.kind)}`, 'classIndex');
    }
    writer.field('name', NAME.write, name);
    if (layout) writer.field('content', layout.write, content);
    if (rest) writer.bytes(rest);
    // The size and the offset end the object's row.
    const rowEnd = table + (index + 1) * OBJECT_ROW.size;
    writer.patchU32(rowEnd - 8, writer.length - start).patchU32(rowEnd - 4, start);
  };
  for (const [index, object] of objects.entries())
    writer.field(`objects[${index}]`, () => writeObject(object, index), object);
  if (unused) writer.bytes(unused);
  return writer.finish();
}

export function meshBodyFields(vertices: Layout<Vertices>): Fields<MeshBody> {
  return {
    unknownName: NAME,
    lightmap: NAME,
    normalMap: NAME,
    materials: list(struct({ texture: NAME, firstIndex: u32, triangleCount: u32 })),
    indices: indexList,
    strip: indexList,
    vertices,
    tangents: vectorList(TANGENT_FLOATS),
  };
}
