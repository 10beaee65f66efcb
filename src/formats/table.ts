import { DIRECTX_FORMATS } from './directx/formats.js';
import type { Format } from './format.js';
import { GLTF_FORMATS } from './gltf/formats.js';
import { GMA_FORMATS } from './gma/formats.js';
import { PAINKILLER_FORMATS } from './painkiller/formats.js';
import { TOTEMTECH_FORMATS } from './totemtech/formats.js';

/** Every format. Where several take a file's content and none has its extension, the first wins. */
export const FORMATS: readonly Format[] = [
  ...GLTF_FORMATS,
  ...DIRECTX_FORMATS,
  ...PAINKILLER_FORMATS,
  ...TOTEMTECH_FORMATS,
  ...GMA_FORMATS,
];
