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

export const UNDO = defineCodes('UNDO', {
  NOTHING: [
    'error',
    'No write to that place can be taken back. A run that replaces nothing, or only the glTF that -o names, is not recorded.',
    'Give the file or folder that the run had as its -o.',
  ],
  VERSION_NOT_KEPT: [
    'error',
    'Only the original and the last version of a file are kept. Nothing was changed.',
    'Give --all to restore the originals.',
    { options: ['all'] },
  ],
  JOURNAL_UNREADABLE: [
    'error',
    'The record of earlier writes is damaged, or is from a later release. Nothing was changed.',
    'Update relicmesh, or move that .relicmesh folder away. Its "kept" folder has the files that were replaced.',
  ],
  FILE_CHANGED: [
    'warning',
    'A file has changed since the write that is being taken back, and was left as it is.',
    'To take it back too, move the file away and undo again.',
  ],
});
