import { defineCodes } from '../../core/diagnostics.js';

export const B3D = defineCodes('B3D', {
  BAD_FILE: [
    'error',
    'The file is no B3D of version 1, or a field has an impossible value.',
    'Get a sound copy of the file.',
  ],
  BAD_DOCUMENT: ['error', 'A document given to writeB3d does not fit the format.', 'Mend the field that is named.'],
  CLIP_TOO_LONG: [
    'error',
    'The clips have more frames than the format can number.',
    'Lower --ticks-per-second.',
    { options: ['ticksPerSecond'] },
  ],
  REFERENCE_IGNORED: [
    'warning',
    'A number names a texture, a brush or a vertex that the file lacks.',
    'The file may be damaged. Look at the model.',
  ],
  DATA_IGNORED: ['info', 'The file has data that the engines do not use.', 'Nothing needs doing.'],
  VERTICES_UNWEIGHTED: ['info', "Vertices with no weight follow their mesh's node.", 'Nothing needs doing.'],
  LOOK_APPROXIMATED: [
    'info',
    'A brush blends or places a texture in a way that glTF lacks, or the other way round.',
    'Look at the material in the program that will use it.',
  ],
  CLIP_RANGES: [
    'info',
    'The clips lie end to end on one timeline.',
    'Play each by its range of frames.',
    { isImportant: true },
  ],
  KEYS_RESAMPLED: [
    'info',
    'Keys were put on whole frames, with straight lines between.',
    'Raise --ticks-per-second for a closer fit.',
    { options: ['ticksPerSecond'] },
  ],
  BIND_POSE: [
    'info',
    'The nodes of a B3D are its bind pose, so the rest pose is held by keys.',
    'Load it with LoadAnimMesh; LoadMesh shows the bind pose.',
  ],
  SHEAR_LOST: [
    'warning',
    'A bone is skewed in the bind pose, which a node cannot be.',
    "Apply the armature's scale before exporting.",
  ],
  BLITZ3D_LIMIT: [
    'warning',
    'The model has more bones, or more weights on a vertex, than Blitz3D takes. Irrlicht takes them all.',
    'For Blitz3D, keep to 254 bones and four weights.',
  ],
});
