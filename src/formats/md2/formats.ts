import { hasMagic } from '../../core/binary/bytes.js';
import type { Format, ModelCodec } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';

const { textEncoding, ticksPerSecond } = SHARED_OPTIONS;

export const MD2_FORMATS = [
  {
    id: 'md2',
    title: 'Quake II MD2',
    kind: 'model',
    extensions: ['.md2'],
    options: { textEncoding, ticksPerSecond },
    sniff: (bytes) => hasMagic(bytes, 'IDP2'),
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).md2Codec,
  },
] as const satisfies Format[];
