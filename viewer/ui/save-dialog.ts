import { extensionOf, FORMATS, plural, safeFileName, splitWrapper, withoutExtension } from 'relicmesh/toolkit';
import { formatsOfName } from '../library/entries.js';
import { diagnosticCards } from '../panels/diagnostics.js';
import type { Stage } from '../stage/stage.js';
import type { WorkerClient } from '../worker/client.js';
import type { Download, SaveFormat } from '../worker/saving.js';
import { button, dialog, fill, h, note } from './dom.js';
import { download } from './download.js';
import { explainWork } from './notice.js';
import { SaveOptionsForm } from './save-options.js';

const PICTURE: SaveFormat = { id: 'png', title: 'Picture of the view' };

/** The dialog adds the extension, so one that was typed is taken off. */
function typedStem(name: string): string {
  const { inner } = splitWrapper(name);
  return formatsOfName(inner).length > 0 || extensionOf(inner) === `.${PICTURE.id}` ? withoutExtension(inner) : inner;
}

export class SaveDialog {
  readonly #name = h('input', { type: 'text', spellcheck: false });
  readonly #formats = h('fieldset', 'choices formats');
  readonly #options = new SaveOptionsForm();
  readonly #outcome = h('div', { className: 'outcome', role: 'status' });
  readonly #submit = button('Download', () => {}, { icon: 'save', kind: 'primary' });
  readonly #form = h(
    'form',
    {},
    h('label', 'field', 'Name', this.#name),
    this.#formats,
    this.#options.element,
    this.#submit,
  );
  readonly element = dialog('Save as', this.#form, this.#outcome);

  constructor(
    private readonly worker: WorkerClient,
    private readonly stage: Stage,
    private readonly isServerLost: () => Promise<boolean>,
  ) {
    this.#submit.type = 'submit';
    this.#listFormats();
    this.#formats.onchange = (): void => this.#showOptions();
    this.#form.onsubmit = (event): void => {
      event.preventDefault();
      this.#report(() => this.#save());
    };
  }

  get #format(): string {
    return String(new FormData(this.#form).get('format'));
  }

  open(stem: string): void {
    this.#name.value = stem;
    this.element.showModal();
    this.#name.select();
    fill(this.#outcome);
  }

  /** Runs one thing at a time, and shows how it failed. */
  async #report(work: () => Promise<void>): Promise<void> {
    // A disabled button would lose the keyboard's focus.
    if (this.#submit.ariaDisabled === 'true') return;
    this.#submit.ariaDisabled = 'true';
    fill(this.#outcome, h('progress', { ariaLabel: 'Working' }));
    await work().catch(async (error) =>
      fill(this.#outcome, h('h3', {}, 'Nothing was saved'), await explainWork(error, this.isServerLost)),
    );
    this.#outcome.scrollIntoView({ block: 'nearest' });
    this.#submit.ariaDisabled = 'false';
  }

  #listFormats(): void {
    const choices = [...FORMATS.filter(({ holds }) => holds), PICTURE].map(({ id, title }, i) => {
      const radio = h('input', { type: 'radio', name: 'format', value: id, checked: i === 0 });
      return h('label', {}, radio, h('span', {}, title), h('code', {}, id));
    });
    fill(this.#formats, h('legend', {}, 'Format'), choices);
    this.#showOptions();
  }

  #showOptions(): void {
    this.#options.show(FORMATS.find(({ id }) => id === this.#format));
  }

  async #save(): Promise<void> {
    const format = this.#format;
    const stem = safeFileName(typedStem(this.#name.value.trim()) || 'model');
    const saved: Download =
      format === PICTURE.id
        ? { name: `${stem}.png`, blob: await this.stage.picture(), paths: [], diagnostics: [] }
        : await this.worker.call('save', stem, this.#options.request);
    download(saved);
    const { name, paths, diagnostics } = saved;
    const content = paths.length > 1 && note(`It holds ${plural(paths.length, 'file')}, which belong together.`);
    fill(this.#outcome, h('h3', {}, `Saved ${name}`), content, diagnosticCards(diagnostics));
  }
}
