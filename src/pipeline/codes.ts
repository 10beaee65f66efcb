import { defineCodes } from '../core/diagnostics.js';

export const PIPELINE = defineCodes('', {
  FORMAT_UNKNOWN: [
    'error',
    'A file is of no format that relicmesh knows.',
    'relicmesh convert --help lists the formats.',
    { command: 'convert' },
  ],
  OPTION_UNUSED: [
    'info',
    'An option applies to none of the files.',
    'Leave it out, or check its spelling and the formats.',
    { isImportant: true },
  ],
  ENTRY_SKIPPED: ['warning', 'An entry of an archive was left out.', 'Get it out with another tool, if it is needed.'],
  NO_MODEL: [
    'error',
    'A file holds no model.',
    'Convert the model that it belongs to, or use relicmesh extract.',
    { command: 'extract' },
  ],
});
