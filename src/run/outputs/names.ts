// The names of a run's outputs. All here is pure: what is on the disk comes in as data.
//
// 1. Inputs are never replaced, and the files in a ledger are never inputs.
// 2. Our own unedited outputs are updated: they are not among the files that a name can collide with.
// 3. An identical image is reused.
// 4. Any other collision gets a hash suffix; or a subfolder, where a texture file must keep its name.

import { groupBy } from '../../core/collections.js';
import { folderOf, foldPath, joinPath } from '../../core/files/paths.js';
import { UniqueNames } from '../../core/text/names.js';
import { withoutExtensions } from '../../pipeline/detect.js';
import type { PlannedFile } from './plan.js';

export interface ModelToName {
  /** The path that it would have among the outputs, if it kept its extension. */
  place: string;
  variant?: string;
}

/** Gives each model the new extension. If two would then share a name, both keep their old one too: "a.x.glb". */
export function nameModels(models: ModelToName[], extension: string): string[] {
  const stemOf = ({ place }: ModelToName): string => foldPath(withoutExtensions(place));
  const plain = models.filter(({ variant }) => !variant);
  const byStem = groupBy(plain, stemOf);
  const wishOf = (model: ModelToName): string => {
    const { variant, place } = model;
    if (variant) return joinPath(folderOf(place), variant);
    const collides = byStem.get(stemOf(model))?.some((other) => foldPath(other.place) !== foldPath(place));
    return collides ? place : withoutExtensions(place);
  };
  const names = new UniqueNames();
  const inTurn = [...plain, ...models.filter(({ variant }) => variant)];
  const outputs = new Map(inTurn.map((model) => [model, names.take(wishOf(model), extension)]));
  return models.map((model) => outputs.get(model) as string);
}

/** A path that a texture could have, with the images that share its stem. */
export interface Candidate {
  path: string;
  /** The file that the name leads to, if that shows the texture already. */
  identical?: PlannedFile;
  /** The different images. */
  others: PlannedFile[];
  /** The texture is an edit of those, and so may take their place. */
  isEdit?: boolean;
  /** No image is known to have the name, and yet a model shows another under it. */
  isTaken?: boolean;
  /** How the model is to refer to it, if not by the name of its file. */
  name?: string;
}

export interface TextureToName {
  /** The best first. */
  candidates: Candidate[];
  /** It was a file of its own, and another model of the run has taken that file's name. */
  prefersSubfolder: boolean;
}

export interface AssignedNames {
  /** For each texture; undefined for one that can have none of its names. */
  textures: (Candidate | undefined)[];
  /** Whether the model is better written into a folder of its own, if it may be. */
  wantsSubfolder: boolean;
}

export const isUsable = ({ identical, others, isTaken }: Candidate): boolean =>
  identical !== undefined || (others.length === 0 && !isTaken);

/** `collides` says that the model, or one of its companions, has the path of another model's file. */
export function assignNames(wishes: TextureToName[], collides: boolean): AssignedNames {
  const textures = wishes.map(
    ({ candidates }) =>
      candidates.find(({ identical }) => identical) ??
      candidates.find(({ isEdit }) => isEdit) ??
      candidates.find(isUsable),
  );
  const wantsSubfolder = collides || textures.includes(undefined) || wishes.some((wish) => wish.prefersSubfolder);
  return { textures, wantsSubfolder };
}
