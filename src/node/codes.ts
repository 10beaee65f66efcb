import { defineCodes } from '../core/diagnostics.js';

export const WORKER = defineCodes('WORKER', {
  CRASHED: [
    'error',
    'A worker thread ended while it converted a file, most likely for lack of memory.',
    'Try again with --jobs 1.',
    { options: ['jobs'] },
  ],
});

export const SERVER = defineCodes('SERVER', {
  PORT_UNAVAILABLE: [
    'error',
    'The viewer cannot listen on the port that was asked for.',
    'Give another with --port, or leave it out to get a free one.',
    { options: ['port'] },
  ],
});
