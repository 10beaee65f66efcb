import type { OptionSpecs } from '../../core/options.js';
import { filePath, oneOf } from '../../core/options.js';
import type { Job } from '../format.js';

export const GMA_OPTIONS = {
  /** GMA: the TPL to read; when writing, the one to merge with. */
  tpl: { type: filePath, on: 'both', argument: 'file', help: 'the texture file' },
  /** GMA: the kind of model to write. */
  gmaModel: {
    type: oneOf(['basic', 'stitching', 'skin', 'effective']),
    on: 'save',
    argument: 'kind',
    needsScene: true,
    help: 'the kind of model',
  },
  /** GMA and .lz: the game to write for. */
  game: {
    type: oneOf(['smb1', 'smb2', 'fzero']),
    on: 'save',
    argument: 'game',
    alsoIn: 'pack',
    help: 'the game to write for',
  },
} as const satisfies OptionSpecs;

export type GmaJob = Job<typeof GMA_OPTIONS>;
