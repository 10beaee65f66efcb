// A fixed-size record is described once, and that one description reads it, writes it and checks it in extras.
import type { ByteReader } from '../../core/byte-reader.js';
import type { ByteWriter } from '../../core/byte-writer.js';
import { sumOf } from '../../core/collections.js';
import { RelicmeshError } from '../../core/diagnostics.js';
import { GMA } from './codes.js';

export interface Field<Value> {
  size: number;
  read(reader: ByteReader): Value;
  write(writer: ByteWriter, value: Value): void;
  accepts(value: unknown): value is Value;
}

export type Fields<Values> = { [Key in keyof Values]: Field<Values[Key]> };

function isIntegerIn(value: unknown, low: number, high: number): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= low && value <= high;
}

function integer(size: 1 | 2 | 4, low: number, read: (reader: ByteReader) => number): Field<number> {
  const method = ({ 1: 'u8', 2: 'u16', 4: 'u32' } as const)[size];
  return {
    size,
    read,
    write: (writer, value) => writer[method](value),
    accepts: (value) => isIntegerIn(value, low, low + 256 ** size - 1),
  };
}

export const u8 = integer(1, 0, (reader) => reader.u8());
export const i8 = integer(1, -128, (reader) => reader.i8());
export const u16 = integer(2, 0, (reader) => reader.u16());
export const u32 = integer(4, 0, (reader) => reader.u32());

/** In a typed array, which keeps the bits of a NaN. */
export function floats(count: number): Field<Float32Array> {
  return {
    size: 4 * count,
    read: (reader) => reader.f32s(count),
    write: (writer, values) => writer.array(values),
    accepts: (values): values is Float32Array => values instanceof Float32Array && values.length === count,
  };
}

export function listOf(item: Field<number>, count: number): Field<number[]> {
  return {
    size: item.size * count,
    read(reader): number[] {
      const values: number[] = [];
      while (values.length < count) values.push(item.read(reader));
      return values;
    },
    write(writer, values): void {
      for (const value of values) item.write(writer, value);
    },
    accepts: (values): values is number[] =>
      Array.isArray(values) && values.length === count && values.every(item.accepts),
  };
}

/** Fields that follow one another, in the order in which they are given. */
export class RecordLayout<Values> {
  readonly size: number;
  readonly #keys: (keyof Values & string)[];

  constructor(readonly fields: Fields<Values>) {
    this.#keys = Object.keys(fields) as (keyof Values & string)[];
    this.size = sumOf(this.#keys, (key) => fields[key].size);
  }

  read(reader: ByteReader): Values {
    const values = {} as Values;
    for (const key of this.#keys) values[key] = this.fields[key].read(reader);
    return values;
  }

  /** `items` is a plural noun, for the message when they do not fit. */
  readMany(reader: ByteReader, count: number, items: string): Values[] {
    return Array.from({ length: reader.checkCount(count, this.size, items) }, () => this.read(reader));
  }

  write(writer: ByteWriter, values: Values): void {
    for (const key of this.#keys) {
      if (!this.fields[key].accepts(values[key])) {
        throw new RelicmeshError(GMA.DOES_NOT_FIT, `The field ${key} cannot hold ${values[key]}.`);
      }
      this.fields[key].write(writer, values[key]);
    }
  }
}
