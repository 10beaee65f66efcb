import type { Format } from '../format.js';
import { looksLikeAni, looksLikeMpk, looksLikePak, namesClass } from './sniff.js';

const ARCHIVE = {
  kind: 'archive',
  sniff: looksLikePak,
  load: async () => (await import('./pak/codec.js')).pakCodec,
} satisfies Partial<Format>;

export const PAINKILLER_FORMATS: Format[] = [
  {
    id: 'mpk',
    title: 'Painkiller level (MPK)',
    kind: 'model',
    extensions: ['.mpk'],
    keepsHelpers: true,
    sniff: looksLikeMpk,
    load: async () => (await import('./mpk/codec.js')).mpkCodec,
  },
  {
    id: 'pkmdl',
    title: 'Painkiller model (PKMDL)',
    kind: 'model',
    extensions: ['.pkmdl'],
    sniff: (bytes) => namesClass(bytes, ['AnimatedMesh']),
    load: async () => (await import('./pkmdl/codec.js')).pkmdlCodec,
  },
  {
    id: 'dat',
    title: 'Painkiller item (DAT)',
    kind: 'model',
    extensions: ['.dat'],
    sharesExtension: true,
    keepsHelpers: true,
    sniff: (bytes) => namesClass(bytes, ['WorldMesh', 'Zone', 'Portal', 'AntiPortal']),
    load: async () => (await import('./dat/codec.js')).datCodec,
  },
  {
    id: 'ani',
    title: 'Painkiller clip (ANI)',
    kind: 'companion',
    extensions: ['.ani'],
    // With the animated cursors of Windows.
    sharesExtension: true,
    sniff: looksLikeAni,
    load: async () => (await import('./ani/codec.js')).aniCodec,
  },
  { id: 'pak', title: 'Painkiller archive (PAK)', extensions: ['.pak'], sharesExtension: true, ...ARCHIVE },
  { id: 'pkm', title: 'Painkiller mod archive (PKM)', extensions: ['.pkm'], ...ARCHIVE },
];
