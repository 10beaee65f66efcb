import { defineCodes } from '../../core/diagnostics.js';

export const LUANTI = defineCodes('LUANTI', {
  MODIFIER_IGNORED: [
    'warning',
    'A mod changes a texture with a modifier, such as [combine, that is not applied.',
    'Edit the image, and give it to the model in a recipe.',
  ],
});
