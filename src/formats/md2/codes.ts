import { defineCodes } from '../../core/diagnostics.js';

export const MD2 = defineCodes('MD2', {
  BAD_FILE: [
    'error',
    'The file is no MD2 of version 8, or its frames are too small for its vertices.',
    'Get a sound copy of the file.',
  ],
  NO_SKIN: [
    'warning',
    'The model names no skin that is there, so its game chose one. The images beside it are listed.',
    'Name one with --texture, or choose it in relicmesh view.',
    { options: ['texture'], command: 'view' },
  ],
  SKIN_GUESSED: [
    'info',
    'The model names no skin that is there, so the image beside it that has its name was taken.',
    'If it is the wrong one, name the right one with --texture.',
    { options: ['texture'] },
  ],
});
