import { defineCodes } from '../core/diagnostics.js';

export const PORTING = defineCodes('', {
  TEXTURE_AMBIGUOUS: [
    'warning',
    "Different images fit a texture's name equally well. The nearest was taken.",
    'If it is the wrong one, name the right one with --texture, or its folder with --texture-path.',
    { options: ['texture', 'texturePaths'] },
  ],
  TEXTURE_TARGET_MISSING: [
    'warning',
    'An image was given for a material that the model lacks.',
    'relicmesh inspect lists the materials and their images.',
    { command: 'inspect' },
  ],
  CLIP_OUT_OF_RANGE: [
    'warning',
    'A clip to cut lies past the end of the timeline, or there is no such timeline.',
    'relicmesh inspect prints the frames of each clip.',
    { command: 'inspect' },
  ],
  CLIP_SOURCE_ASSUMED: [
    'info',
    'The model has several clips. The longest was cut, and the others are kept.',
    'To cut another, name it after the range: --clip walk=120-160@NAME.',
    { options: ['clips'] },
  ],
  CLIP_RATE_ASSUMED: [
    'warning',
    'A range is in frames, but the file counts only seconds.',
    'Set the rate with --ticks-per-second, or give the range in seconds.',
    { options: ['ticksPerSecond'] },
  ],
  LOOK_REMOVED: [
    'info',
    "Skins, maps, clips or a turn that came from the game's data were not written into the model's file.",
    "The game adds them itself. To change such a clip, edit its frames in the file's own clip.",
  ],
  SKIN_NOT_WRITTEN: [
    'warning',
    "An image that the game's data gives the model was edited. It is no part of the model's file, and was not written.",
    "Save the image over the game's own.",
  ],
  RULE_UNMATCHED: [
    'warning',
    'A rule of the recipe matches no model.',
    "Mend its match: paths start at the recipe's folder, and **/ stands for any folders.",
  ],
});
