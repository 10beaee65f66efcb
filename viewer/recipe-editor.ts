// What the user does in the Recipe tab: changing the open model's options, and downloading the recipe.

import { allMaterials } from 'relicmesh/scene';
import { fileNameOf, isImage, plural } from 'relicmesh/toolkit';
import { copyOf, type PickedFiles, pathOfTwin, shownPath } from './library/library.js';
import { type ImageUse, withImage } from './library/material-images.js';
import { pickFiles } from './library/picking.js';
import { placeForChoice } from './library/placing.js';
import { recipeDownload } from './library/recipe-download.js';
import type { Changes, Edit, RecipeDraft } from './library/recipe-draft.js';
import { download } from './ui/download.js';
import { faultText } from './ui/fault-text.js';
import { pickImage } from './ui/image-picker.js';
import { labelOf, namesText } from './ui/text.js';
import type { Workspace } from './workspace.js';

interface EditorEvents {
  /** The draft has changed. It resolves when the open model shows that. */
  onChange(): Promise<void>;
  /** Takes up what has changed on the disk. */
  refresh(): Promise<void>;
  onDownload(): void;
  /** Tells the user if the work fails. */
  attempt(work: Promise<unknown>): void;
}

export class RecipeEditor {
  constructor(
    private readonly workspace: Workspace,
    private readonly events: EditorEvents,
  ) {}

  change(changes: Changes): void {
    const { subject, model } = this.workspace;
    // Which model of a file it is, a rule can say only once the file has been read.
    if (!subject || (!model && subject.ref.select !== undefined)) return;
    // A second change may come before the model has been read again, and builds on this one.
    for (const [name, value] of Object.entries(changes))
      if (model) Reflect.set(model.options, name, value ?? undefined);
    this.#edit((draft) => draft.change(subject, changes));
  }

  restoreLearnt(name: string): void {
    const { subject, draft } = this.workspace;
    if (subject && name in draft.changesOf(subject)) this.#edit(() => draft.revert(subject, [name]));
    else this.change({ [name]: subject?.learnt.find((option) => option.name === name)?.value });
  }

  undoChanges(): void {
    const { subject } = this.workspace;
    if (subject) this.#edit((draft) => draft.revert(subject));
  }

  removeEdit(edit: Edit): void {
    this.#edit((draft) => draft.removeEdit(edit));
  }

  removeFile(path: string): void {
    this.#edit((draft) => draft.removeFile(path));
  }

  chooseImage(use: ImageUse): void {
    this.events.attempt(this.#chooseImage(use));
  }

  useImageAmong(files: PickedFiles, use: ImageUse = {}): void {
    this.events.attempt(this.#useImageAmong(files, use));
  }

  downloadRecipe(): void {
    this.events.attempt(this.#download());
  }

  #edit(work: (draft: RecipeDraft) => void): void {
    work(this.workspace.draft);
    this.events.attempt(this.events.onChange());
  }

  async #chooseImage(use: ImageUse): Promise<void> {
    const { model, worker, draft } = this.workspace;
    if (!model) return;
    const { material, option } = use;
    const name = material === undefined ? 'every material' : allMaterials(model.scene)[material].name || `#${material}`;
    const title = `${option ? labelOf(option) : 'An image'} for ${name}`;
    const chosen = await pickImage(
      title,
      await worker.call('images'),
      (path) => shownPath(draft.library, path),
      worker,
    );
    if (chosen === 'disk') await this.#useImageAmong(await pickFiles('files'), use);
    else if (chosen && (await this.#isSound(chosen.path))) this.#useImage(chosen.path, use);
  }

  async #useImageAmong(files: PickedFiles, use: ImageUse): Promise<void> {
    const { draft, outcome } = this.workspace;
    const image = [...files.values()].find(({ name }) => isImage(name));
    if (!image) return void (files.size > 0 && outcome.tell('That is no image.', namesText([...files.keys()])));
    if (!(await this.#isSound(image))) return;
    const twin = await pathOfTwin(draft.library, image);
    const path = twin ?? placeForChoice(draft.library, draft.folder, image.name);
    if (!twin) draft.addFiles(new Map([[path, await copyOf(image)]]));
    this.#useImage(path, use);
  }

  /** Tells what is wrong with an image that is not. */
  async #isSound(image: string | File): Promise<boolean> {
    const fault = await this.workspace.worker.call('faultOfImage', image);
    const name = typeof image === 'string' ? fileNameOf(image) : image.name;
    if (fault) this.workspace.outcome.tell(`${name} cannot be used.`, faultText(fault));
    return !fault;
  }

  #useImage(path: string, use: ImageUse): void {
    const { model } = this.workspace;
    if (model) this.change(withImage(model.options, model.scene, path, use));
  }

  async #download(): Promise<void> {
    // The download is saved over the recipe, which may have been edited since the page read it.
    await this.events.refresh();
    const { draft, outcome } = this.workspace;
    const file = await recipeDownload(draft);
    download(file);
    draft.noteDownload();
    this.events.onDownload();
    const name = fileNameOf(file.folder);
    const folder = name ? `the folder ${name}` : file.folder || `the folder of ${draft.library.name.toLowerCase()}`;
    const text = file.name.endsWith('.zip')
      ? `Unpack it in ${folder}. It has ${plural(draft.attachments.size, 'file')} that you added.`
      : `Keep it in ${folder}, where its paths start.`;
    outcome.tell(`Saved ${file.name}.`, text, undefined, 'save');
  }
}
