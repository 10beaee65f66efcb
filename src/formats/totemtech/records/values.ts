// The layouts of numbers, vectors and plain bytes.
import { plural } from '../../../core/diagnostics.js';
import type { Mat4 } from '../../../core/matrix.js';
import type { Vec2, Vec3, Vec4 } from '../../../core/vector.js';
import { type Layout, repeated } from './layout.js';

const QUIET_NAN = 0x7fc00000;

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
export const u16 = integer(2, false, (reader) => reader.u16());
export const i16 = integer(2, true, (reader) => reader.i16());
export const u32 = integer(4, false, (reader) => reader.u32());
export const i32 = integer(4, true, (reader) => reader.i32());
/** The hash of a name; 0 for none. */
export const id = u32;

export const f32: Layout<number> = {
  size: 4,
  read(reader): number {
    const value = reader.f32();
    if (Number.isNaN(value)) reader.nanBits.push(reader.seek(reader.offset - 4).u32());
    return value;
  },
  write(writer, value): void {
    if (typeof value !== 'number') writer.refuse('a number');
    if (Number.isNaN(value)) writer.u32(writer.nanBits[writer.nansWritten++] ?? QUIET_NAN);
    else writer.f32(value);
  },
  blank: () => 0,
};

export const vec2 = repeated<number, Vec2>(f32, 2);
export const vec3 = repeated<number, Vec3>(f32, 3);
export const vec4 = repeated<number, Vec4>(f32, 4);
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
