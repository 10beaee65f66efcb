import { deflate } from '#deflate';
import { ByteWriter } from '../core/byte-writer.js';
import { crc32 } from '../core/bytes.js';
import { FILTER } from './png-filters.js';
import { isOpaque, type RgbaImage } from './rgba.js';

const COLOR_TYPE = { rgb: 2, rgba: 6 };

function writeChunk(writer: ByteWriter, type: string, data: Uint8Array): void {
  const start = writer.u32(data.length).length;
  writer.ascii(type).bytes(data);
  writer.u32(crc32(writer.finish().subarray(start)));
}

/** One cheap filter and a low level: searching for better ones takes several times as long and saves little. */
export function encodePng(image: RgbaImage): Uint8Array {
  const { width, height, data } = image;
  const hasAlpha = !isOpaque(image);
  const rows = new Uint8Array((width * (hasAlpha ? 4 : 3) + 1) * height);
  for (let y = 0, at = 0, out = 0; y < height; y++) {
    rows[out++] = FILTER.sub;
    for (let x = 0; x < width; x++, at += 4) {
      rows[out++] = x === 0 ? data[at] : data[at] - data[at - 4];
      rows[out++] = x === 0 ? data[at + 1] : data[at + 1] - data[at - 3];
      rows[out++] = x === 0 ? data[at + 2] : data[at + 2] - data[at - 2];
      if (hasAlpha) rows[out++] = x === 0 ? data[at + 3] : data[at + 3] - data[at - 1];
    }
  }
  const header = new ByteWriter('big').u32(width).u32(height);
  header.bytes(Uint8Array.of(8, hasAlpha ? COLOR_TYPE.rgba : COLOR_TYPE.rgb, 0, 0, 0));
  const packed = deflate(rows, { level: 3 });
  const writer = new ByteWriter('big', packed.length + 64).ascii('\x89PNG\r\n\x1a\n');
  writeChunk(writer, 'IHDR', header.finish());
  writeChunk(writer, 'IDAT', packed);
  writeChunk(writer, 'IEND', new Uint8Array());
  return writer.finish();
}
