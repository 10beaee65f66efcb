import { hasMagic } from '../../core/bytes.js';
import type { Format } from '../format.js';
import { ARCHIVE_EXTENSIONS, MAGIC, NAME_TABLE_EXTENSIONS } from './container.js';
import { looksLikeNameTable } from './name-table.js';

export const TOTEMTECH_FORMATS: Format[] = [
  {
    id: 'dgc',
    title: 'TotemTech archive',
    kind: 'archive',
    extensions: ARCHIVE_EXTENSIONS,
    sharesExtension: true,
    sniff: (bytes) => hasMagic(bytes, MAGIC),
    load: async () => (await import('./codec.js')).dgcCodec,
  },
  {
    id: 'ngc',
    title: 'TotemTech name table',
    kind: 'companion',
    extensions: NAME_TABLE_EXTENSIONS,
    needsExtension: true,
    sharesExtension: true,
    sniff: looksLikeNameTable,
    load: async () => (await import('./codec.js')).ngcCodec,
  },
];
