import type { Format } from '../format.js';
import { looksLikeMpk, looksLikePak } from './sniff.js';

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
  { id: 'pak', title: 'Painkiller archive (PAK)', extensions: ['.pak'], sharesExtension: true, ...ARCHIVE },
  { id: 'pkm', title: 'Painkiller mod archive (PKM)', extensions: ['.pkm'], ...ARCHIVE },
];
