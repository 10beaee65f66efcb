import { quote } from '../../../../core/diagnostics.js';
import type { FoundFile } from '../../../../core/files/file-source.js';
import { fileNameOf } from '../../../../core/files/paths.js';
import { recover } from '../../../../core/recover.js';
import { readGma } from '../../../../formats/gma/document/read.js';
import type { GmaDocument, GmaModel } from '../../../../formats/gma/document/types.js';
import type { GmaJob } from '../../../../formats/gma/options.js';
import { textOfName } from '../../../../formats/gma/rules/names.js';
import { readReplaced } from '../../../../formats/gma/rules/replaced.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { namesIn } from '../../../../formats/gma/stage/document/write-shared.js';
import { definitionIn } from '../rules/files.js';
import { shapeChecksum } from '../rules/shapes.js';

import { primitivesOf } from './compare.js';

const modelsByName = ({ entries }: GmaDocument): Map<string, GmaModel> =>
  new Map(entries.flatMap(({ name, model }) => (model ? [[name, model]] : [])));

export async function reportOutOfStep(definition: FoundFile, written: Uint8Array, job: GmaJob): Promise<void> {
  const stage = recover(() => definitionIn(definition.bytes, job));
  if (!stage) return;
  const replaced = await readReplaced(job, false);
  const before = replaced && modelsByName(replaced);
  const after = modelsByName(readGma(written, { limits: job.limits }));
  const file = quote(fileNameOf(definition.path));
  const warn = (name: string, fault: string): void =>
    job.report.add(STAGE.OUT_OF_STEP, `${quote(textOfName(name, job))} ${fault}.`);
  const checksumOf = (model: GmaModel): number => shapeChecksum(primitivesOf(model, job));
  for (const name of new Set(stage.groups.flatMap(({ parts }) => parts.map((part) => part.name)))) {
    const old = before?.get(name);
    const model = after.get(name);
    if (old && !model) warn(name, `is gone, but ${file} still has its collision`);
    if (old && model && checksumOf(old) !== checksumOf(model))
      warn(name, `has a new shape or place, but ${file} has the old collision`);
  }
  const named = new Set(namesIn(stage));
  const isKnown = (name: string): boolean => named.has(name) || before?.has(name) === true;
  // With no GMA to compare, a few unnamed models are usual: the game finds goals and the like by itself.
  if (!before && [...after.keys()].some(isKnown)) return;
  for (const name of after.keys()) if (!isKnown(name)) warn(name, `will not be drawn, since ${file} does not name it`);
}
