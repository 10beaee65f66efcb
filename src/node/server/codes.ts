import { defineCodes } from '../../core/diagnostics.js';

export const SERVER = defineCodes('SERVER', {
  PORT_UNAVAILABLE: [
    'error',
    'The viewer cannot listen on the port that was asked for.',
    'Give another with --port, or leave it out to get a free one.',
  ],
});
