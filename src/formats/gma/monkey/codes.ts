import { defineCodes } from '../../../core/diagnostics.js';

const FIND_THEM = 'Keep the model in the game’s ape folder, or put the file beside it.';

export const MONKEY = defineCodes('MONKEY', {
  IN_PARTS: [
    'info',
    'The models are the parts of a monkey, and lie on top of each other.',
    'Add --character to get the monkey assembled, with its motions.',
    { options: ['character'] },
  ],
  UNKNOWN: ['info', 'A character was asked for, but the file holds no monkey.', 'It is converted as usual.'],
  SKELETON_MISSING: ['error', 'A monkey cannot be assembled without the game’s motskl.bin.', FIND_THEM],
  MOTIONS_MISSING: ['warning', 'The game’s motion files were not found, so the monkey has no clips.', FIND_THEM],
  DAMAGED: ['error', 'A skeleton or motion does not follow the game’s layout.', 'Get a sound copy of the file.'],
  PART_MISSING: ['warning', 'The slot of one of a monkey’s parts is empty.', 'Check that the file is whole.'],
  MOTION_NOT_FOUND: [
    'error',
    'No motion has a name that was asked for.',
    'relicmesh inspect --character lists the clips; * stands for any text.',
    { options: ['character'], command: 'inspect' },
  ],
  ASSEMBLED: [
    'error',
    'An assembled monkey cannot replace the parts that the game assembles itself.',
    'To edit a monkey, convert it without --character; --select gives single parts.',
    { options: ['character', 'select'] },
  ],
});
