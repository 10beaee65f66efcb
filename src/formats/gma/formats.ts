import { hasMagic } from '../../core/bytes.js';
import type { Codec, Format } from '../format.js';
import { ARC_MAGIC, gmaFormOf, looksLikeLz, looksLikeTpl } from './sniff.js';

const loadModelCodec = async (): Promise<Codec> => (await import('./codec.js')).gmaCodec;

export const GMA_FORMATS: Format[] = [
  {
    id: 'gma',
    title: 'Amusement Vision GMA',
    kind: 'model',
    extensions: ['.gma'],
    sniff: (bytes) => (gmaFormOf(bytes)?.container ?? 'gml') !== 'gml',
    load: loadModelCodec,
  },
  {
    id: 'gml',
    title: 'Amusement Vision GML',
    kind: 'model',
    extensions: ['.gml'],
    sharesExtension: true,
    sniff: (bytes) => gmaFormOf(bytes)?.container === 'gml',
    load: loadModelCodec,
  },
  {
    id: 'tpl',
    title: 'Amusement Vision TPL',
    kind: 'companion',
    extensions: ['.tpl'],
    sharesExtension: true,
    sniff: looksLikeTpl,
    load: async () => (await import('./tpl/codec.js')).tplCodec,
  },
  {
    id: 'arc',
    title: 'Nintendo U8 archive',
    kind: 'archive',
    extensions: ['.arc'],
    sharesExtension: true,
    sniff: (bytes) => hasMagic(bytes, ARC_MAGIC),
    load: async () => (await import('./arc/codec.js')).arcCodec,
  },
  {
    id: 'lz',
    title: 'Amusement Vision .lz',
    kind: 'wrapper',
    extensions: ['.lz'],
    sniff: looksLikeLz,
    load: async () => (await import('./lz/codec.js')).lzCodec,
  },
];
