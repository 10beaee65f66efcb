import type { FoundFile } from '../../core/files/file-source.js';
import type { OptionSpecs } from '../../core/options.js';
import { filePath, oneOf } from '../../core/options.js';
import type { Job } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';
import type { LzDocument } from './document/lz.js';
import type { GmaLayer } from './document/types.js';

export const GMA_OPTIONS = {
  /** GMA: the TPL to read; when writing, the one to merge with. */
  tpl: { type: filePath, on: 'both', argument: 'file', mayBeWritten: true, help: 'the texture file' },
  /** GMA: keep the models of the file that is being replaced, but for those that the scene has too. */
  merge: SHARED_OPTIONS.merge,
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

/** A TPL file, with its bytes unpacked. */
export interface TplFile extends FoundFile {
  stem: string;
  /** Set when it was packed. */
  variant?: LzDocument['variant'];
}

/** What a game knows of TPLs that do not lie beside their models. */
export interface TplRules {
  findElsewhere(job: GmaJob): Promise<TplFile | undefined>;
  /** The TPL that all its models share. A layer that has no slot in it is drawn by the game as it runs. */
  common: {
    stem: string;
    slotOf(layer: GmaLayer): number | undefined;
    find(job: GmaJob): Promise<TplFile | undefined>;
  };
}

export type GmaJob = Job<typeof GMA_OPTIONS> & { tplRules?: TplRules };
