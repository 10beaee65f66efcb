import { defineCodes } from '../../core/diagnostics.js';

const FAITHFUL = 'Convert without --blitz3d to keep it.';

export const BLITZ3D = defineCodes('BLITZ3D', {
  BONES_IGNORED: [
    'warning',
    'Blitz3D reads no bones from .x, so the mesh only moves with its frame.',
    FAITHFUL,
    { options: ['blitz3d'] },
  ],
  MATRIX_KEYS_IGNORED: ['warning', 'Blitz3D does not use matrix keys.', FAITHFUL, { options: ['blitz3d'] }],
  KEYS_IGNORED: [
    'warning',
    'Keys of the wrong size, or for an entity that is lacking or has no animator, are not used.',
    FAITHFUL,
    { options: ['blitz3d'] },
  ],
  SKIN_CHANGED: [
    'warning',
    "A B3D's skin does not move in Blitz3D as the file means it to.",
    FAITHFUL,
    { options: ['blitz3d'] },
  ],
  NORMALS_IGNORED: [
    'warning',
    'The normals are not one for each vertex, so Blitz3D makes its own.',
    FAITHFUL,
    { options: ['blitz3d'] },
  ],
  UVS_IGNORED: ['warning', 'Texture coordinates are not used.', FAITHFUL, { options: ['blitz3d'] }],
  TRANSFORM_CHANGED: ['warning', "A frame's skew or mirroring is lost.", FAITHFUL, { options: ['blitz3d'] }],
  DATA_IGNORED: ['info', 'Blitz3D does not read or show some of the data.', FAITHFUL, { options: ['blitz3d'] }],
  NORMALS_MIRRORED: [
    'info',
    "Under a mirroring LoaderMatrix, the file's normals point inwards, as in Blitz3D.",
    'Nothing needs doing.',
  ],
  SURFACE_TOO_LARGE: [
    'warning',
    'A surface has more vertices than Blitz3D can number. It is whole here, and garbled there.',
    'Write the model again with --blitz3d-safe.',
    { options: ['blitz3dSafe'] },
  ],
  COMMAND_FAILED: ['warning', 'A command had no effect, as in Blitz3D.', 'See docs/reference/blitz3d.md.'],
});
