import { hasMagic, viewOf } from '../core/binary/bytes.js';
import { extensionOf } from '../core/files/paths.js';
import { decodeLatin1 } from '../core/text/text.js';

export type ImageFormat = 'png' | 'jpeg' | 'bmp' | 'tga' | 'dds' | 'pcx' | 'ppm' | 'webp';

export const WRITABLE_IMAGE_FORMATS = ['png', 'bmp', 'tga', 'dds'] as const;
export type WritableImageFormat = (typeof WRITABLE_IMAGE_FORMATS)[number];

export function isWritable(format: ImageFormat): format is WritableImageFormat {
  return WRITABLE_IMAGE_FORMATS.includes(format as WritableImageFormat);
}

/** In the order in which a texture is looked for under another extension. */
export const IMAGE_EXTENSIONS: ReadonlyMap<string, ImageFormat> = new Map([
  ['.png', 'png'],
  ['.dds', 'dds'],
  ['.tga', 'tga'],
  ['.bmp', 'bmp'],
  ['.jpg', 'jpeg'],
  ['.jpeg', 'jpeg'],
  ['.pcx', 'pcx'],
  ['.ppm', 'ppm'],
  ['.webp', 'webp'],
]);

/** TGA has no signature, so its header has to make sense. */
function looksLikeTga(bytes: Uint8Array): boolean {
  if (bytes.length < 18 || bytes[1] > 1) return false;
  const hasPixels = viewOf(bytes).getUint16(12) > 0 && viewOf(bytes).getUint16(14) > 0;
  return hasPixels && [1, 2, 3, 9, 10, 11].includes(bytes[2]) && [8, 15, 16, 24, 32].includes(bytes[16]);
}

/** A TGA whose comment has ten bytes starts alike, but the two never agree on all of these. */
function looksLikePcx(bytes: Uint8Array): boolean {
  const [signature, version, encoding, bits] = bytes;
  return bytes.length > 128 && signature === 10 && version <= 5 && encoding <= 1 && [1, 2, 4, 8].includes(bits);
}

export function detectImageFormat(bytes: Uint8Array): ImageFormat | undefined {
  if (hasMagic(bytes, '\x89PNG\r\n\x1a\n')) return 'png';
  if (hasMagic(bytes, '\xff\xd8\xff')) return 'jpeg';
  if (hasMagic(bytes, 'DDS ')) return 'dds';
  if (hasMagic(bytes, 'RIFF') && hasMagic(bytes, 'WEBP', 8)) return 'webp';
  if (hasMagic(bytes, 'BM')) return 'bmp';
  if (/^P[1-6][\s#]/.test(decodeLatin1(bytes.subarray(0, 3)))) return 'ppm';
  if (looksLikePcx(bytes)) return 'pcx';
  return looksLikeTga(bytes) ? 'tga' : undefined;
}

const UNDECODED_KINDS: [name: string, start: RegExp][] = [
  ['GIF', /^GIF8[79]a/],
  ['KTX2', /^\xabKTX 20\xbb/],
  ['KTX', /^\xabKTX 11\xbb/],
  ['TIFF', /^(II\*\0|MM\0\*)/],
  ['Photoshop (PSD)', /^8BPS/],
  ['AVIF', /^.{4}ftypavi[fs]/s],
  ['HEIF', /^.{4}ftyp(hei[cx]|mif1)/s],
  ['JPEG 2000', /^(.{4}jP {2}|\xffO\xffQ)/s],
  ['JPEG XL', /^(.{4}JXL |\xff\n)/s],
  ['Radiance HDR', /^#\?(RADIANCE|RGBE)/],
  ['OpenEXR', /^v\/1/],
  ['PFM', /^P[Ff]\s/],
  ['PAM', /^P7\s/],
  ['IFF', /^FORM.{4}(ILBM|PBM )/s],
  ['PVR', /^PVR/],
  ['Valve (VTF)', /^VTF\0/],
];

/** The name of a kind of image that is known but not decoded. */
export function undecodedKindOf(bytes: Uint8Array): string | undefined {
  const start = decodeLatin1(bytes.subarray(0, 16));
  return UNDECODED_KINDS.find(([, pattern]) => pattern.test(start))?.[0];
}

export const isImage = (path: string): boolean => IMAGE_EXTENSIONS.has(extensionOf(path));
