// The layouts of numbers, text and bulk data. Bulk data stays in typed arrays, which keep every bit of a NaN.

import { CORE } from '../codes.js';
import { plural } from '../diagnostics.js';
import type { Mat4 } from '../math/matrix.js';
import type { Vec2, Vec3, Vec4 } from '../math/vector.js';
import { decodeLatin1, encodeLatin1 } from '../text/text.js';
import { bitsOf, viewOf } from './bytes.js';
import type { Layout } from './layout.js';
import { repeated } from './layout.js';
import type { RecordReader, RecordWriter } from './records.js';

const QUIET_NAN = 0x7fc00000;
const SMALL_ARRAY = 16;

function integer(size: 1 | 2 | 4, isSigned: boolean, read: Layout<number>['read']): Layout<number> {
  const low = isSigned ? -(256 ** size / 2) : 0;
  const high = low + 256 ** size - 1;
  return {
    size,
    read,
    write(writer, value): void {
      if (!Number.isInteger(value) || value < low || value > high) {
        writer.refuse(`a whole number from ${low} to ${high}, not ${value}`);
      }
      if (size === 1) writer.u8(value);
      else if (size === 2) writer.u16(value);
      else writer.u32(value);
    },
    blank: () => 0,
  };
}

export const u8 = integer(1, false, (reader) => reader.u8());
export const i8 = integer(1, true, (reader) => reader.i8());
export const u16 = integer(2, false, (reader) => reader.u16());
export const i16 = integer(2, true, (reader) => reader.i16());
export const u32 = integer(4, false, (reader) => reader.u32());
export const i32 = integer(4, true, (reader) => reader.i32());

export const f32: Layout<number> = {
  size: 4,
  read(reader): number {
    const value = reader.f32();
    if (Number.isNaN(value)) reader.nanBits.push(reader.seek(reader.offset - 4).u32());
    return value;
  },
  write(writer, value): void {
    if (typeof value !== 'number') writer.refuse('a number');
    if (Number.isNaN(value)) writer.u32(writer.nextNanBits() ?? QUIET_NAN);
    else writer.f32(value);
  },
  blank: () => 0,
};

/** As `repeated`, but it names a number's field only for a trace or an error: a file may have very many vectors. */
function vector<Numbers extends number[]>(width: 2 | 3 | 4): Layout<Numbers> {
  const general = repeated<number, Numbers>(f32, width);
  return {
    ...general,
    read(reader): Numbers {
      if (reader.isTraced || reader.remaining < general.size) return general.read(reader);
      const x = f32.read(reader);
      const y = f32.read(reader);
      if (width === 2) return [x, y] as Numbers;
      const z = f32.read(reader);
      return (width === 3 ? [x, y, z] : [x, y, z, f32.read(reader)]) as Numbers;
    },
    write(writer, values): void {
      if (!isListOfNumbers(values, width)) general.write(writer, values);
      else for (let i = 0; i < width; i++) f32.write(writer, values[i]);
    },
  };
}

function isListOfNumbers(values: unknown, length: number): boolean {
  if (!Array.isArray(values) || values.length !== length) return false;
  for (let i = 0; i < length; i++) if (typeof values[i] !== 'number') return false;
  return true;
}

export const vec2 = vector<Vec2>(2);
export const vec3 = vector<Vec3>(3);
export const vec4 = vector<Vec4>(4);
/** Matrices are column-major. */
export const mat3 = repeated(f32, 9);
export const mat4 = repeated<number, Mat4>(f32, 16);

/** Bytes that are junk, or not understood, or have a layout of their own. */
export function bytes(size: number): Layout<Uint8Array> {
  return {
    size,
    read: (reader) => reader.copy(size),
    write(writer, value): void {
      if (value?.length !== size) writer.refuse(`${plural(size, 'byte')} long`);
      writer.bytes(value);
    },
    blank: () => new Uint8Array(size),
  };
}

/** A count, then so many items of `itemSize` bytes, in one array. */
export function byteList(itemSize: number): Layout<Uint8Array> {
  return {
    size: 4,
    read: (reader) => reader.copy(reader.count(itemSize, 'items') * itemSize),
    write(writer, value): void {
      if (value?.length % itemSize !== 0) writer.refuse(`bytes, ${itemSize} for each item`);
      writer.u32(value.length / itemSize).bytes(value);
    },
    blank: () => new Uint8Array(),
  };
}

/** A count, then so many vectors of `width` floats, in one array. */
export function vectorList(width: number): Layout<Float32Array> {
  return {
    size: 4,
    read: (reader) => reader.f32s(reader.count(width * 4, 'vectors') * width),
    write(writer, value): void {
      if (!(value instanceof Float32Array) || value.length % width !== 0) {
        writer.refuse(`a Float32Array with ${width} numbers for each vector`);
      }
      writer.u32(value.length / width).array(value);
    },
    blank: () => new Float32Array(),
  };
}

/** So many floats, with no count before them. */
export function floats(count: number): Layout<Float32Array> {
  return {
    size: 4 * count,
    read(reader): Float32Array {
      // `f32s` gives each array a buffer of its own, which is dear for thousands of small ones. Only a NaN needs it.
      if (count > SMALL_ARRAY) return reader.f32s(count);
      const values = new Float32Array(count);
      for (let at = 0; at < count; at++) values[at] = reader.f32();
      return values.includes(Number.NaN) ? reader.seek(reader.offset - count * 4).f32s(count) : values;
    },
    write(writer, value): void {
      if (!(value instanceof Float32Array) || value.length !== count) {
        writer.refuse(`a Float32Array of ${plural(count, 'number')}`);
      }
      writer.array(value);
    },
    blank: () => new Float32Array(count),
  };
}

/** A count, then so many 16-bit indices. */
export const indexList: Layout<Uint16Array> = {
  size: 4,
  read: (reader) => reader.u16s(reader.count(2, 'indices')),
  write(writer, value): void {
    if (!(value instanceof Uint16Array)) writer.refuse('a Uint16Array');
    writer.u32(value.length).array(value);
  },
  blank: () => new Uint16Array(),
};

function readColumn(rows: DataView, isLittle: boolean, stride: number, start: number, width: number): Float32Array {
  const end = rows.byteLength;
  const bits = new Int32Array((end / 4 / stride) * width);
  for (let row = start * 4, out = 0; row < end; row += stride * 4) {
    for (let k = 0; k < width; k++) bits[out++] = rows.getInt32(row + k * 4, isLittle);
  }
  return new Float32Array(bits.buffer);
}

/**
 * Rows of interleaved floats, as one array for each column. `widths` gives the floats that each has in a row.
 * Without `countOf`, a 32-bit count stands before the rows. A column that is left out is written as zeros.
 */
export function columns<Key extends string>(
  widths: Record<Key, number>,
  countOf?: (reader: RecordReader, rowSize: number) => number,
): Layout<Record<Key, Float32Array>> {
  let stride = 0;
  const parts = (Object.entries(widths) as [Key, number][]).map(([key, width]) => {
    stride += width;
    return { key, width, start: stride - width };
  });
  const each = (make: (part: (typeof parts)[number]) => Float32Array): Record<Key, Float32Array> =>
    Object.fromEntries(parts.map((part) => [part.key, make(part)])) as Record<Key, Float32Array>;
  return {
    size: countOf ? 0 : 4,
    read(reader): Record<Key, Float32Array> {
      const count = reader.checkCount(countOf ? countOf(reader, stride * 4) : reader.u32(), stride * 4, 'items');
      // The rows are seldom aligned, and a view spares copying them.
      const rows = viewOf(reader.view(count * stride * 4));
      return each(({ start, width }) => readColumn(rows, reader.order === 'little', stride, start, width));
    },
    write(writer, value): void {
      const count = Math.floor(
        (value?.[parts[0].key]?.length ?? writer.refuse('given', parts[0].key)) / parts[0].width,
      );
      const rows = new Int32Array(count * stride);
      for (const { key, start, width } of parts.filter((part) => value[part.key])) {
        if (!(value[key] instanceof Float32Array) || value[key].length !== count * width) {
          writer.refuse(`a Float32Array of ${plural(count * width, 'number')}`, key);
        }
        const column = bitsOf(value[key]);
        for (let row = start, from = 0; row < rows.length; row += stride) {
          for (let at = row; at < row + width; at++) rows[at] = column[from++];
        }
      }
      (countOf ? writer : writer.u32(count)).array(rows);
    },
    blank: () => each(() => new Float32Array()),
  };
}

/** The text of a field, one byte a character. */
export function textBytes(writer: RecordWriter, text: string): Uint8Array {
  return typeof text === 'string' ? encodeLatin1(text, writer.report) : writer.refuse('a string');
}

/** A count, then so many characters. */
export const countedText: Layout<string> = {
  size: 4,
  read: (reader) => decodeLatin1(reader.view(reader.count(1, 'characters'))),
  write(writer, text): void {
    const stored = textBytes(writer, text);
    writer.u32(stored.length).bytes(stored);
  },
  blank: () => '',
};

/** Characters up to a NUL. */
export const terminatedText: Layout<string> = {
  size: 1,
  read(reader): string {
    const end = reader.bytes.indexOf(0, reader.offset);
    if (end < 0) reader.fail(CORE.FILE_CUT_SHORT, 'The text has no final NUL.');
    return decodeLatin1(reader.bytes, reader.skip(end + 1 - reader.offset), end);
  },
  write(writer, text): void {
    const stored = textBytes(writer, text);
    if (stored.includes(0)) writer.refuse('text without a NUL');
    writer.bytes(stored).u8(0);
  },
  blank: () => '',
};

/** Exactly `size` characters, such as a tag, or a name with whatever follows its NUL. */
export function fixedText(size: number): Layout<string> {
  return {
    size,
    read: (reader) => decodeLatin1(reader.view(size)),
    write: (writer, text) => bytes(size).write(writer, textBytes(writer, text)),
    blank: () => '\0'.repeat(size),
  };
}
