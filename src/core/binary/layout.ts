// A record is declared once, as a Layout. Its reader, its writer, its type and its blank value all follow from that.

import { CORE } from '../codes.js';
import type { DiagnosticKind } from '../diagnostics.js';
import { plural } from '../diagnostics.js';
import { checkDepth } from '../limits.js';
import { recover } from '../recover.js';
import type { RecordReader } from './records.js';
import { RecordWriter } from './records.js';

/** `owner` is the struct around the value; when reading, with the fields that came before. */
export interface Layout<Value> {
  /** The fewest bytes that a value takes. */
  size: number;
  read(reader: RecordReader, owner?: unknown): Value;
  write(writer: RecordWriter, value: Value, owner?: unknown): void;
  /** Zeros and empty lists. */
  blank(owner?: unknown): Value;
}

export type ValueOf<Declared> = Declared extends Layout<infer Value> ? Value : never;
export type Fields<Value> = { [Key in keyof Value]: Layout<Value[Key]> };

export interface Struct<Value> extends Layout<Value> {
  fields: Fields<Value>;
}

/** Fields that follow one another, in the order in which they are given. */
export function struct<Value extends object>(fields: Fields<Value>): Struct<Value> {
  const keys = Object.keys(fields) as (keyof Value & string)[];
  return {
    fields,
    size: keys.reduce((size, key) => size + fields[key].size, 0),
    read(reader): Value {
      const value = {} as Value;
      for (const key of keys) value[key] = reader.field(key, fields[key].read, value);
      return value;
    },
    write(writer, value): void {
      if (!value) writer.refuse('an object');
      for (const key of keys) writer.field(key, fields[key].write, value[key], value);
    },
    blank(): Value {
      const value = {} as Value;
      for (const key of keys) value[key] = fields[key].blank(value);
      return value;
    },
  };
}

function readItems<Item>(reader: RecordReader, item: Layout<Item>, count: number): Item[] {
  reader.checkCount(count, item.size, 'items');
  const values: Item[] = [];
  for (let i = 0; i < count; i++) values.push(reader.field(i, item.read));
  return values;
}

function writeItems<Item>(writer: RecordWriter, item: Layout<Item>, values: Item[]): void {
  if (!Array.isArray(values)) writer.refuse('a list');
  for (let i = 0; i < values.length; i++) writer.field(i, item.write, values[i]);
}

/** So many items, with no count before them. */
export function repeated<Item, Items extends Item[] = Item[]>(item: Layout<Item>, count: number): Layout<Items> {
  return {
    size: item.size * count,
    read: (reader) => readItems(reader, item, count) as Items,
    write(writer, values): void {
      if (values?.length !== count) writer.refuse(`a list of ${plural(count, 'item')}`);
      writeItems(writer, item, values);
    },
    blank: () => Array.from({ length: count }, () => item.blank()) as Items,
  };
}

/** A 32-bit count, then the items. */
export function list<Item>(item: Layout<Item>): Layout<Item[]> {
  return {
    size: 4,
    read: (reader) => readItems(reader, item, reader.u32()),
    write: (writer, values) => writeItems(writer.u32(values?.length), item, values),
    blank: () => [],
  };
}

/** Items for as long as the reader has room for one, as within a chunk. */
export function untilEnd<Item>(item: Layout<Item>): Layout<Item[]> {
  return {
    size: 0,
    read(reader): Item[] {
      const values: Item[] = [];
      while (reader.remaining >= Math.max(1, item.size)) values.push(reader.field(values.length, item.read));
      return values;
    },
    write: (writer, values) => writeItems(writer, item, values),
    blank: () => [],
  };
}

/** A value that the document keeps in another shape than the file, such as a flag for a magic number. */
export function adapted<Stored, Value>(
  layout: Layout<Stored>,
  fromStored: (stored: Stored) => Value,
  toStored: (value: Value) => Stored,
): Layout<Value> {
  return {
    size: layout.size,
    read: (reader, owner) => fromStored(layout.read(reader, owner)),
    write(writer, value, owner): void {
      if (value === undefined) writer.refuse('given');
      layout.write(writer, toStored(value), owner);
    },
    blank: (owner) => fromStored(layout.blank(owner)),
  };
}

/**
 * One rule for both ways, so that no writer emits what its reader refuses. `wantedOf` gives undefined for a sound
 * value. For bulk data, `offsetOf` says how far into the field the fault lies.
 */
export function checked<Value, Owner>(
  layout: Layout<Value>,
  damage: DiagnosticKind,
  wantedOf: (value: Value, owner: Owner) => string | undefined,
  offsetOf: (value: Value, owner: Owner) => number = () => 0,
): Layout<Value> {
  return {
    ...layout,
    read(reader, owner): Value {
      const { offset } = reader;
      const value = layout.read(reader, owner);
      const wanted = wantedOf(value, owner as Owner);
      return wanted
        ? reader.seek(offset + offsetOf(value, owner as Owner)).fail(damage, `The field must be ${wanted}.`)
        : value;
    },
    write(writer, value, owner): void {
      layout.write(writer, value, owner);
      const wanted = wantedOf(value, owner as Owner);
      if (wanted) writer.refuse(wanted);
    },
  };
}

/** Reads the list at `step`, whose count stands elsewhere in the file. */
export function readRecords<Item>(reader: RecordReader, step: string, item: Layout<Item>, count: number): Item[] {
  return reader.field(step, () => readItems(reader, item, count));
}

/** Reads what an offset points to, and leaves the reader where it is. Placing it on writing is the format's work. */
export function readAt<Value>(
  reader: RecordReader,
  offset: number,
  step: string | number,
  layout: Layout<Value>,
): Value {
  return reader.part(offset).field(step, layout.read);
}

/** Whether a value from a user's JSON could be written as this layout. */
export function accepts<Value>(layout: Layout<Value>, value: unknown): value is Value {
  const write = (): void => layout.write(new RecordWriter('little', CORE.BAD_JSON), value as Value);
  return recover(write, () => false) !== false;
}

/** A field whose layout depends on the fields before it. */
export function varying<Owner, Value>(choose: (owner: Owner) => Layout<Value>): Layout<Value> {
  return {
    size: 0,
    read: (reader, owner) => choose(owner as Owner).read(reader),
    write: (writer, value, owner) => choose(owner as Owner).write(writer, value),
    blank: (owner) => choose(owner as Owner).blank(),
  };
}

const ABSENT: Layout<undefined> = {
  size: 0,
  read: () => undefined,
  write(writer, value): void {
    if (value !== undefined) writer.refuse('left out, as the fields before it stand');
  },
  blank: () => undefined,
};

/** A field that is there only if the fields before it say so. */
export function when<Owner, Value>(holds: (owner: Owner) => boolean, layout: Layout<Value>): Layout<Value | undefined> {
  return varying<Owner, Value | undefined>((owner) => (holds(owner) ? layout : ABSENT));
}

/** The game takes any byte but 0 for "present". One other than 1 is kept with the value. */
export type Present<Value> = Value & { presenceByte?: number };

/** A byte that says whether the value follows. */
export function optional<Value extends object>(layout: Layout<Value>): Layout<Present<Value> | undefined> {
  return {
    size: 1,
    read(reader): Present<Value> | undefined {
      const presenceByte = reader.u8();
      if (presenceByte === 0) return undefined;
      return { ...layout.read(reader), ...(presenceByte > 1 && { presenceByte }) };
    },
    write(writer, value): void {
      writer.u8(value ? value.presenceByte || 1 : 0);
      if (value) layout.write(writer, value);
    },
    blank: () => undefined,
  };
}

/** How a format heads its chunks: a tag, then a 32-bit size. */
export interface ChunkFraming<Tag> {
  tag: Layout<Tag>;
  sizeCountsHeader: boolean;
}

/** `rest` has the bytes that `data` leaves: all of them, for a tag that is not known. */
export type Chunk<Contents, Tag> =
  | { [Known in keyof Contents]: { tag: Known; data: Contents[Known]; rest?: Uint8Array } }[keyof Contents]
  | { tag: Tag; data?: undefined; rest: Uint8Array };

/** A tagged chunk. `contents` is a function so that a chunk can hold its own kind. */
export function chunk<Tag extends string | number, Contents extends object>(
  { tag: tagLayout, sizeCountsHeader }: ChunkFraming<Tag>,
  contents: () => Fields<Contents>,
): Layout<Chunk<Contents, Tag>> {
  const headerSize = tagLayout.size + 4;
  const counted = sizeCountsHeader ? headerSize : 0;
  const layoutOf = (tag: PropertyKey): Layout<unknown> | undefined =>
    Object.hasOwn(contents(), tag) ? contents()[tag as keyof Contents] : undefined;
  return {
    size: headerSize,
    read(reader): Chunk<Contents, Tag> {
      const tag = reader.field('tag', tagLayout.read);
      const size = reader.field('size', () => reader.u32()) - counted;
      const body = reader.part(reader.skip(size), reader.offset);
      checkDepth(++body.depth, reader.context.limits, () => body.place);
      const layout = layoutOf(tag);
      const data = layout && body.field('data', layout.read);
      const rest = body.remaining > 0 || !layout ? body.field('rest', () => body.copy(body.remaining)) : undefined;
      return { tag, ...(layout && { data }), ...(rest && { rest }) } as Chunk<Contents, Tag>;
    },
    write(writer, { tag, data, rest }): void {
      writer.field('tag', tagLayout.write, tag as Tag);
      const sizeAt = writer.reserve(4);
      const layout = layoutOf(tag);
      if (layout) writer.field('data', layout.write, data);
      if (rest) writer.bytes(rest);
      writer.patchU32(sizeAt, writer.length - sizeAt - 4 + counted);
    },
    blank: () => ({ tag: tagLayout.blank(), rest: new Uint8Array() }),
  };
}

/** The data of the chunks that have this tag, in their order. */
export function dataOf<Item extends { tag: unknown; data?: unknown }, const Tag extends Item['tag']>(
  chunks: readonly Item[],
  tag: Tag,
): Extract<Item, { tag: Tag; data: unknown }>['data'][] {
  return chunks.filter((item) => item.tag === tag).map((item) => item.data);
}
