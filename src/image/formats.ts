import { hasMagic, viewOf } from '../core/bytes.js';

export type ImageFormat = 'png' | 'jpeg' | 'bmp' | 'tga' | 'dds';

export const WRITABLE_IMAGE_FORMATS = ['png', 'bmp', 'tga', 'dds'] as const;
export type WritableImageFormat = (typeof WRITABLE_IMAGE_FORMATS)[number];

/** In the order in which a texture is looked for under another extension. */
export const IMAGE_EXTENSIONS: ReadonlyMap<string, ImageFormat> = new Map([
  ['.png', 'png'],
  ['.dds', 'dds'],
  ['.tga', 'tga'],
  ['.bmp', 'bmp'],
  ['.jpg', 'jpeg'],
  ['.jpeg', 'jpeg'],
]);

/** TGA has no signature, so its header has to make sense. */
function looksLikeTga(bytes: Uint8Array): boolean {
  if (bytes.length < 18 || bytes[1] > 1) return false;
  const hasPixels = viewOf(bytes).getUint16(12) > 0 && viewOf(bytes).getUint16(14) > 0;
  return hasPixels && [1, 2, 3, 9, 10, 11].includes(bytes[2]) && [8, 15, 16, 24, 32].includes(bytes[16]);
}

export function detectImageFormat(bytes: Uint8Array): ImageFormat | undefined {
  if (hasMagic(bytes, '\x89PNG\r\n\x1a\n')) return 'png';
  if (hasMagic(bytes, '\xff\xd8\xff')) return 'jpeg';
  if (hasMagic(bytes, 'DDS ')) return 'dds';
  if (hasMagic(bytes, 'BM')) return 'bmp';
  return looksLikeTga(bytes) ? 'tga' : undefined;
}
