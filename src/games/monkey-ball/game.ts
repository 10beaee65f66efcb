import type { Format, ModelCodec } from '../../formats/format.js';
import { SHAPE_FEATURES } from '../../formats/gma/formats.js';
import { GMA_OPTIONS } from '../../formats/gma/options.js';
import { courseObjectsAt, looksLikeStage } from '../../formats/gma/stage/document/sniff.js';
import { SHARED_OPTIONS } from '../../formats/options.js';
import type { Feature } from '../../scene/features.js';
import { STAGE_OPTIONS } from './options.js';

const { textEncoding, textureFormat } = SHARED_OPTIONS;

// Neither file has an extension of its own inside its .lz.
const PACKED = { kind: 'model', extensions: ['.lz'], sharesExtension: true } as const;

export const STAGE_FORMATS = [
  {
    id: 'stage',
    title: 'Super Monkey Ball stage',
    ...PACKED,
    stem: /^stage\d+$/i,
    options: {
      ...STAGE_OPTIONS,
      tpl: GMA_OPTIONS.tpl,
      textEncoding,
      textureFormat: { ...textureFormat, needsScene: true },
    },
    holds: ['clips', 'hiddenAtRest', 'helpers', ...SHAPE_FEATURES] satisfies Feature[],
    sniff: looksLikeStage,
    load: async (): Promise<ModelCodec> => (await import('./stage/codec/stage.js')).stageCodec,
  },
  {
    id: 'course',
    title: 'F-Zero GX course',
    ...PACKED,
    stem: /^coli_course\d+$/i,
    options: { ...STAGE_OPTIONS, textEncoding },
    sniff: (bytes) => courseObjectsAt(bytes) !== undefined,
    load: async (): Promise<ModelCodec> => (await import('../f-zero/codec.js')).courseCodec,
  },
] as const satisfies Format[];
