import { CORE } from '../../../core/codes.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import type { ExtractedFolder, Job, WrittenFiles } from '../../format.js';
import { openGameFolder } from './game-folder.js';
import { packImage } from './image.js';
import { packPatch } from './patch.js';

/** `job.options.to` is the id of the format to write. */
export async function packDisc(extracted: ExtractedFolder, job: Job): Promise<WrittenFiles> {
  const { to } = job.options;
  if (job.wrapperExtension || (to !== 'iso' && to !== 'riivolution')) {
    const advice = 'Pack an .iso, and compress that with Convert File in Dolphin.';
    throw new RelicmeshError(
      { ...CORE.NOT_POSSIBLE, advice },
      'A disc is written only as a plain image, or as a patch.',
    );
  }
  const folder = await openGameFolder(extracted, job);
  return to === 'iso' ? [await packImage(folder, job)] : packPatch(folder, job);
}
