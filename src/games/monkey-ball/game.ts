import type { ModelCodec } from '../../formats/format.js';
import { SHAPE_FEATURES } from '../../formats/gma/formats.js';
import { GMA_OPTIONS } from '../../formats/gma/options.js';
import { looksLikeStage } from '../../formats/gma/stage/document/sniff.js';
import { SHARED_OPTIONS } from '../../formats/options.js';
import type { Feature } from '../../scene/features.js';
import type { Game, GameAsset } from '../game.js';
import { monkeyOfPath } from './monkey/characters.js';
import { MONKEY_OPTIONS, STAGE_OPTIONS } from './options.js';

const { textEncoding, textureFormat } = SHARED_OPTIONS;

export const MONKEY_BALL_GAME = {
  formats: [
    {
      id: 'stage',
      title: 'Super Monkey Ball stage',
      kind: 'model',
      // It has no extension of its own inside its .lz. Makers call an unpacked one NAME.lz.raw.
      extensions: ['.lz', '.raw'],
      sharesExtension: true,
      stem: /^stage\d+$/i,
      options: {
        ...STAGE_OPTIONS,
        tpl: GMA_OPTIONS.tpl,
        game: GMA_OPTIONS.game,
        textEncoding,
        textureFormat: { ...textureFormat, needsScene: true },
      },
      holds: ['clips', 'hiddenAtRest', 'helpers', ...SHAPE_FEATURES] satisfies Feature[],
      sniff: looksLikeStage,
      load: async (): Promise<ModelCodec> => (await import('./stage/codec/stage.js')).stageCodec,
    },
  ],
  adapts: [
    {
      formats: ['gma', 'gml'],
      options: MONKEY_OPTIONS,
      adapt: async (codec) => (await import('./gma.js')).withGameRules(codec),
    },
  ],
  unread: [
    {
      title: 'a stage definition of Super Monkey Ball Deluxe',
      advice: 'Convert the stage’s GMA, which has its models.',
      // A loop from 0 to 1000 or 100, as little-endian floats.
      start: /^\0{6}(zD|\xc8B)/,
    },
  ],
  data: {
    engine: 'Super Monkey Ball',
    isScript: (name) => name === 'motskl.bin',
    load: async () => (await import('./monkey/looks.js')).readMonkeys,
  },
  present: async (scene) =>
    scene.extras?.gma || scene.extras?.stage ? (await import('./presentation.js')).present(scene) : undefined,
  folderHas: ['motskl.bin'],
  editor: async () => (await import('./stage/editor.js')).stageEditor,
  assetsIn({ options }, path): GameAsset[] {
    const monkey = options?.character && monkeyOfPath(path);
    return monkey ? [{ name: monkey.name, option: 'character' }] : [];
  },
} as const satisfies Game;
