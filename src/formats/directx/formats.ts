import type { Format, ModelCodec, WrapperCodec } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';
import { looksLikeX, redirectOf } from './document/header.js';
import { X_OPTIONS } from './options.js';

const { textEncoding, ticksPerSecond, imageFormat } = SHARED_OPTIONS;

export const DIRECTX_FORMATS = [
  {
    id: 'x',
    title: 'DirectX .x',
    kind: 'model',
    extensions: ['.x'],
    options: { textEncoding, ticksPerSecond, imageFormat, ...X_OPTIONS },
    holds: [
      'skins',
      'clips',
      'hiddenAtRest',
      'empties',
      'tangents',
      'vertexColors',
      'secondUvSet',
      'thirdUvSet',
      'baseColor',
      'emission',
      'specular',
      'singleSided',
    ],
    sniff: looksLikeX,
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).xCodec,
  },
  {
    id: 'x-redirect',
    title: 'path of a .x file',
    kind: 'wrapper',
    extensions: ['.x'],
    needsExtension: true,
    sniff: (bytes) => redirectOf(bytes) !== undefined,
    load: async (): Promise<WrapperCodec> => (await import('./codec.js')).redirectCodec,
  },
] as const satisfies Format[];
