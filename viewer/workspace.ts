// The open model: the stage, its controls and the inspector.
import { stemOf } from '../src/core/paths.js';
import { SELECT } from '../src/formats/select.js';
import { splitWrapper } from '../src/pipeline/detect.js';
import { type Entry, formatsOfName } from './library/entries.js';
import { type Library, shownPath } from './library/library.js';
import { Inspector } from './panels/inspector.js';
import { Stage } from './stage/stage.js';
import { h, note } from './ui/dom.js';
import { explain, Notice } from './ui/notice.js';
import { SaveDialog } from './ui/save-dialog.js';
import { Timeline } from './ui/timeline.js';
import { type Reading, Toolbar } from './ui/toolbar.js';
import { Cancelled, WorkerClient, WorkerError } from './worker/client.js';

interface WorkspaceEvents {
  /** The entry, or whether it is shown, has changed. */
  onChange(): void;
  onAddFiles(): void;
}

export class Workspace {
  readonly notice = new Notice();
  readonly timeline = new Timeline();
  readonly stage = new Stage({
    onPick: (node) => this.inspector.select(node),
    onDraw: () => this.timeline.refresh(),
  });
  readonly toolbar = new Toolbar(this.stage, {
    onFeature: () => this.inspector.refreshVisibility(),
    onReading: (reading) => this.#switchReading(reading),
  });
  readonly inspector: Inspector;
  readonly parts: HTMLElement[];
  entry?: Entry;
  readonly #worker = new WorkerClient((progress) => this.notice.showProgress(progress));
  readonly #saveDialog = new SaveDialog(this.#worker, this.stage);
  readonly #main: HTMLElement;
  #library?: Library;
  #reading: Reading;

  constructor(private readonly events: WorkspaceEvents) {
    this.inspector = new Inspector(this.#worker, {
      frame: () => this.stage.frame(),
      addFiles: events.onAddFiles,
      playClip: (index) => this.timeline.playClip(index),
    });
    const view = h('div', 'view', this.stage.canvas, this.toolbar.hint, this.notice.element);
    this.#main = h('main', {}, this.toolbar.element, view, this.timeline.element);
    this.parts = [this.#main, this.inspector.element, this.#saveDialog.element];
  }

  get isShowing(): boolean {
    return this.stage.exhibit !== undefined && this.#main.ariaBusy !== 'true';
  }

  setLibrary(library: Library): void {
    if (library.options.blitz3d !== this.#library?.options.blitz3d) this.#reading = library.options.blitz3d;
    this.#library = library;
    this.#worker.setLibrary(library);
  }

  /** Opening the entry that is open reads it again, and keeps the view. */
  async open(entry: Entry): Promise<void> {
    const keepsView = entry === this.entry;
    const isX = formatsOfName(entry.ref.select ?? entry.ref.path).some(({ id }) => id === 'x');
    this.entry = entry;
    this.#worker.cancel();
    this.toolbar.showReading(isX, this.#reading);
    this.notice.startProgress(entry.name);
    this.#setBusy(true);
    try {
      const model = await this.#worker.call('open', entry.ref, { blitz3d: isX ? this.#reading : undefined });
      const { exhibit, diagnostics } = await this.stage.show(model.scene, keepsView);
      const path = shownPath(this.#library as Library, entry.ref.path);
      this.inspector.show({ ...model, diagnostics: [...model.diagnostics, ...diagnostics] }, exhibit, path);
      this.timeline.setPlayer(exhibit.player);
      if (model.counts.triangles > 0 || model.counts.joints > 0) this.notice.hide();
      else
        this.notice.tell('cube', 'Nothing to draw', note('The model has no triangles. The panels show what it holds.'));
      this.#setBusy(false);
    } catch (error) {
      if (!(error instanceof Cancelled)) this.#showFailure(entry, error);
    }
  }

  close(): void {
    this.entry = undefined;
    this.toolbar.showReading(false, this.#reading);
    this.#clear();
  }

  offerSaving(): void {
    if (!this.entry || !this.isShowing) return;
    this.#saveDialog.open(stemOf(splitWrapper(this.entry.name).inner));
  }

  #switchReading(reading: Reading): void {
    this.#reading = reading;
    if (this.entry) this.open(this.entry);
  }

  #showFailure({ name }: Entry, error: unknown): void {
    this.#clear();
    if (error instanceof WorkerError && error.diagnostic && !error.isDamage) {
      const hasModels = error.diagnostic.code === SELECT.AMBIGUOUS.code;
      this.notice.tell(
        'archive',
        name,
        note(hasModels ? 'It holds several models. Choose one in the gallery.' : error.message),
      );
    } else this.notice.tell('warning', `${name} cannot be read`, explain(error));
  }

  #clear(): void {
    this.stage.clear();
    this.inspector.clear();
    this.timeline.setPlayer(undefined);
    this.#setBusy(false);
  }

  /** While a model is on its way, the panels still show the last one, which the worker has let go. */
  #setBusy(isBusy: boolean): void {
    this.#main.ariaBusy = String(isBusy);
    this.inspector.element.inert = isBusy;
    this.toolbar.refresh();
    this.events.onChange();
  }
}
