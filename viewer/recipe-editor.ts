// What the user does to the open model: changing its options, and giving it files.

import { allMaterials } from 'relicmesh/scene';
import { fileNameOf, isImage, plural } from 'relicmesh/toolkit';
import {
  type Library,
  type PickedFiles,
  placeBeside,
  shownPath,
  withFilesBeside,
  withImageFile,
} from './library/library.js';
import { withImage } from './library/material-images.js';
import { pickFiles } from './library/picking.js';
import type { Changes, RecipeDraft } from './library/recipe-draft.js';
import { button } from './ui/dom.js';
import { download } from './ui/download.js';
import { pickImage } from './ui/image-picker.js';
import { namesText } from './ui/text.js';
import type { Workspace } from './workspace.js';

interface MendingEvents {
  /** The same models have more files around them. */
  onLibrary(library: Library): void;
  /** The open model's options have changed. */
  onRecipe(): void;
}

export class RecipeEditor {
  /** Whether there are changes that no download has. */
  isUnsaved = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly events: MendingEvents,
  ) {}

  get #draft(): RecipeDraft {
    return this.workspace.draft;
  }

  change(changes: Changes): void {
    const { model } = this.workspace;
    if (!model) return;
    this.#draft.change(model.target, changes);
    // A second change may come before the model has been read again, and builds on this one.
    for (const [name, value] of Object.entries(changes)) Object.assign(model.options, { [name]: value ?? undefined });
    this.#showChange();
  }

  undoChanges(): void {
    if (this.workspace.model) this.#draft.reset(this.workspace.model.target);
    this.#showChange();
  }

  /** For the material of that number, or for all. */
  async chooseImage(material?: number): Promise<void> {
    const { model, worker } = this.workspace;
    if (!model) return;
    const name = material === undefined ? 'every material' : allMaterials(model.scene)[material].name || `#${material}`;
    const show = (path: string): string => shownPath(this.#draft.library, path);
    const chosen = await pickImage(`An image for ${name}`, await worker.call('images'), show, worker);
    if (chosen === 'disk') await this.useImageAmong(await pickFiles('files'), material);
    else if (chosen) this.#useImage(chosen.path, material);
  }

  async useImageAmong(files: PickedFiles, material?: number): Promise<void> {
    const image = [...files.values()].find(({ name }) => isImage(name));
    if (!image) {
      if (files.size > 0) this.workspace.outcome.tell('That is no image.', namesText([...files.keys()]));
      return;
    }
    const { library, path } = await withImageFile(this.#draft.library, this.#draft.folder, image);
    if (library !== this.#draft.library) this.events.onLibrary(library);
    this.#useImage(path, material);
  }

  /** Puts textures and companions beside the model, and tells if it has no use for them. */
  async addFiles(accessories: PickedFiles, given: PickedFiles): Promise<void> {
    const { entry, outcome } = this.workspace;
    if (!entry) return;
    if (accessories.size === 0) {
      return outcome.tell(
        'Nothing was added.',
        `There is no texture or companion file in ${namesText([...given.keys()])}.`,
      );
    }
    this.events.onLibrary(withFilesBeside(this.#draft.library, entry.ref, accessories));
    const model = await this.workspace.open(entry);
    const paths = [...accessories.keys()].map((path) => placeBeside(entry.ref, path));
    if (!model || paths.some((path) => model.pathsRead.has(path))) return;
    const [only] = paths.length === 1 ? paths : [];
    const use = only && isImage(only) && button('Use it anyway', () => this.#useImage(only), { kind: 'outlined' });
    outcome.tell(
      'Nothing fits.',
      `The model does not ask for ${only ? fileNameOf(only) : `any of the ${paths.length} files`}.`,
      use,
    );
  }

  async downloadRecipe(): Promise<void> {
    const { recipe, attachments, library } = this.#draft;
    const file = await this.workspace.worker.call('recipeFile', recipe.rules, attachments);
    download(file);
    this.isUnsaved = false;
    const folder = fileNameOf(recipe.folder)
      ? `the folder ${fileNameOf(recipe.folder)}`
      : `the folder of ${library.name.toLowerCase()}`;
    const text = file.name.endsWith('.zip')
      ? `Unpack it in ${folder}. It has ${plural(attachments.size, 'file')} that you added.`
      : `Keep it in ${folder}, where its paths start.`;
    this.workspace.outcome.tell(`Saved ${file.name}.`, text, undefined, 'save');
  }

  #useImage(path: string, material?: number): void {
    const { model } = this.workspace;
    if (model) this.change({ texture: withImage(model.options.texture, model.scene, path, material) });
  }

  #showChange(): void {
    this.isUnsaved = this.#draft.changedModels > 0;
    this.events.onRecipe();
  }
}
