import { hasMagic } from '../../core/binary/bytes.js';
import type { ArchiveCodec, Format } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';

const { select, textEncoding } = SHARED_OPTIONS;

// The first entry, the end of an empty archive, and the two marks of one that was made to be split.
const STARTS = ['PK\x03\x04', 'PK\x05\x06', 'PK\x07\x08', 'PK00PK'];

const sniff = (bytes: Uint8Array): boolean => STARTS.some((start) => hasMagic(bytes, start));

export const ZIP_FORMATS = [
  {
    id: 'zip',
    title: 'ZIP archive',
    kind: 'archive',
    extensions: ['.zip', '.pk3'],
    holdsAnything: true,
    options: { select, textEncoding },
    sniff,
    sniffLarge: sniff,
    load: async (): Promise<ArchiveCodec> => (await import('./codec.js')).zipCodec,
  },
] as const satisfies Format[];
