import { hasMagic } from '../../core/binary/bytes.js';
import type { Feature } from '../../scene/features.js';
import type { ArchiveCodec, FileCodec, Format, ModelCodec, WrapperCodec } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';
import { ARC_MAGIC, gmaFormOf, looksLikeLz, looksLikeTpl } from './document/sniff.js';
import { looksLikeNaomi } from './naomi/document/sniff.js';
import { GMA_OPTIONS } from './options.js';

const { select, textEncoding, textureFormat } = SHARED_OPTIONS;

/** What a shape holds. A layer of a kind that GMA lacks is reported where it is met. */
export const SHAPE_FEATURES = [
  'vertexColors',
  'secondUvSet',
  'thirdUvSet',
  'baseColor',
  'layers',
  'singleSided',
  'doubleSided',
  'unlit',
  'additive',
  'clamp',
  'mirror',
  'nearest',
] satisfies Feature[];

const MODELS = {
  kind: 'model' as const,
  options: { select, textEncoding, textureFormat: { ...textureFormat, needsScene: true }, ...GMA_OPTIONS },
  holds: ['skins', ...SHAPE_FEATURES] satisfies Feature[],
  wrappers: ['lz'],
  load: async (): Promise<ModelCodec> => (await import('./codec.js')).gmaCodec,
};

export const GMA_FORMATS = [
  {
    id: 'gma',
    title: 'Amusement Vision GMA',
    extensions: ['.gma'],
    sniff: (bytes) => (gmaFormOf(bytes)?.container ?? 'gml') !== 'gml',
    ...MODELS,
    // GML has the same extras.
    reframeExtras: async (scene, change) => (await import('./rules/reframe.js')).reframeGmaExtras(scene, change),
  },
  {
    id: 'gml',
    title: 'Amusement Vision GML',
    extensions: ['.gml'],
    sharesExtension: true,
    sniff: (bytes) => gmaFormOf(bytes)?.container === 'gml',
    ...MODELS,
  },
  {
    id: 'naomi',
    title: 'NaomiLib models',
    kind: 'model',
    // The game has them only packed, as NAME_p.lz.
    extensions: [],
    options: { select, textEncoding, tpl: GMA_OPTIONS.tpl },
    wrappers: ['lz'],
    sniff: looksLikeNaomi,
    load: async (): Promise<ModelCodec> => (await import('./naomi/codec.js')).naomiCodec,
  },
  {
    id: 'tpl',
    title: 'Amusement Vision TPL',
    kind: 'companion',
    extensions: ['.tpl'],
    sharesExtension: true,
    options: { textureFormat },
    sniff: looksLikeTpl,
    load: async (): Promise<FileCodec> => (await import('./folder/tpl.js')).tplCodec,
  },
  {
    id: 'arc',
    title: 'Nintendo U8 archive',
    kind: 'archive',
    extensions: ['.arc'],
    sharesExtension: true,
    options: { select },
    sniff: (bytes) => hasMagic(bytes, ARC_MAGIC),
    load: async (): Promise<ArchiveCodec> => (await import('./folder/arc.js')).arcCodec,
  },
  {
    id: 'lz',
    title: 'Amusement Vision .lz',
    kind: 'wrapper',
    extensions: ['.lz'],
    options: { game: GMA_OPTIONS.game },
    sniff: looksLikeLz,
    load: async (): Promise<WrapperCodec> => (await import('./rules/lz.js')).lzCodec,
  },
] as const satisfies Format[];
