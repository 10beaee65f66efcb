import { defineCodes } from '../../core/diagnostics.js';

const SOUND_COPY = 'Get a sound copy of the file.';
const LOOK = 'Look at the result for stray parts.';
const NOTHING = 'Nothing needs doing.';

export const GMA = defineCodes('GMA', {
  BAD_HEADER: ['error', 'The file is no GMA or GML model archive.', 'Check which game and format it is from.'],
  DAMAGED: ['error', 'A model does not follow the GCMF layout.', SOUND_COPY],
  DOES_NOT_FIT: ['error', 'A count or value is too large for its field.', 'Split the model, or use fewer bones.'],
  SPEC_LAYOUT: [
    'info',
    'A skin model is laid out as in the "GMA-GML Skinning info" notes, not as the games read it.',
    'Convert it with --gma-model skin to get the games’ layout.',
    { options: ['gmaModel'] },
  ],
  BAD_BONE: ['warning', 'A bone is missing or has an unusable matrix; its vertices stay in model space.', LOOK],
  BAD_PARENT: ['warning', 'A bone’s parent is out of range or in a circle; it became a root.', LOOK],
  WEIGHTS_MISCOUNTED: ['warning', 'The vertices’ weight counts do not add up to the weight records.', LOOK],
  SKIN_INEXACT: [
    'warning',
    'The weight records of a vertex disagree on where it rests, which glTF cannot express.',
    'The rest pose is exact; other poses differ a little from the game’s.',
  ],
  DATA_IGNORED: ['warning', 'Data that no known game draws was left out.', 'Keep the source as the master copy.'],
  EMPTY_SHAPE: ['info', 'A shape draws nothing, and was left out.', NOTHING],
  EFFECT_NOT_SHOWN: [
    'info',
    'A texture layer or blend mode has no equivalent in glTF. It is kept in the extras.',
    'Other programs draw the material without it.',
  ],
  TPL_MISSING: [
    'warning',
    'No TPL was found for a textured model.',
    'Put it beside the model, or name it with --tpl.',
    { options: ['tpl'] },
  ],
  TPL_UNREADABLE: ['warning', 'A TPL cannot be read, so the model goes without its textures.', SOUND_COPY],
  COMMON_TPL_MISSING: [
    'warning',
    'The textures that F-Zero’s machines share were not found; their surfaces are white.',
    'Put the game’s vehicle/carcmntex.tpl beside the model, or name the game’s folder with --root.',
    { options: ['root'] },
  ],
  TPL_SHARED: [
    'info',
    'The model uses a TPL of another name.',
    'If it is the wrong one, name another with --tpl.',
    { options: ['tpl'] },
  ],
  TEXTURE_ABSENT: ['warning', 'A layer names a slot that the TPL lacks.', 'Check that the two files belong together.'],
  TEXTURE_FROM_GAME: ['info', 'A layer names a texture that the game supplies or does without.', NOTHING],
  TEXTURES_UNUSED: [
    'info',
    'The TPL has textures that the model does not use; they are not carried.',
    'To keep them, write the model back beside that TPL, or name it with --tpl.',
    { options: ['tpl'] },
  ],
  TEXTURE_SLOT_EMPTY: [
    'warning',
    'A texture slot is left empty, since the scene does not carry its image.',
    'Name the original TPL with --tpl, or write the model beside it.',
    { options: ['tpl'] },
  ],
  TEXTURE_RECOVERED: [
    'warning',
    'The scene has only the image that a texture was baked into, so the texture is a close copy.',
    'Name the original TPL with --tpl, or write the model beside it.',
    { options: ['tpl'] },
  ],
  EXTRAS_IGNORED: ['warning', 'A value in the gma extras is of the wrong type or range.', 'Mend or remove it.'],
  SLOT_TAKEN: [
    'warning',
    'Two models ask for one slot; the second got a new one.',
    'Delete the one that is not wanted.',
  ],
  MODELS_REMOVED: [
    'warning',
    'The file that is replaced has models that the new one lacks.',
    'To keep them, run relicmesh undo, and write again with --merge.',
    { options: ['merge'] },
  ],
  MATRICES_REPLACED: [
    'warning',
    'A model replaces one with other bones, so the game’s animations will not fit it.',
    'Weight the mesh to the old model’s skeleton, and keep all its bones.',
  ],
  TEXTURE_FOREIGN: [
    'warning',
    'A merged model has a layer without its image, and shows what the TPL has in that slot.',
    'Merge from the model’s own GMA, or from a GLB that no editor has saved.',
  ],
  TEXTURE_COPIED: [
    'info',
    'An image got a new slot, since its old one has another picture that the rest of the file may need.',
    'To change the texture for all models, edit the whole GMA, or extract the TPL.',
  ],
  ALPHA_CUT: ['info', 'The alpha of an opaque or masked texture became all or nothing, to look the same.', NOTHING],
  SKIN_STITCHED: ['info', 'The first Super Monkey Ball cannot draw a skin model, so stitching stands in.', NOTHING],
  TOO_MANY_BONES: ['warning', 'The first Super Monkey Ball has room for the matrices of 30 bones.', 'Use fewer bones.'],
  BONES_TRIMMED: ['info', 'Last bones that move nothing were left out, since GxUtils refuses them.', NOTHING],
  WEIGHTS_DROPPED: [
    'warning',
    'A stitching model has one bone a vertex, so each kept only its heaviest.',
    'Use --gma-model skin if the game can draw it.',
    { options: ['gmaModel'] },
  ],
  BONES_BY_NUMBER: ['info', 'GMA keeps a bone’s number, but not its name.', NOTHING],
  BIND_POSE_USED: [
    'warning',
    'The joints were posed; the model is stored in its bind pose.',
    'Look at its size and direction; apply the pose as the rest pose to keep it.',
  ],
  FLOATS_USED: ['info', 'A 16-bit model no longer fits within ±4, and is stored with floats.', NOTHING],
});

export const TPL = defineCodes('TPL', {
  BAD_HEADER: ['error', 'The file is no Amusement Vision TPL.', 'Check which game and format it is from.'],
  UNDECODABLE: ['error', 'A texture is damaged, or of a format that cannot be decoded.', SOUND_COPY],
  TEXTURE_SKIPPED: ['warning', 'A texture does not decode, and was passed over.', SOUND_COPY],
  TEXTURE_SHORT: ['warning', 'A texture lacks some of its texels; they are black.', 'The file may be cut short.'],
  TEXTURE_RESIZED: [
    'warning',
    'An image was resized, since the console repeats only powers of two, up to 1,024.',
    'Resize it yourself to choose how.',
  ],
  FORMAT_REPLACED: [
    'warning',
    'Deluxe has no known form of a texel format; DXT1 stands in.',
    'Look at the texture’s alpha.',
  ],
  FILE_IGNORED: ['warning', 'A file in the folder is no image, and was left out.', 'Remove it, or save it as PNG.'],
});

export const LZ = defineCodes('LZ', {
  BAD_HEADER: ['error', 'The sizes in an .lz header do not fit the file.', 'It is cut short, or another kind of .lz.'],
});

export const ARC = defineCodes('ARC', {
  BAD_HEADER: ['error', 'The file is no U8 archive.', 'Check which game and format it is from.'],
  DAMAGED: ['error', 'The folder tree of a U8 archive is broken.', SOUND_COPY],
  PATH_CLASH: ['error', 'Two entries of a U8 archive have one path.', 'Rename one of them.'],
});
