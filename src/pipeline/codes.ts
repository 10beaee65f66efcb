import { defineCodes } from '../core/diagnostics.js';

export const PIPELINE = defineCodes('', {
  FORMAT_UNKNOWN: [
    'error',
    'A file is of no format that relicmesh knows.',
    'relicmesh convert --help lists the formats.',
  ],
  NOT_POSSIBLE: ['error', 'A format cannot do what was asked of it.', 'relicmesh convert --help lists the formats.'],
  NO_MODEL: ['error', 'A file holds no model.', 'Convert the model that it belongs to, or use relicmesh extract.'],
});
