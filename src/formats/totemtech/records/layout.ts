// A payload is declared once, as a Layout. Its reader, its writer, its type and its blank value all follow from that.
import { type ByteOrder, ByteReader } from '../../../core/byte-reader.js';
import { ByteWriter } from '../../../core/byte-writer.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import type { Limits } from '../../../core/limits.js';
import { TOTEM } from '../codes.js';

export class PayloadReader extends ByteReader {
  /** The bits of each NaN that was read as a number, which cannot keep them. */
  readonly nanBits: number[] = [];
  depth = 0;

  constructor(
    bytes: Uint8Array,
    order: ByteOrder,
    readonly limits: Limits,
  ) {
    super(bytes, order);
  }
}

export class PayloadWriter extends ByteWriter {
  field = '';
  nansWritten = 0;

  constructor(
    order: ByteOrder,
    readonly nanBits: readonly number[] = [],
  ) {
    super(order);
  }

  /** `wanted` says what the field must be. */
  refuse(wanted: string): never {
    throw new RelicmeshError(TOTEM.BAD_DOCUMENT, `"${this.field}" must be ${wanted}.`, { field: this.field });
  }
}

/** `owner` is the struct around the value; when reading, with the fields that came before. */
export interface Layout<Value> {
  /** The fewest bytes that a value takes. */
  size: number;
  read(reader: PayloadReader, owner?: unknown): Value;
  write(writer: PayloadWriter, value: Value, owner?: unknown): void;
  /** Zeros and empty lists. */
  blank(owner?: unknown): Value;
}

export type ValueOf<Declared> = Declared extends Layout<infer Value> ? Value : never;
export type Fields<Value> = { [Key in keyof Value]: Layout<Value[Key]> };

export function struct<Value extends object>(fields: Fields<Value>): Layout<Value> {
  const keys = Object.keys(fields) as (keyof Value & string)[];
  return {
    size: keys.reduce((size, key) => size + fields[key].size, 0),
    read(reader): Value {
      const value = {} as Value;
      for (const key of keys) {
        reader.field = key;
        value[key] = fields[key].read(reader, value);
      }
      return value;
    },
    write(writer, value): void {
      if (!value) writer.refuse('an object');
      for (const key of keys) {
        writer.field = key;
        fields[key].write(writer, value[key], value);
      }
    },
    blank(): Value {
      const value = {} as Value;
      for (const key of keys) value[key] = fields[key].blank(value);
      return value;
    },
  };
}

/** So many items, with no count before them. */
export function repeated<Item, Items extends Item[] = Item[]>(item: Layout<Item>, count: number): Layout<Items> {
  return {
    size: item.size * count,
    read: (reader) => readItems(reader, item, count) as Items,
    write(writer, values): void {
      if (values?.length !== count) writer.refuse(`a list of ${plural(count, 'item')}`);
      for (const value of values) item.write(writer, value);
    },
    blank: () => Array.from({ length: count }, () => item.blank()) as Items,
  };
}

/** A 32-bit count, then the items. */
export function list<Item>(item: Layout<Item>): Layout<Item[]> {
  return {
    size: 4,
    read: (reader) => readItems(reader, item, reader.u32()),
    write(writer, values): void {
      if (!Array.isArray(values)) writer.refuse('a list');
      writer.u32(values.length);
      for (const value of values) item.write(writer, value);
    },
    blank: () => [],
  };
}

function readItems<Item>(reader: PayloadReader, item: Layout<Item>, count: number): Item[] {
  reader.checkCount(count, item.size, 'items');
  const values: Item[] = [];
  for (let i = 0; i < count; i++) values.push(item.read(reader));
  return values;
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
