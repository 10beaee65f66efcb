import { ByteReader } from '../core/binary/byte-reader.js';
import { concatBytes } from '../core/binary/bytes.js';
import { RelicmeshError } from '../core/diagnostics.js';
import type { Limits } from '../core/limits.js';
import { IMAGE } from './codes.js';
import { checkImageSize, type RgbaImage } from './rgba.js';

const START_OF_SCAN = 0xda;
// Baseline, extended and progressive: the kinds that browsers decode.
const START_OF_FRAME = [0xc0, 0xc1, 0xc2];
const END_OF_IMAGE = Uint8Array.of(0xff, 0xd9);
// What libjpeg says when it has made pixels up. Its other complaints, such as of stray bytes, do no harm.
const LOST_PIXELS = /premature end|bad (huffman|arithmetic) code|instead of RST/i;

/** Writers leave stray bytes between segments, and every decoder passes over them. */
function nextMarker(reader: ByteReader): number {
  for (let previous = 0; ; ) {
    const byte = reader.u8();
    if (previous === 0xff && byte !== 0xff && byte !== 0) return byte;
    previous = byte;
  }
}

/** Walks the markers up to the picture's data, which is far quicker than decoding it. */
function measureJpeg(bytes: Uint8Array, limits: Limits): { width: number; height: number; dataStart: number } {
  const reader = new ByteReader(bytes, 'big').seek(2);
  const refuse = (kind: string): never =>
    reader.fail(IMAGE.UNSUPPORTED, `It is ${kind} JPEG, which relicmesh does not decode.`);
  let size: { width: number; height: number } | undefined;
  for (;;) {
    const marker = nextMarker(reader);
    const segment = new ByteReader(reader.view(reader.u16() - 2), 'big');
    if (START_OF_FRAME.includes(marker)) {
      if (size) reader.fail(IMAGE.DAMAGED, 'The JPEG gives its size twice.');
      if (segment.u8() === 12) refuse('a 12-bit');
      size = { height: segment.u16(), width: segment.u16() };
      checkImageSize(size.width, size.height, limits);
    }
    if (marker === START_OF_SCAN) return { ...(size ?? refuse('a lossless or arithmetic')), dataStart: reader.offset };
  }
}

async function decodeWithScript(bytes: Uint8Array, pixelCount: number, limits: Limits): Promise<RgbaImage> {
  const { default: jpeg } = await import('jpeg-js');
  try {
    const bounds = { maxResolutionInMP: pixelCount / 1e6 + 1, maxMemoryUsageInMB: limits.maxBytes / 2 ** 20 };
    const { width, height, data } = jpeg.decode(bytes, { useTArray: true, ...bounds });
    return { width, height, data };
  } catch (error) {
    throw new RelicmeshError(IMAGE.DAMAGED, `The JPEG does not decode: ${(error as Error).message}.`);
  }
}

/**
 * libjpeg reads more files than jpeg-js, and is ten times as fast. jpeg-js is for the CMYK that it refuses, and for a
 * page that does not serve WebAssembly.
 */
export async function decodeJpeg(bytes: Uint8Array, limits: Limits): Promise<RgbaImage> {
  const { width, height } = measureJpeg(bytes, limits);
  // Each block of 64 pixels takes at least a bit.
  if (width * height > bytes.length * 512) throw new RelicmeshError(IMAGE.DAMAGED, 'The JPEG is cut short.');
  const { decodeWithWasm } = await import('./squoosh.js');
  // A file that lacks only its last marker has all its pixels.
  const decoded = await decodeWithWasm('jpeg', concatBytes([bytes, END_OF_IMAGE])).catch(() => undefined);
  if (!decoded?.image) return decodeWithScript(bytes, width * height, limits);
  if (LOST_PIXELS.test(decoded.complaint)) {
    throw new RelicmeshError(IMAGE.DAMAGED, `The JPEG is cut short or damaged (${decoded.complaint}).`);
  }
  return decoded.image;
}

/** The size of a JPEG. Only one that lacks its last marker, and so may be cut short, is decoded to see if it is sound. */
export async function examineJpeg(bytes: Uint8Array, limits: Limits): Promise<{ width: number; height: number }> {
  const { width, height, dataStart } = measureJpeg(bytes, limits);
  const end = bytes.findLastIndex((byte, at) => byte === END_OF_IMAGE[1] && bytes[at - 1] === END_OF_IMAGE[0]);
  if (end < dataStart) await decodeJpeg(bytes, limits);
  return { width, height };
}
