// What becomes of files that arrive with no model among them: they join the open model, or are a recipe, or are explained.

import { fileNameOf, folderOf, isImage, joinPath, relativePath, stemOf } from 'relicmesh/toolkit';
import { bytesOf, copyOf, type Library, type PickedFiles, pathOfTwin, withFiles } from './library/library.js';
import { openRecipe } from './library/opened-recipe.js';
import { placeForModel } from './library/placing.js';
import type { RecipeDraft, Subject } from './library/recipe-draft.js';
import { button } from './ui/dom.js';
import { faultText } from './ui/fault-text.js';
import { namesText } from './ui/text.js';
import type { Additions } from './worker/additions.js';
import type { Workspace } from './workspace.js';

const stemKeyOf = (path: string): string => stemOf(path).toLowerCase();

/** Other models may want the images that this one does not. One that could take the place of a game's own is left out. */
function worthKeeping(files: PickedFiles, read: Set<string>, library: Library): PickedFiles {
  const stems = new Set([...library.files.keys()].filter(isImage).map(stemKeyOf));
  const isSpare = (path: string): boolean => (isImage(path) ? !stems.has(stemKeyOf(path)) : !library.files.has(path));
  return new Map([...files].filter(([path]) => read.has(path) || isSpare(path)));
}

interface AdderEvents {
  /** The draft has more files. It resolves when the open model shows them. */
  onFiles(): Promise<void>;
  onRecipe(): Promise<void>;
  useImageAmong(files: PickedFiles): void;
}

export class FileAdder {
  constructor(
    private readonly workspace: Workspace,
    private readonly events: AdderEvents,
  ) {}

  /** What is of no use leaves everything as it was. `given` are the files as they were picked. */
  async add({ files, recipe, refusal }: Additions, given: PickedFiles): Promise<void> {
    const { subject, outcome } = this.workspace;
    if (recipe !== undefined) return this.#openRecipe(recipe, files);
    if (subject && files.size > 0 && (await this.#addToModel(subject, files))) return;
    if (refusal) return outcome.tell(`${refusal.name} cannot be opened.`, faultText(refusal.diagnostic));
    if (!subject || files.size === 0) {
      const sought = subject ? 'texture or companion file' : 'model';
      return outcome.tell('Nothing was added.', `There is no ${sought} in ${namesText([...given.keys()])}.`);
    }
    const [only] = files.size === 1 ? files.keys() : [];
    const canUse = only && isImage(only) && this.workspace.model;
    outcome.tell(
      'Nothing fits.',
      `The model does not ask for ${only ? fileNameOf(only) : `any of the ${files.size} files`}.`,
      canUse && button('Use it anyway', () => this.events.useImageAmong(files), { kind: 'outlined' }),
    );
  }

  /** The model is read with the files on trial first. False if it reads none of them. */
  async #addToModel(subject: Subject, given: PickedFiles): Promise<boolean> {
    const { draft, worker, wanted, model, outcome } = this.workspace;
    const { files, texturePaths } = placeForModel(given, subject.ref.path, wanted, draft.folder);
    const searchFirst = (target: RecipeDraft): void => {
      if (!model || texturePaths.length === 0) return;
      const paths = new Set([...texturePaths, ...(model.options.texturePaths ?? [])]);
      // The folders are for all the models of its file.
      const ref = subject.archive ? subject.ref : { path: subject.ref.path };
      target.change({ ...subject, ref, as: undefined, choice: undefined }, { texturePaths: [...paths] }, true);
    };
    const trial = draft.on(draft.base);
    searchFirst(trial);
    const read = await worker.call('pathsReadWith', withFiles(draft.library, files), subject.ref, trial.recipe);
    const used = [...files].filter(([path]) => read.has(path));
    if (used.length === 0) return false;
    const damaged: [name: string, text: string][] = [];
    for (const [path, file] of used) {
      const fault = isImage(path) && (await worker.call('faultOfImage', file));
      if (fault) damaged.push([file.name, faultText(fault)]);
      if (fault) files.delete(path);
      else files.set(path, await copyOf(file));
    }
    if (damaged.length < used.length && draft === this.workspace.draft) {
      draft.addFiles(worthKeeping(files, read, draft.library));
      if (used.some(([path]) => isImage(path) && files.has(path))) searchFirst(draft);
      draft.noteUse(read);
      await this.events.onFiles();
    }
    if (damaged.length > 0) outcome.tell(`${namesText(damaged.map(([name]) => name))} cannot be used.`, damaged[0][1]);
    return true;
  }

  /** The files that come with it keep their places beside it. */
  async #openRecipe(path: string, files: PickedFiles): Promise<void> {
    const { draft, outcome } = this.workspace;
    const file = files.get(path) as File;
    const place = (await pathOfTwin(draft.library, file)) ?? joinPath(draft.folder, file.name);
    const recipe = openRecipe(place, await bytesOf(file));
    if (recipe.fault) return outcome.tell(`${file.name} cannot be opened as a recipe.`, faultText(recipe.fault));
    const others = [...files].flatMap(([other, content]): [string, File][] => {
      const placed = joinPath(folderOf(place), relativePath(folderOf(path), other) ?? other);
      return other === path || draft.base.files.has(placed) ? [] : [[placed, content]];
    });
    draft.useRecipe(recipe);
    draft.addFiles(new Map(others));
    await this.events.onRecipe();
    const folder = fileNameOf(draft.folder) || draft.library.name.toLowerCase();
    outcome.tell(`${file.name} is in force.`, `Its paths start at ${folder}.`, undefined, 'file');
  }
}
