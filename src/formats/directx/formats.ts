import type { Format } from '../format.js';
import { looksLikeX, redirectOf } from './header.js';

export const DIRECTX_FORMATS: Format[] = [
  {
    id: 'x',
    title: 'DirectX .x',
    kind: 'model',
    extensions: ['.x'],
    sniff: looksLikeX,
    load: async () => (await import('./codec.js')).xCodec,
  },
  {
    id: 'x-redirect',
    title: 'path of a .x file',
    kind: 'wrapper',
    extensions: ['.x'],
    needsExtension: true,
    sniff: (bytes) => redirectOf(bytes) !== undefined,
    load: async () => (await import('./codec.js')).redirectCodec,
  },
];
