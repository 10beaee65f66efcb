// An F-Zero GX course, as far as drawing it needs: its objects. The track's own data is not read.

import { readAt, struct } from '../../../../core/binary/layout.js';
import { bytes, f32, u16, u32, vec3 } from '../../../../core/binary/layout-values.js';
import { RecordReader } from '../../../../core/binary/records.js';
import { createContext, type DocumentOptions } from '../../../../core/context.js';
import type { Vec3 } from '../../../../core/math/vector.js';
import { STAGE } from '../codes.js';
import { ANGLES, LIST } from './layout.js';
import { NameReader, readList } from './lists.js';
import { courseObjectsAt } from './sniff.js';

export interface CourseObject {
  /** Bit 0 shows it to one player, and bit 8 turns it to the camera. */
  flags: number;
  /** The model of its finest level of detail. */
  name: string;
  position: Vec3;
  angles: Vec3;
  scale: Vec3;
  isAnimated: boolean;
}

export interface CourseDocument {
  objects: CourseObject[];
}

const OBJECT_COUNT_AT = 0x48;
const OBJECT = struct({
  flags: u32,
  unknown04: u32,
  shape: u32,
  position: vec3,
  angles: ANGLES,
  unknown1e: u16,
  scale: vec3,
  unknown2c: u32,
  animation: u32,
  unknown34: bytes(8),
  matrix: u32,
});
const SHAPE = struct({ flags: u32, levels: LIST, collision: u32 });
const LEVEL = struct({ unknown00: u32, name: u32, unknown08: u32, distance: f32 });

export function readCourse(content: Uint8Array, options: DocumentOptions = {}): CourseDocument {
  const file = new RecordReader(content, 'big', createContext(options));
  const offsetAt = courseObjectsAt(content) ?? file.fail(STAGE.BAD_HEADER, 'The header is not that of a course.');
  const list = { count: file.seek(OBJECT_COUNT_AT).u32(), offset: file.seek(offsetAt).u32() };
  const names = new NameReader(file);
  const objects = readList(file, 'objects', list, OBJECT, ({ flags, shape, position, angles, scale, animation }) => {
    const levels = shape ? readAt(file, shape, 'shape', SHAPE).levels : LIST.blank();
    const name = levels.count > 0 ? names.at(readAt(file, levels.offset, 'level', LEVEL).name) : '';
    return { flags, name, position, angles, scale, isAnimated: animation !== 0 };
  });
  return { objects };
}
