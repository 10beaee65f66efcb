import type { Options } from '../formats/options.js';
import { toSourcePath } from '../node/disk.js';
import type { Flags } from './flags.js';
import { UsageError } from './status.js';

/** The library's options for these flags. */
export function optionsOf(flags: Flags): Options {
  const { output, force, strict, jobs, json, quiet, raw, ...forLibrary } = flags;
  const { texturePath, animation, maxBytes, maxDepth, maxImageSize, ...options } = forLibrary;
  const { loaderMatrix, entityFx, programFolder, strictCounts } = flags;
  if (!flags.blitz3d && [loaderMatrix, entityFx, programFolder, strictCounts].some((value) => value !== undefined)) {
    throw new UsageError('--loader-matrix, --entity-fx, --program-folder and --strict-counts need --blitz3d.');
  }
  return {
    ...options,
    limits: { maxBytes, maxDepth, maxImageSize },
    texturePaths: texturePath?.map(toSourcePath),
    animations: animation?.map(toSourcePath),
    with: flags.with?.map(toSourcePath),
    tpl: flags.tpl && toSourcePath(flags.tpl),
    programFolder: flags.blitz3d && toSourcePath(programFolder ?? '.'),
  };
}
