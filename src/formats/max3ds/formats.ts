import { viewOf } from '../../core/binary/bytes.js';
import type { Format, ModelCodec } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';

const { textEncoding, ticksPerSecond } = SHARED_OPTIONS;

/** A big-endian TIFF starts with "MM" too, so the first inner chunk must be the version, the objects or the keyframer. */
function looksLike3ds(bytes: Uint8Array): boolean {
  const view = viewOf(bytes);
  return (
    bytes.length >= 12 && view.getUint16(0) === 0x4d4d && [0x0002, 0x3d3d, 0xb000].includes(view.getUint16(6, true))
  );
}

export const MAX3DS_FORMATS = [
  {
    id: '3ds',
    title: '3D Studio 3DS',
    kind: 'model',
    extensions: ['.3ds'],
    options: { textEncoding, ticksPerSecond },
    sniff: looksLike3ds,
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).max3dsCodec,
  },
] as const satisfies Format[];
