import { groupBy } from '../../core/collections.js';
import { folderOf, foldPath, joinPath, withoutExtension } from '../../core/files/paths.js';
import { UniqueNames } from '../../core/text/names.js';
import { isSenior } from '../../formats/seniority.js';
import { splitWrapper } from '../../pipeline/detect.js';
import type { Model } from '../assets.js';

/** A model with the path that it would have among the outputs, if it kept its extension. */
export type PlacedModel = Pick<Model, 'input' | 'entry' | 'format' | 'archiveFormat' | 'as'> & { place: string };

export const stemOfPlace = (place: string): string => withoutExtension(splitWrapper(place).inner);

/** Who chooses a name first. */
function rankOf({ as, format, archiveFormat }: PlacedModel): number {
  return as ? 4 : !isSenior(format) ? 3 : !isSenior(archiveFormat) ? 2 : archiveFormat ? 1 : 0;
}

/**
 * Gives each model the new extension. Those that would then meet keep their old one too: "a.x.glb", "a.mpk.glb". A senior
 * format does not give way to a later one: "a.glb" of "a.x", and "a.b3d.glb".
 */
export function nameOutputs(models: PlacedModel[], extension: string): string[] {
  const byStem = groupBy(
    models.filter(({ as }) => !as),
    ({ place }) => foldPath(stemOfPlace(place)),
  );
  const givesWay = (model: PlacedModel, other: PlacedModel): boolean => {
    const isFromOneSource = (model.entry && model.input) === (other.entry && other.input);
    const isEqual = isSenior(other.format) && isFromOneSource;
    return foldPath(other.place) !== foldPath(model.place) && (isEqual || !isSenior(model.format));
  };
  const wishOf = (model: PlacedModel): string => {
    const { as, place } = model;
    if (as) return joinPath(folderOf(place), as);
    return byStem.get(foldPath(stemOfPlace(place)))?.some((other) => givesWay(model, other))
      ? place
      : stemOfPlace(place);
  };
  const names = new UniqueNames();
  const inTurn = models.toSorted((a, b) => rankOf(a) - rankOf(b));
  const outputs = new Map(inTurn.map((model) => [model, names.take(wishOf(model), extension)]));
  return models.map((model) => outputs.get(model) as string);
}
