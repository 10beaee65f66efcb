import { defineCodes } from '../../core/diagnostics.js';

export const DISC = defineCodes('DISC', {
  DAMAGED: ['error', 'A disc image is damaged.', 'Check it with Verify in Dolphin, and dump the disc again.'],
  NOT_GAMECUBE: [
    'error',
    'A disc image is not of a GameCube disc.',
    'Unpack it with a tool for that system, then convert the folder.',
  ],
  UNSUPPORTED: [
    'error',
    'A disc image is in a container, or uses a compressor, that relicmesh does not read.',
    'Turn it into ISO, or into RVZ with Zstandard, with Convert File in Dolphin.',
  ],
  BAD_FOLDER: [
    'error',
    'A folder cannot be packed as a disc or as a patch.',
    'Make the folder with relicmesh extract, and keep its sys folder and its JSON files.',
    { command: 'extract' },
  ],
  NAME_UNUSABLE: ['error', 'A file has a name that a disc cannot hold.', 'Rename it.'],
  FULL: ['error', 'The files do not fit on a GameCube disc.', 'Remove or shrink some, or pack with --to riivolution.'],
  SOURCE_KEPT: [
    'error',
    'The output is the disc that the folder was extracted from, which is never replaced.',
    'Give another output.',
  ],
  FILE_SKIPPED: [
    'warning',
    'A file occurs twice on a disc, or lies outside "files" in its folder, and was left out.',
    'To put a file on the disc, move it into "files".',
  ],
  NOT_IN_PATCH: [
    'warning',
    'A patch cannot remove a file, or change a system file other than main.dol.',
    'Pack an .iso if the mod needs that change.',
  ],
  PATCH_EMPTY: ['warning', 'A patch changes nothing.', 'Write your edits into the folder "files", and pack again.'],
});
