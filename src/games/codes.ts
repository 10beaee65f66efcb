import { defineCodes } from '../core/diagnostics.js';

const ADVICE = 'Some models may lack a skin or a clip. Write what was learnt with `relicmesh recipe`, and add to it.';

export const GAME_DATA = defineCodes('GAME_DATA', {
  STOPPED: [
    'warning',
    'Reading a game’s scripts passed a limit of time, steps or size.',
    ADVICE,
    { command: 'recipe' },
  ],
  UNREADABLE: ['warning', 'A script of the game could not be read to its end.', ADVICE, { command: 'recipe' }],
  NONE: [
    'warning',
    'No file that says how a game shows its models was recognised.',
    'Name the game’s whole folder or archive. docs/guides/game-data.md lists the engines.',
  ],
  FILE_MISSING: [
    'info',
    'A script of the game names a model or an image that is not among its files.',
    'Convert the game’s whole folder, or name it with --root.',
    { options: ['root'] },
  ],
});
