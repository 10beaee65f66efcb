// F-Zero GX's machines take their digits, grilles and highlights from one TPL that they all share.
import { joinPath } from '../../core/files/paths.js';
import { LAYER_FLAG } from '../../formats/gma/document/layout.js';
import type { GmaLayer } from '../../formats/gma/document/types.js';
import type { GmaJob } from '../../formats/gma/options.js';
import { foldersAround, type TplFile, tplIn, tplInArchives } from '../../formats/gma/rules/tpl-search.js';

export const COMMON_STEM = 'carcmntex';

const LIGHT_DIGITS = [1, 3, 4, 6, 8, 9, 10, 11, 12, 13];
const DARK_DIGITS = [2, 47, 5, 7, 42, 43, 44, 45, 46, 14];
/** Runs of numbers, each with the slot of its first. */
const RUNS = [
  { first: 31, last: 42, slot: 30 },
  { first: 51, last: 51, slot: 0 },
  { first: 61, last: 75, slot: 15 },
  { first: 76, last: 80, slot: 52 },
  { first: 81, last: 84, slot: 48 },
];

/** Such a layer's number is no slot of the model's own TPL, even where that has one of the number. */
export function isCommon({ flags }: GmaLayer): boolean {
  return (flags & LAYER_FLAG.OPTIONAL) !== 0;
}

/** Undefined for a texture that the game draws as it runs. */
export function commonSlotOf({ texture }: GmaLayer): number | undefined {
  if (texture <= 2 * DARK_DIGITS.length) return (texture % 2 ? LIGHT_DIGITS : DARK_DIGITS)[(texture - 1) >> 1];
  const run = RUNS.find(({ first, last }) => texture >= first && texture <= last);
  return run && run.slot + texture - run.first;
}

/** It lies in the game's vehicle folder, loose and in the archive of the selection screen. */
export async function findCommonTpl(job: GmaJob): Promise<TplFile | undefined> {
  const folders = foldersAround(job).flatMap((folder) => [folder, joinPath(folder, 'vehicle')]);
  for (const folder of folders) {
    const file = await tplIn(job, folder, COMMON_STEM);
    if (file) return file;
  }
  return tplInArchives(job, folders, /^vehicle_sel\./i, [COMMON_STEM]);
}
