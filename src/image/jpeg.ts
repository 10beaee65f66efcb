import { ByteReader } from '../core/byte-reader.js';
import { RelicmeshError } from '../core/diagnostics.js';
import type { Limits } from '../core/limits.js';
import { IMAGE } from './codes.js';
import { checkImageSize, type RgbaImage } from './rgba.js';

const START_OF_SCAN = 0xda;
// Baseline, extended and progressive: the kinds that browsers decode.
const START_OF_FRAME = [0xc0, 0xc1, 0xc2];

/** Walks the markers up to the picture's data, which is far quicker than decoding it. */
export function measureJpeg(bytes: Uint8Array, limits: Limits): { width: number; height: number } {
  const reader = new ByteReader(bytes, 'big').seek(2);
  let size: { width: number; height: number } | undefined;
  for (;;) {
    let marker = reader.u8();
    if (marker !== 0xff) reader.fail(IMAGE.DAMAGED, 'A JPEG marker is missing.');
    while (marker === 0xff) marker = reader.u8();
    const segment = new ByteReader(reader.view(reader.u16() - 2), 'big');
    if (START_OF_FRAME.includes(marker)) {
      size = { height: segment.seek(1).u16(), width: segment.u16() };
      checkImageSize(size.width, size.height, limits);
    }
    if (marker === START_OF_SCAN) return size ?? reader.fail(IMAGE.UNSUPPORTED, 'The JPEG is lossless or arithmetic.');
  }
}

export async function decodeJpeg(bytes: Uint8Array, limits: Limits): Promise<RgbaImage> {
  const { width, height } = measureJpeg(bytes, limits);
  // Each block of 64 pixels takes at least a bit.
  if (width * height > bytes.length * 512) throw new RelicmeshError(IMAGE.DAMAGED, 'The JPEG is cut short.');
  const { default: jpeg } = await import('jpeg-js');
  try {
    const bounds = { maxResolutionInMP: (width * height) / 1e6 + 1, maxMemoryUsageInMB: limits.maxBytes / 2 ** 20 };
    const image = jpeg.decode(bytes, { useTArray: true, ...bounds });
    return { width: image.width, height: image.height, data: image.data };
  } catch (error) {
    throw new RelicmeshError(IMAGE.DAMAGED, `The JPEG does not decode: ${(error as Error).message}.`);
  }
}
