import { defineCodes } from '../core/diagnostics.js';

export const IMAGE = defineCodes('IMAGE', {
  DAMAGED: ['error', 'An image does not follow its format.', 'Save it again from an image editor.'],
  UNSUPPORTED: ['error', 'An image is of a kind that relicmesh does not decode.', 'Save it as PNG.'],
});
