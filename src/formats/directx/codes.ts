import { defineCodes } from '../../core/diagnostics.js';

const EXPORT_AGAIN = 'Mend the file there, or export it again.';
const LOOK = 'Look at the result; export the model again if a part is wrong.';
const NOTHING = 'Nothing needs doing.';

export const X = defineCodes('X', {
  BAD_HEADER: ['error', 'The file does not start as a .x file does.', 'Check that it is a DirectX model.'],
  SYNTAX: ['error', 'Something stands where the grammar does not allow it.', EXPORT_AGAIN],
  WRONG_COUNT: ['error', 'The values of an object do not fit its counts.', EXPORT_AGAIN],
  INDEX_OUT_OF_RANGE: ['error', 'A face uses a vertex that the mesh lacks.', EXPORT_AGAIN],
  AMBIGUOUS_DECIMAL_COMMAS: [
    'error',
    'Numbers have decimal commas that cannot be told from the commas between values.',
    'Export it again with the system set to write a decimal point.',
  ],
  DECIMAL_COMMAS: ['info', 'Numbers have decimal commas.', 'Games do not read this; convert it to .x to mend it.'],
  BRACES_LEFT_OPEN: [
    'warning',
    'The file ends inside an object.',
    'It may be cut short: check that no part is missing.',
  ],
  SYNTAX_REPAIRED: [
    'info',
    'A stray brace or line break, a missing quote or a wrong key size was passed over.',
    NOTHING,
  ],
  NOT_A_NUMBER: ['warning', 'A value such as 1.#QNAN0 became 0.', LOOK],
  TEMPLATE_MISFIT: ['warning', 'An object does not fit its template.', 'Mend it there if the game needs it.'],
  COUNT_CORRECTED: ['warning', 'A list is longer or shorter than its count; its whole items are used.', LOOK],
  PROGRESSIVE_MESH: [
    'warning',
    'A ProgressiveMesh was left out.',
    'Convert the ordinary mesh that it was made from, if the game has it.',
  ],
  UVS_SHORT: ['warning', 'A mesh has too few texture coordinates; the rest are 0.', LOOK],
  DATA_IGNORED: ['warning', 'Data that does not fit its mesh or clip was left out.', LOOK],
  MATERIAL_MISSING: ['warning', 'Faces use a material that is not there; they are white.', LOOK],
  REFERENCE_UNRESOLVED: ['warning', 'A reference leads nowhere, or in a circle.', LOOK],
  BONE_MISSING: ['warning', 'A skin names a frame that the file lacks; that bone was left out.', LOOK],
  VERTICES_UNWEIGHTED: ['info', 'Vertices of a skin have no weight, so they follow the frame of their mesh.', NOTHING],
  FRAMES_MADE: [
    'info',
    'A clip moves frames that the file lacks; nodes were made for them.',
    'Add the file to its model with --animation.',
    { options: ['animations'] },
  ],
  RATE_GUESSED: [
    'info',
    'The file gives no AnimTicksPerSecond, so the rate was inferred.',
    'Set it with --ticks-per-second.',
    { options: ['ticksPerSecond'] },
  ],
  COLOR_ASSUMED: ['info', 'A material that would be invisible or black was made to show.', NOTHING],
  OBJECTS_NOT_CONVERTED: [
    'info',
    'Objects that are no part of a model were left out.',
    'Converting .x to .x keeps them.',
  ],
  TYPES_GUESSED: [
    'warning',
    'Objects with no template changed between text and binary, so their types or separators are guesses.',
    'Declare their templates in the file.',
  ],
  TEXT_CHANGED: [
    'warning',
    'A name or string has characters that text .x cannot hold.',
    'Write it with --encoding binary.',
    { options: ['encoding'] },
  ],
  BAD_DOCUMENT: ['error', 'A document to be written does not fit its templates.', 'Mend the member that is named.'],
  NAMES_CHANGED: ['info', 'Names were made legal and unique.', NOTHING],
  KEYS_RESAMPLED: [
    'info',
    'Curves, steps or keys between ticks were resampled.',
    'A higher --ticks-per-second is more exact.',
    { options: ['ticksPerSecond'] },
  ],
  CLIP_TOO_LONG: [
    'error',
    'A key lies past the last tick that .x can count.',
    'Lower --ticks-per-second.',
    { options: ['ticksPerSecond'] },
  ],
  BLITZ3D_SKIN: [
    'warning',
    'Blitz3D reads no bones from .x, so a skin will not move.',
    'Animate rigid parts, or use B3D.',
  ],
  BLITZ3D_CLIPS_JOINED: [
    'info',
    'Blitz3D reads all clips as one, so they were put end to end.',
    'Cut them apart with ExtractAnimSeq.',
    { isImportant: true },
  ],
});
