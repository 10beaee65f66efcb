import { defineCodes } from '../../core/diagnostics.js';

export const RMESH = defineCodes('RMESH', {
  BAD_FILE: [
    'error',
    'The file is empty, is no room, or has the header of a mod whose layout is another.',
    'Get a sound copy of the file, with the header "RoomMesh".',
  ],
  ENTITIES_SKIPPED: [
    'warning',
    'An entity that is cut short, or a class or a field that a mod added, was left out.',
    'The surfaces are whole. Look at the entities, and place any missing one by hand.',
  ],
  PROPS_LEFT_OUT: [
    'info',
    'The models that the room names are empty nodes.',
    'Put them in place with --props.',
    { options: ['props'] },
  ],
  PROP_MISSING: [
    'warning',
    'A model that the room names was not found, or does not load. Its node is empty.',
    'Put it into the folder Props beside the room.',
  ],
});
