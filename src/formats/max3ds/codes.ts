import { defineCodes } from '../../core/diagnostics.js';

export const MAX3DS = defineCodes('MAX3DS', {
  BAD_FILE: ['error', 'The file is no 3D Studio mesh file.', 'Get a sound copy of the file.'],
  CHUNK_SKIPPED: [
    'warning',
    'A setting of a material, a light, a camera or a node does not fit its size. It and those after it were left out.',
    'Look at the model.',
  ],
  REFERENCE_IGNORED: [
    'warning',
    'A name or a number means a material, an object, a face or a parent that the file lacks.',
    'Look at the model.',
  ],
  DATA_IGNORED: ['info', 'The file has tracks, maps or flags that glTF has no use for.', 'Nothing needs doing.'],
  NAME_COMPLETED: [
    'info',
    "A texture's name was cut short by the exporter, and an image whose name starts so was taken.",
    'If it is the wrong one, name the right one with --texture.',
    { options: ['texture'] },
  ],
});
