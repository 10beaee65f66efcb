import type { OptionSpecs } from '../../core/options.js';
import { anyText, filePath, oneOf, oneOrMore, toggle } from '../../core/options.js';
import type { Job } from '../format.js';

export const GMA_OPTIONS = {
  /** GMA: the TPL to read; when writing, the one to merge with. */
  tpl: { type: filePath, on: 'both', argument: 'file', help: 'the texture file' },
  /** GMA: assemble the monkey whose parts the file holds, and give it its motions as clips. */
  character: { type: toggle, on: 'load', needsScene: true, help: 'assemble a monkey, with its motions' },
  /** GMA: as `character`, with only the motions of these names. `*` stands for any text. */
  motions: {
    type: oneOrMore(anyText),
    on: 'load',
    flag: 'motion',
    argument: 'name',
    needsScene: true,
    help: 'a motion of the monkey; * is any text',
  },
  /** GMA: keep the models of the file that is being replaced, but for those that the scene has too. */
  merge: { type: toggle, on: 'save', needsScene: true, help: 'add or replace models in the existing output' },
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
