// The open model: the stage, its controls and the inspector.
import {
  assembledModels,
  CORE,
  FORMATS,
  type InnerModel,
  type ModelRef,
  plural,
  SELECT,
  splitWrapper,
  stemOf,
  switchOf,
} from 'relicmesh/toolkit';
import { type Entry, formatsOfName } from './library/entries.js';
import { pickedLibrary, shownPath } from './library/library.js';
import { RecipeDraft, type Subject } from './library/recipe-draft.js';
import { Inspector } from './panels/inspector.js';
import type { RecipeActions } from './panels/recipe-controls.js';
import { Stage } from './stage/stage.js';
import { Timeline } from './timeline/timeline.js';
import { tracksOf } from './timeline/tracks.js';
import { Banner } from './ui/banner.js';
import { button, h, note } from './ui/dom.js';
import { explain, Notice } from './ui/notice.js';
import { SaveDialog } from './ui/save-dialog.js';
import { namesText } from './ui/text.js';
import { Toolbar } from './ui/toolbar.js';
import { Cancelled, WorkerClient, WorkerError } from './worker/client.js';
import type { OpenedModel } from './worker/service.js';

interface WorkspaceEvents extends Omit<RecipeActions, 'playClip'> {
  /** The entry, or whether it is shown, has changed. */
  onChange(): void;
  /** A model has read a file that the user added. */
  onUse(): void;
  addFiles(): void;
  openModel(ref: ModelRef): void;
  isServerLost(): Promise<boolean>;
}

/** What its game makes of a file that is shown whole, and so in parts. */
function assembledFrom({ format, target, options }: OpenedModel): InnerModel | undefined {
  const row = FORMATS.find(({ id }) => id === format.id);
  const models = row && target.select === undefined ? assembledModels(row, target.path) : [];
  return models.find(({ select }) => !Reflect.get(options, switchOf(select) ?? ''));
}

export class Workspace {
  readonly notice = new Notice();
  /** What came of the user's last step. */
  readonly outcome = new Banner();
  readonly timeline = new Timeline((name, range) =>
    this.events.change({ clips: { ...this.model?.options.clips, [name]: range } }),
  );
  readonly stage = new Stage({
    onPick: (picked) => this.inspector.select(picked),
    onFlightWanted: () => this.toolbar.setCamera('fly'),
    onDraw: () => this.timeline.refresh(),
  });
  readonly toolbar = new Toolbar(this.stage, {
    onFeature: () => this.inspector.refreshVisibility(),
    onReading: (reading) => this.events.change({ blitz3d: reading ?? null }),
  });
  readonly worker = new WorkerClient((progress) => this.notice.showProgress(progress));
  readonly inspector: Inspector;
  readonly element: HTMLElement;
  draft = new RecipeDraft(pickedLibrary(new Map()));
  entry?: Entry;
  /** The entry as it was last read. */
  model?: OpenedModel;
  /** The files, other than images, that the entry asks for. */
  wanted: string[] = [];
  readonly #needs = new Banner();
  readonly #saveDialog = new SaveDialog(this.worker, this.stage, () => this.events.isServerLost());
  readonly #main: HTMLElement;
  /** Counts the openings, so that one that was overtaken shows nothing. */
  #openings = 0;

  constructor(private readonly events: WorkspaceEvents) {
    this.inspector = new Inspector(this.worker, {
      ...events,
      frame: () => this.stage.frame(),
      playClip: (index) => this.timeline.playClip(index),
    });
    const banners = h('div', 'banners', this.outcome.element, this.#needs.element);
    const view = h('div', 'view', this.stage.canvas, this.toolbar.hint, banners, this.notice.element);
    this.#main = h('main', {}, this.toolbar.element, view, this.timeline.element);
    this.element = h('div', 'workspace', this.#main, this.inspector.element, this.#saveDialog.element);
  }

  get isShowing(): boolean {
    return this.stage.exhibit !== undefined && this.#main.ariaBusy !== 'true';
  }

  /** What a change is made to. */
  get subject(): Subject | undefined {
    if (!this.entry) return undefined;
    const { ref } = this.entry;
    if (this.model) return { ...this.model.target, ref };
    return { ref, path: ref.path, hasVariants: false, learnt: [], isUnread: true };
  }

  /** Opening the entry that is open reads it again, and keeps the view, the time and what is hidden. */
  async open(entry: Entry): Promise<OpenedModel | undefined> {
    const opening = ++this.#openings;
    if (entry !== this.entry) this.model = undefined;
    const isSame = this.model !== undefined;
    this.entry = entry;
    this.wanted = [];
    this.worker.cancel();
    this.outcome.hide();
    if (!isSame) this.#needs.hide();
    this.#showReading();
    this.notice.startProgress(entry.name);
    this.#setBusy(true);
    try {
      const model = await this.worker.call('open', entry.ref, this.draft.recipe);
      if (opening !== this.#openings) return undefined;
      await this.#show(entry, model, isSame);
      return model;
    } catch (error) {
      if (error instanceof Cancelled) return undefined;
      const isOffline = WorkerError.mayBeOffline(error) && (await this.events.isServerLost());
      if (!isOffline && opening === this.#openings) this.#showFailure(entry, error);
      return undefined;
    }
  }

  close(): void {
    this.#openings++;
    this.entry = undefined;
    this.#clear();
  }

  /** The model that was shown stays, with the place in it, for when the server is back. */
  showServerLost(): void {
    const advice = note(`Start it again on port ${location.port || 80}, and this page will go on by itself.`);
    this.notice.tell('warning', 'The server has stopped', advice);
  }

  offerSaving(): void {
    if (!this.entry || !this.isShowing) return;
    this.#saveDialog.open(stemOf(splitWrapper(this.entry.name).inner));
  }

  async #show({ ref }: Entry, model: OpenedModel, isSame: boolean): Promise<void> {
    const { scene, uncut, counts, target } = model;
    const { draft } = this;
    const { exhibit, diagnostics } = await this.stage.show({ ...scene, clips: [...scene.clips, ...uncut] }, isSame);
    this.model = { ...model, diagnostics: [...model.diagnostics, ...diagnostics] };
    this.wanted = model.lacks.files;
    if (draft.noteUse(model.pathsRead)) this.events.onUse();
    const state = { draft, hasChanges: draft.hasChanges({ ...target, ref }) };
    this.inspector.show(this.model, exhibit, { ...state, path: shownPath(draft.library, ref.path), isSame });
    this.timeline.setPlayer(exhibit.player, tracksOf(model), isSame);
    if (counts.triangles > 0 || exhibit.has('skeleton')) this.notice.hide();
    else
      this.notice.tell('cube', 'Nothing to draw', note('The model has no triangles. The panels show what it holds.'));
    this.#showNeeds(ref, model);
    this.#showReading();
    this.#setBusy(false);
  }

  #showNeeds(ref: ModelRef, model: OpenedModel): void {
    const { kind, names } = model.lacks;
    const { addFiles, chooseImage, openModel } = this.events;
    const whole = assembledFrom(model);
    if (names.length > 0) {
      const title =
        kind === 'file'
          ? `It needs ${names.length > 1 ? 'files that are' : 'a file that is'} missing:`
          : `It lacks ${plural(names.length, kind)}:`;
      this.#needs.tell(title, namesText(names), button('Add files', addFiles, { kind: 'outlined' }));
    } else if (whole) {
      const select = ref.select ? `${ref.select}#${whole.select}` : whole.select;
      const show = button(`Show ${whole.name}`, () => openModel({ path: ref.path, select }), { kind: 'outlined' });
      this.#needs.tell(`These are the parts of ${whole.name}.`, 'The game puts them together.', show, 'cube');
    } else if (model.hasImagesOnOffer) {
      const choose = button('Choose an image', () => chooseImage(), { kind: 'outlined' });
      this.#needs.tell('It names no texture.', 'There are images that may be meant for it.', choose, 'image');
    } else this.#needs.hide();
  }

  #showReading(): void {
    // A look or a switch in brackets is of the file or entry before it.
    const entry = this.entry?.ref.select?.replace(/(^|#)\(.*\)$/, '');
    const formats = this.entry ? formatsOfName(entry || this.entry.ref.path) : [];
    const { subject } = this;
    const reading = (this.model?.options ?? (subject && this.draft.changesOf(subject)))?.blitz3d;
    this.toolbar.showReading(
      formats.some(({ options }) => options?.blitz3d),
      reading ?? undefined,
    );
  }

  #showFailure({ name }: Entry, error: unknown): void {
    const { subject } = this;
    const { code, subjects = [] } = (error instanceof WorkerError && error.diagnostic) || {};
    this.wanted = code === CORE.FILE_NOT_FOUND.code ? subjects : [];
    const add = this.wanted.length > 0 && button('Add files', this.events.addFiles, { kind: 'outlined' });
    if (subject && this.draft.hasChanges(subject)) {
      if (!this.model) this.#clear();
      // The model stays, since a change may be what failed, and must be open to being taken back.
      const undo = button('Undo the changes', this.events.undoChanges, { kind: 'outlined' });
      this.notice.tell('warning', `${name} cannot be read`, explain(error), add, undo);
      return;
    }
    this.#clear();
    this.inspector.showFileAlone();
    if (error instanceof WorkerError && error.isSound) {
      const hasModels = error.diagnostic?.code === SELECT.AMBIGUOUS.code;
      const text = hasModels ? 'It holds several models. Choose one in the gallery.' : error.message;
      this.notice.tell('archive', name, note(text));
    } else this.notice.tell('warning', `${name} cannot be read`, explain(error), add);
  }

  #clear(): void {
    this.model = undefined;
    this.stage.clear();
    this.inspector.clear();
    this.timeline.setPlayer(undefined);
    this.#needs.hide();
    this.#showReading();
    this.#setBusy(false);
  }

  /** While another model is on its way, the panels still show the last one, which the worker has let go. */
  #setBusy(isBusy: boolean): void {
    this.#main.ariaBusy = String(isBusy);
    this.inspector.element.inert = isBusy && !this.model;
    this.toolbar.refresh();
    this.events.onChange();
  }
}
