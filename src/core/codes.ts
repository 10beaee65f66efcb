import { defineCodes } from './diagnostics.js';

export const CORE = defineCodes('', {
  FILE_CUT_SHORT: ['error', 'The data ends in the middle of a structure.', 'Get a whole copy of the file.'],
  COUNT_TOO_LARGE: ['error', 'A count needs more bytes than remain.', 'The file may be cut short or damaged.'],
  OFFSET_OUT_OF_RANGE: ['error', 'An offset points outside the file.', 'The file may be cut short or damaged.'],
  BAD_COMPRESSED_DATA: ['error', 'A compressed stream is damaged.', 'Get a sound copy of the file.'],
  LIMIT_EXCEEDED: [
    'error',
    'The input passes a limit on size, nesting or image size.',
    'If the file is sound, raise the limit with --max-bytes, --max-depth or --max-image-size.',
    { options: ['limits'] },
  ],
  BAD_OPTION: [
    'error',
    'An option has a value that cannot be used.',
    'See relicmesh <command> --help.',
    { command: 'help' },
  ],
  NOT_POSSIBLE: [
    'error',
    'A format cannot do what was asked of it.',
    'relicmesh convert --help lists the formats.',
    { command: 'convert' },
  ],
  FILE_NOT_FOUND: ['error', 'A file that is needed does not exist.', 'Check the path.'],
  FILE_UNREADABLE: ['error', 'The system refused to read a file.', 'Check its permissions.'],
  BAD_JSON: ['error', 'A JSON file does not parse, or has the wrong shape.', 'Mend it in a text editor.'],
  EXTRAS_IGNORED: [
    'warning',
    'A value in extras.relicmesh is of the wrong kind, so its default is used.',
    'Mend the "relicmesh" custom property, or remove the value.',
  ],
  OUTPUT_WOULD_LOSE: [
    'error',
    'The file that would be replaced has models or other content that the scene did not come from. Nothing was written.',
    'Give another output, --merge to keep that content where the format takes it, or --force to lose it.',
    { options: ['merge', 'force'] },
  ],
  UNSAFE_PATH: ['error', 'A name in a file would lead outside the output folder.', 'Do not trust this file.'],
  TEXT_ENCODING_GUESSED: [
    'warning',
    'A file has text that is not UTF-8, and does not say its code page. One was guessed.',
    'If names look garbled, name the code page with --text-encoding. Naming the guessed one ends this warning.',
    { options: ['textEncoding'] },
  ],
  TEXT_NOT_ENCODABLE: [
    'warning',
    'A name has characters that the output encoding lacks; each became "_".',
    'Rename it, or choose another --text-encoding where the format has one.',
    { options: ['textEncoding'] },
  ],
});
