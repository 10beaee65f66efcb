// Convert all: its button and its dialog. The work has a worker of its own, and goes on while the dialog is closed.

import type { Recipe } from 'relicmesh';
import { safeFileName, stemOf } from 'relicmesh/toolkit';
import type { Library } from '../library/library.js';
import type { RecipeDraft } from '../library/recipe-draft.js';
import type { Banner } from '../ui/banner.js';
import { button, type Child, dialog, fill, h, note, withPathBreaks } from '../ui/dom.js';
import { download } from '../ui/download.js';
import { explainWork } from '../ui/notice.js';
import { WorkerClient } from '../worker/client.js';
import type { ConvertReport } from '../worker/convert/convert-all.js';
import type { Progress } from '../worker/progress.js';
import { ConvertForm, type Destination, type Filtered } from './form.js';
import { reportParts } from './report.js';

declare global {
  /** Only Chromium's browsers have it, and only for HTTPS and localhost. */
  var showDirectoryPicker:
    | ((options: { id: string; mode: 'readwrite' }) => Promise<FileSystemDirectoryHandle>)
    | undefined;
}

interface Surroundings {
  draft(): RecipeDraft;
  filtered(): Filtered | undefined;
  isServerLost(): Promise<boolean>;
  /** Tells of the end while the dialog is closed. */
  banner: Banner;
}

const TITLE = 'Convert all';

/** Undefined if the user chooses none. */
async function pickFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  return globalThis.showDirectoryPicker?.({ id: 'converted', mode: 'readwrite' }).catch((error) => {
    if (error.name !== 'AbortError') throw error;
    return undefined;
  });
}

/** A lone file, such as a disc, names the library better than "Your files" does. */
function nameOf({ name, files }: Library): string {
  return files.size === 1 ? stemOf([...files.keys()][0]) : name;
}

/** Without the page's own defaults, such as showing a room's props, which the command does not have. */
function usersRecipe({ folder, library, additions: { flags, changes } }: RecipeDraft): Recipe {
  return { folder, rules: [...(library.recipe?.rules ?? []), ...flags, ...changes] };
}

export class Converter {
  readonly button = button(TITLE, () => this.open(), { icon: 'archive', kind: 'compact convert', key: 'P' });
  readonly #form = new ConvertForm(globalThis.showDirectoryPicker !== undefined, (to) => this.#convert(to));
  readonly #bar = h('progress', { max: 1, ariaLabel: 'Converted so far' });
  readonly #buttonBar = h('progress', { max: 1, hidden: true, ariaHidden: 'true' });
  readonly #step = h('p', 'step');
  readonly #cancel = button('Cancel', () => this.#stop(), { kind: 'outlined' });
  readonly #working = h(
    'div',
    'converting',
    this.#bar,
    this.#step,
    h('div', 'actions', note('It goes on when you close this.'), this.#cancel),
  );
  readonly #outcome = h('div', { className: 'outcome', role: 'status', tabIndex: -1 });
  readonly element = dialog(TITLE, this.#form.element, this.#working, this.#outcome);
  readonly #worker = new WorkerClient((progress) => this.#showProgress(progress));
  #isWorking = false;

  constructor(private readonly surroundings: Surroundings) {
    this.button.append(this.#buttonBar);
    this.#setWorking(false);
    addEventListener('beforeunload', (event) => this.#isWorking && event.preventDefault());
  }

  /** The last outcome stays until the next conversion. */
  open(): void {
    const { library } = this.surroundings.draft();
    if (library.files.size === 0 && !this.#isWorking) return;
    if (!this.#isWorking) this.#form.offer(nameOf(library), this.surroundings.filtered());
    this.element.showModal();
    this.element.querySelector<HTMLElement>(this.#isWorking ? 'header button' : ':checked')?.focus();
  }

  async #convert(destination: Destination): Promise<void> {
    const { draft, isServerLost } = this.surroundings;
    try {
      const folder = destination === 'folder' ? await pickFolder() : undefined;
      if (destination === 'folder' && !folder) return;
      const { library } = draft();
      const recipe = usersRecipe(draft());
      this.#setWorking(true);
      this.#cancel.focus();
      this.#worker.setLibrary(library, true);
      const report = await this.#worker.call('convertAll', { recipe, ...this.#form.value, folder });
      const title = report.wasStopped ? 'It was cancelled.' : report.lines[report.lines.length - 1];
      this.#end(
        title,
        report.wasStopped && !folder
          ? [h('h3', {}, title), note('Nothing was saved.')]
          : reportParts(report, this.#deliver(report, library, folder)),
      );
    } catch (error) {
      const title = 'The conversion did not finish.';
      this.#end(title, [h('h3', {}, title), await explainWork(error, isServerLost)]);
    }
  }

  /** Downloads the ZIP, if there is one, and tells where the files are. */
  #deliver({ zip, wasStopped }: ConvertReport, library: Library, folder?: FileSystemDirectoryHandle): Child {
    if (folder) {
      const rest = wasStopped ? ' It was cancelled. Convert into that folder again to go on.' : '';
      return h('p', {}, `The output is in the folder ${folder.name}.${rest}`);
    }
    if (!zip) return undefined;
    const file = { name: `${safeFileName(nameOf(library))}-converted.zip`, blob: zip };
    download(file);
    const again = button('Download again', () => download(file), { kind: 'outlined' });
    return h('div', 'actions', h('p', {}, `Saved ${file.name}.`), again);
  }

  #stop(): void {
    this.#cancel.ariaDisabled = 'true';
    this.#step.textContent = 'Stopping after this model';
    this.#worker.askToStop();
  }

  #setWorking(isWorking: boolean): void {
    this.#isWorking = isWorking;
    this.#form.element.hidden = isWorking;
    this.#working.hidden = !isWorking;
    this.#buttonBar.hidden = !isWorking;
    this.#cancel.ariaDisabled = 'false';
    this.#showProgress({ text: 'Listing the models' });
    fill(this.#outcome);
  }

  #showProgress({ text, fraction }: Progress): void {
    if (this.#cancel.ariaDisabled !== 'true') fill(this.#step, withPathBreaks(text));
    for (const bar of [this.#bar, this.#buttonBar]) {
      if (fraction === undefined) bar.removeAttribute('value');
      else bar.value = fraction;
    }
  }

  #end(title: string, parts: Child[]): void {
    this.#setWorking(false);
    fill(this.#outcome, parts);
    if (this.element.open) this.#showOutcome();
    else {
      const show = (): void => {
        this.surroundings.banner.hide();
        this.element.showModal();
        this.#showOutcome();
      };
      this.surroundings.banner.tell(`${TITLE}:`, title, button('Summary', show, { kind: 'outlined' }), 'archive');
    }
  }

  #showOutcome(): void {
    this.#outcome.focus({ preventScroll: true });
    this.#outcome.scrollIntoView({ block: 'nearest' });
  }
}
