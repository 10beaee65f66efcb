import { hasMagic } from '../../core/binary/bytes.js';
import type { Format, ModelCodec } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';

const { textEncoding, ticksPerSecond, imageFormat } = SHARED_OPTIONS;

export const B3D_FORMATS = [
  {
    id: 'b3d',
    title: 'Blitz3D B3D',
    kind: 'model',
    extensions: ['.b3d'],
    options: { textEncoding, ticksPerSecond, imageFormat },
    holds: [
      'skins',
      'clips',
      'empties',
      'vertexColors',
      'secondUvSet',
      'baseColor',
      'specular',
      'layers',
      'singleSided',
      'doubleSided',
      'opaqueAlpha',
      'unlit',
      'additive',
      'clamp',
    ],
    sniff: (bytes) => hasMagic(bytes, 'BB3D'),
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).b3dCodec,
  },
] as const satisfies Format[];
