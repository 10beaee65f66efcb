// Where the games keep the files of a stage or a course.

import { type FoundFile, findFile } from '../../../../core/files/file-source.js';
import { folderOf, stemOf } from '../../../../core/files/paths.js';
import { recover } from '../../../../core/recover.js';
import type { GmaJob } from '../../../../formats/gma/options.js';
import { LZ_EXTENSION, withoutLz, withoutLzExtension } from '../../../../formats/gma/rules/lz.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { readStage } from '../../../../formats/gma/stage/document/read.js';
import type { StageDocument } from '../../../../formats/gma/stage/document/types.js';

/** "013" for "STAGE013", and "24" for "COLI_COURSE24". */
export function digitsOf(path: string): string | undefined {
  return /^(?:stage|coli_course)(\d+)/i.exec(stemOf(path))?.[1];
}

/** Makers call an unpacked definition "NAME.lz.raw". */
export const definitionStemOf = (path: string): string => withoutLzExtension(stemOf(path));

/** The stem of the models that go with a definition: "st013" for "STAGE013", and otherwise its own. */
export function modelStemOf(path: string): string {
  const digits = digitsOf(path);
  return digits ? `st${digits}` : definitionStemOf(path);
}

export const gmaNames = (stem: string): string[] => [`${stem}.gma`, `${stem}.gma${LZ_EXTENSION}`];
export const naomiName = (stem: string): string => `${stem}_p${LZ_EXTENSION}`;

/** The game turns to a stage's NaomiLib models only where it has no GMA. */
export const modelNames = (stem: string): string[] => [...gmaNames(stem), naomiName(stem)];

/** The definition that a file holds. A damaged one counts as none, but one of Super Monkey Ball Deluxe is an error. */
export function definitionIn(bytes: Uint8Array | undefined, job: GmaJob): StageDocument | undefined {
  return recover(
    () => bytes && readStage(withoutLz(bytes, job), { limits: job.limits }),
    (error) => {
      if (error.code === STAGE.MONKEY_BALL_2.code) throw error;
      return undefined;
    },
  );
}

/** The definition that goes with the models at `path`, which are "stNNN". */
export async function findDefinition(path: string, job: GmaJob): Promise<FoundFile | undefined> {
  const digits = /^st(\d{3})(?:[._]|$)/i.exec(stemOf(path))?.[1];
  return digits === undefined ? undefined : findFile(job.files, folderOf(path), `STAGE${digits}${LZ_EXTENSION}`);
}
