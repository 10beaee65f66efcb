import { ByteReader } from '../core/binary/byte-reader.js';
import { hasMagic } from '../core/binary/bytes.js';
import { RelicmeshError } from '../core/diagnostics.js';
import type { Limits } from '../core/limits.js';
import { IMAGE } from './codes.js';
import { checkImageSize, type RgbaImage } from './rgba.js';
import { decodeWithWasm } from './squoosh.js';

const FIRST_CHUNK = 12;
const FIRST_PAYLOAD = 20;
const SIDE_BITS = 0x3fff;
const ANIMATED = 0x02;

/** The lossless, the extended and the lossy form each give the size in their own way. */
function measureWebp(bytes: Uint8Array): [width: number, height: number] {
  const reader = new ByteReader(bytes).seek(FIRST_PAYLOAD);
  if (hasMagic(bytes, 'VP8L', FIRST_CHUNK)) {
    const sides = reader.seek(FIRST_PAYLOAD + 1).u32();
    return [(sides & SIDE_BITS) + 1, ((sides >>> 14) & SIDE_BITS) + 1];
  }
  if (hasMagic(bytes, 'VP8X', FIRST_CHUNK)) {
    if (reader.u32() & ANIMATED)
      reader.fail(IMAGE.UNSUPPORTED, 'It is an animated WebP, which relicmesh does not decode.');
    const readSide = (): number => reader.u16() + (reader.u8() << 16) + 1;
    return [readSide(), readSide()];
  }
  reader.skip(6);
  return [reader.u16() & SIDE_BITS, reader.u16() & SIDE_BITS];
}

export async function decodeWebp(bytes: Uint8Array, limits: Limits): Promise<RgbaImage> {
  checkImageSize(...measureWebp(bytes), limits);
  const { image } = await decodeWithWasm('webp', bytes);
  if (!image) throw new RelicmeshError(IMAGE.DAMAGED, 'The WebP does not decode.');
  return image;
}
