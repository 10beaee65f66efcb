import { defineCodes } from '../../../core/diagnostics.js';

export const NAOMI = defineCodes('NAOMI', {
  BAD_HEADER: ['error', 'The file is no archive of NaomiLib models.', 'Check which game and format it is from.'],
  DAMAGED: ['error', 'A model does not follow the NaomiLib layout.', 'Get a sound copy of the file.'],
  MESH_SKIPPED: [
    'warning',
    'A mesh is of a kind that Super Monkey Ball does not draw, and was left out.',
    'Keep the source as the master copy.',
  ],
});
