// Several GMAs may take their textures from one TPL, as car.gma and car_02.gma do from car.tpl.

import { foldName, listFolder } from '../../../core/files/file-source.js';
import { extensionOf, folderOf, joinPath, stemOf } from '../../../core/files/paths.js';
import { isCommon } from '../document/layout.js';
import type { GmaJob } from '../options.js';
import { withoutLzExtension } from '../rules/lz.js';
import { readReplaced } from '../rules/replaced.js';
import { stemsOf, tplStemsFor } from '../rules/tpl-search.js';

/**
 * The slots of the output's TPL that other GMAs show. With colour variants there are none to keep: every variant must
 * have the same slots, so an edit cannot move to a new one.
 */
export async function slotsOfOtherFiles(job: GmaJob): Promise<Set<number>> {
  const folder = folderOf(job.path);
  const own = stemsOf(job.path).map(foldName);
  const names = await listFolder(job.files, folder, ['.gma', '.tpl']);
  const withExtension = (extension: string): string[] =>
    names.filter((name) => extensionOf(withoutLzExtension(name)) === extension);
  const stemOfFile = (name: string): string => foldName(stemOf(withoutLzExtension(name)));
  const tpls = new Set(withExtension('.tpl').map(stemOfFile));
  const tplOf = (path: string): string | undefined =>
    stemsOf(path)
      .map(foldName)
      .find((stem) => tpls.has(stem));
  const shared = tplOf(job.path);
  const slots = new Set<number>();
  if (shared === undefined) return slots;
  for await (const stem of tplStemsFor(job)) if (!own.includes(foldName(stem))) return slots;
  for (const name of withExtension('.gma')) {
    const plain = withoutLzExtension(name);
    if (stemOfFile(name) === own[0] || tplOf(plain) !== shared) continue;
    const other = { ...job, path: joinPath(folder, plain), wrapperExtension: name.slice(plain.length) };
    const layers = (await readReplaced(other, false))?.entries.flatMap(({ model }) => model?.layers ?? []);
    for (const layer of layers ?? []) if (!isCommon(layer)) slots.add(layer.texture);
  }
  return slots;
}
