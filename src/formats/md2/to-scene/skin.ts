import { listSome, quote, Reporter } from '../../../core/diagnostics.js';
import { foldName } from '../../../core/files/file-source.js';
import { stemOf } from '../../../core/files/paths.js';
import { isMissing } from '../../../scene/materials/images.js';
import type { SceneImage } from '../../../scene/types.js';
import { findTexture } from '../../../textures/finder.js';
import { imagesBeside } from '../../../textures/neighbours.js';
import type { Job } from '../../format.js';
import { MD2 } from '../codes.js';

const MOST_OFFERED = 8;
// Quake II's own limit.
const MOST_SKINS = 32;

/** The first of the named skins that is there; else the image beside the model that has its name. */
export async function findSkin(names: string[], job: Job): Promise<SceneImage | undefined> {
  const { report } = job;
  const absent: { image: SceneImage; search: Reporter }[] = [];
  for (const name of names.slice(0, MOST_SKINS)) {
    const search = new Reporter();
    const image = await findTexture({ ...job, report: search, namesSkins: true }, name);
    if (isMissing(image)) absent.push({ image, search });
    else {
      report.addAll(search.diagnostics);
      return image;
    }
  }
  // Whoever gives a texture needs no guess and no offer.
  const beside = job.options.texture || job.options.surfaces ? [] : await imagesBeside(job);
  const stem = foldName(stemOf(job.path));
  // Quake II calls every model "tris", and its image "skin".
  const namesake = beside.find((name) => foldName(stemOf(name)) === (stem === 'tris' ? 'skin' : stem));
  if (namesake) {
    report.add(MD2.SKIN_GUESSED, `${quote(namesake)} is taken to be the skin.`);
    return findTexture(job, namesake);
  }
  report.addAll(absent[0]?.search.diagnostics ?? []);
  if (beside.length > 0) {
    const message = `The model has no skin. Beside it: ${listSome(beside.map(quote), MOST_OFFERED)}.`;
    report.add(MD2.NO_SKIN, message, { subjects: beside });
  }
  return absent[0]?.image;
}
