import { defineCodes } from '../core/diagnostics.js';

export const OUTPUT = defineCodes('OUTPUT', {
  EXISTS: [
    'error',
    'A file that would change is there already. Nothing was written.',
    'Give --force to replace it, or another output.',
    { options: ['force'] },
  ],
  IS_INPUT: ['error', 'The output would overwrite an input. Nothing was written.', 'Give another output with -o.'],
  FAILED: [
    'error',
    'The system refused to write a file. No partial file is left.',
    'Check the permissions and the free space.',
  ],
  CLASH: [
    'error',
    'Two models of one run need different files of one name. The later one was not written.',
    'Give it another output.',
  ],
  TEXTURE_NOT_COPIED: [
    'warning',
    'A model that keeps its format keeps the names of its textures, and a different image has such a name there.',
    'Write the model into another folder.',
  ],
  RENAMED: [
    'info',
    'An entry of an archive has a name that Windows does not allow, and was extracted under another.',
    'Keep the manifest, and pack gives it its name back.',
  ],
  NOT_PACKED: [
    'info',
    "The files of version control, such as .git, and editors' backups were left out of an archive.",
    'To pack such a file, list its path under "keep" in the relicmesh.json of the folder.',
    { isImportant: true },
  ],
  LEDGER_UNSAVED: [
    'warning',
    'The ledger could not be written, so the next run will convert everything again.',
    'Check the permissions of the .relicmesh folder, or delete it.',
  ],
  LINK_LOOP: ['warning', 'A link to a folder forms a loop, and was not followed.', 'Remove the link.'],
  NOTHING: [
    'warning',
    'None of the files is one that the command takes.',
    'relicmesh convert --help lists the formats.',
    { command: 'convert' },
  ],
});
