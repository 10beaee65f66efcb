import { defineCodes } from '../core/diagnostics.js';

export const OUTPUT = defineCodes('OUTPUT', {
  EXISTS: [
    'error',
    'A file that would change is there already. Nothing was written.',
    'Give --force to replace it, or another output.',
  ],
  IS_INPUT: ['error', 'The output would overwrite an input. Nothing was written.', 'Give another output with -o.'],
  FAILED: [
    'error',
    'The system refused to write a file. No partial file is left.',
    'Check the permissions and the free space.',
  ],
});

export const WORKER = defineCodes('WORKER', {
  CRASHED: [
    'error',
    'A worker thread ended while it converted a file, most likely for lack of memory.',
    'Try again with --jobs 1.',
  ],
});

export const SERVER = defineCodes('SERVER', {
  PORT_UNAVAILABLE: [
    'error',
    'The viewer cannot listen on the port that was asked for.',
    'Give another with --port, or leave it out to get a free one.',
  ],
});
