import type { ModelCodec } from '../../formats/format.js';
import { courseObjectsAt } from '../../formats/gma/stage/document/sniff.js';
import { SHARED_OPTIONS } from '../../formats/options.js';
import type { Game } from '../game.js';
import { STAGE_OPTIONS } from '../monkey-ball/options.js';

export const F_ZERO_GAME = {
  formats: [
    {
      id: 'course',
      title: 'F-Zero GX course',
      kind: 'model',
      // It has no extension of its own inside its .lz.
      extensions: ['.lz'],
      sharesExtension: true,
      stem: /^coli_course\d+$/i,
      options: { ...STAGE_OPTIONS, textEncoding: SHARED_OPTIONS.textEncoding },
      sniff: (bytes) => courseObjectsAt(bytes) !== undefined,
      load: async (): Promise<ModelCodec> => (await import('./course.js')).courseCodec,
    },
  ],
  // A GMA does not say which game it is of, and these rules find nothing in another game's folders.
  adapts: [{ formats: ['gma', 'gml'], adapt: async (codec) => (await import('./tpl-search.js')).withTplRules(codec) }],
  present: async (scene) => (await import('./presentation.js')).present(scene),
} as const satisfies Game;
