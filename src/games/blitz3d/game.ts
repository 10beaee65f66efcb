import type { ModelCodec } from '../../formats/format.js';
import type { Game } from '../game.js';
import { BLITZ3D_OPTIONS, type Blitz3dJob } from './options.js';

const { strictCounts, ...ALL_FORMATS } = BLITZ3D_OPTIONS;

const isAskedFor = ({ options }: Blitz3dJob): boolean => options.blitz3d !== undefined;

function adapt(codec: ModelCodec, formatId: string): ModelCodec {
  return {
    ...codec,
    addsAnimations: isAskedFor,
    toScene: async (document, job) =>
      isAskedFor(job)
        ? (await import('./codec.js')).readAsBlitz3d(formatId, document, job)
        : codec.toScene(document, job),
  };
}

export const BLITZ3D_GAME = {
  adapts: [
    { formats: ['x', 'b3d', '3ds'], options: ALL_FORMATS, adapt },
    { formats: ['x'], options: { strictCounts } },
  ],
  // A Blitz3D program looks for textures in the folder that it is started from.
  defaults: (options) => ('blitz3d' in options ? { programFolder: '.' } : {}),
  data: {
    engine: 'Blitz3D',
    isScript: (fileName) => fileName.endsWith('.bb'),
    load: async () => (await import('./source/index.js')).readLooks,
  },
  folderHas: ['*.bb'],
} as const satisfies Game;
