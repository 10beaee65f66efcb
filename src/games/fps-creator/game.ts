// FPS Creator, whose text files give its .x models their looks: an .fpe for each entity, and an .fps for each segment.

import { decodeLatin1, withoutEditorEncoding } from '../../core/text/text.js';
import type { ModelCodec } from '../../formats/format.js';
import type { Game } from '../game.js';

const SNIFFED_BYTES = 16_384;

export const FPS_CREATOR_GAME = {
  formats: [
    {
      id: 'fps',
      title: 'FPS Creator segment',
      kind: 'model',
      extensions: ['.fps'],
      sharesExtension: true,
      needsExtension: true,
      sniff: (bytes) =>
        /^[ \t]*meshname0[ \t]*=/im.test(decodeLatin1(withoutEditorEncoding(bytes.subarray(0, SNIFFED_BYTES)))),
      load: async (): Promise<ModelCodec> => (await import('./segment.js')).segmentCodec,
    },
  ],
  data: {
    engine: 'FPS Creator',
    isScript: (name) => name.endsWith('.fpe'),
    load: async () => (await import('./entities.js')).readEntities,
  },
  folderHas: ['entitybank'],
} as const satisfies Game;
