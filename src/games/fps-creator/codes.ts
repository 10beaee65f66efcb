import { defineCodes } from '../../core/diagnostics.js';

export const FPS_CREATOR = defineCodes('FPS', {
  PART_MISSING: [
    'warning',
    'A part of a segment was not found, or could not be read. The segment is made without it.',
    'Convert the game’s Files folder, or name it with --root.',
    { options: ['root'] },
  ],
});
