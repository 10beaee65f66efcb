import { defineCodes } from '../../core/diagnostics.js';

export const ZIP = defineCodes('ZIP', {
  DAMAGED: ['error', 'A ZIP or one of its entries is damaged or cut short.', 'Download it again.'],
  ENCRYPTED: [
    'error',
    'An entry of a ZIP is protected by a password.',
    'Unpack it with 7-Zip and the password, then convert the folder.',
  ],
  UNSUPPORTED: [
    'error',
    'A ZIP is split into parts, or an entry is packed by another method than Deflate.',
    'Unpack it with 7-Zip, then convert the folder.',
  ],
  ENTRY_SKIPPED: [
    'warning',
    'An entry of a ZIP is a link, or occurs twice, and was left out.',
    'Get it out with another tool, if it is needed.',
  ],
});
