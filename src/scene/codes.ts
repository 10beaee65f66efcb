import { defineCodes } from '../core/diagnostics.js';

const NOTHING = 'Nothing needs doing.';

export const SCENE = defineCodes('', {
  BAD_SCENE: [
    'error',
    'A Scene given to save has arrays that do not fit each other.',
    'Mend the program that builds it.',
  ],
  NO_GEOMETRY: [
    'warning',
    'The model has no triangles.',
    'If it holds only clips, add it to a model with --animation.',
    { options: ['animations'] },
  ],
  NUMBERS_REPAIRED: ['warning', 'Numbers that were not finite were replaced.', 'Look at the model for stray parts.'],
  NORMALS_GENERATED: ['info', 'A mesh had no normals, so they were computed.', NOTHING],
  NORMALS_REPAIRED: ['info', 'Normals or tangents that were not of unit length were mended.', NOTHING],
  WEIGHTS_REPAIRED: ['info', 'Skin weights that did not sum to 1 were scaled.', NOTHING],
  KEYS_REPAIRED: ['info', 'Key times were sorted, moved to 0 or merged, as glTF demands.', NOTHING],
  EMPTY_PART_DROPPED: ['info', 'A mesh with no triangles, or a clip with no keys, was left out.', NOTHING],
  UVS_MISSING: ['info', 'A textured mesh lacks the UV set that its material reads; zeros are used.', NOTHING],
  CLIP_TARGET_MISSING: [
    'warning',
    'An added clip moves nodes that the model lacks; those keys were left out.',
    'Check that the two files belong together.',
  ],
  TEXTURE_MISSING: [
    'warning',
    'A texture was not found. Its name is kept.',
    "Put it beside the model, or name the game's folder with --root, or its own with --texture-path.",
    { options: ['root', 'texturePaths'] },
  ],
  TEXTURE_UNREADABLE: ['warning', 'A texture was found, but does not decode. Its name is kept.', 'Save it as PNG.'],
  TEXTURE_SUBSTITUTED: ['info', 'A texture was found under another extension.', NOTHING],
  TEXTURE_RENAMED: ['info', 'A texture was written under another name, to be legal and unique.', NOTHING],
  FEATURE_DROPPED: [
    'warning',
    'The model has something that the output format cannot hold.',
    'Keep the source, or a GLB of it, as the master copy.',
  ],
  HELPERS_DROPPED: ['info', 'Helper geometry was left out.', NOTHING],
});
