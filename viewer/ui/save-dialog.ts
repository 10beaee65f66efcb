import { plural } from '../../src/core/diagnostics.js';
import { safeFileName } from '../../src/core/paths.js';
import { diagnosticCard } from '../panels/diagnostics.js';
import type { Stage } from '../stage/stage.js';
import type { WorkerClient } from '../worker/client.js';
import type { Download, SaveFormat, SaveRequest } from '../worker/saving.js';
import { button, dialog, fill, h, note } from './dom.js';
import { explain } from './notice.js';

const PICTURE: SaveFormat = { id: 'png', title: 'Picture of the view' };
// The browser has taken the bytes long before then.
const URL_LIFE_MS = 60_000;

/** The ways in which a format can be written, where there are several. The first is the usual one. */
const VARIANTS: Record<string, [label: string, request: SaveRequest][]> = {
  x: [
    ['Text, or as the source is', { to: 'x' }],
    ['Text', { to: 'x', encoding: 'text' }],
    ['Binary', { to: 'x', encoding: 'binary' }],
    ['Compressed binary', { to: 'x', encoding: 'bzip' }],
    ['Only what Blitz3D reads rightly', { to: 'x', blitz3dSafe: true }],
  ],
  gma: [
    ['Not compressed', { to: 'gma' }],
    ['.lz for Super Monkey Ball', { to: 'gma.lz', game: 'smb1' }],
    ['.lz for Super Monkey Ball 2', { to: 'gma.lz', game: 'smb2' }],
    ['.lz for F-Zero GX', { to: 'gma.lz', game: 'fzero' }],
  ],
};

function download({ name, blob }: Download): void {
  const href = URL.createObjectURL(blob);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

export class SaveDialog {
  readonly #name = h('input', { type: 'text', spellcheck: false });
  readonly #formats = h('fieldset', 'formats');
  readonly #variants = h('select', { ariaLabel: 'Variant', hidden: true });
  readonly #outcome = h('div', { className: 'outcome', role: 'status' });
  readonly #submit = button('Download', () => {}, { icon: 'save', kind: 'primary' });
  readonly #form = h('form', {}, h('label', 'field', 'Name', this.#name), this.#formats, this.#variants, this.#submit);
  readonly element = dialog('Save as', this.#form, this.#outcome);

  constructor(
    private readonly worker: WorkerClient,
    private readonly stage: Stage,
  ) {
    this.#submit.type = 'submit';
    this.#formats.onchange = (): void => this.#listVariants();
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
    this.#report(() => this.#listFormats());
  }

  /** Runs one thing at a time, and shows how it failed. */
  async #report(work: () => Promise<void>): Promise<void> {
    // A disabled button would lose the keyboard's focus.
    if (this.#submit.ariaDisabled === 'true') return;
    this.#submit.ariaDisabled = 'true';
    fill(this.#outcome, h('progress', { ariaLabel: 'Working' }));
    await work().catch((error) => fill(this.#outcome, h('h3', {}, 'Nothing was saved'), explain(error)));
    this.#submit.ariaDisabled = 'false';
  }

  async #listFormats(): Promise<void> {
    if (!this.#formats.hasChildNodes()) {
      const choices = [...(await this.worker.call('saveFormats')), PICTURE].map(({ id, title }, i) => {
        const radio = h('input', { type: 'radio', name: 'format', value: id, checked: i === 0 });
        return h('label', {}, radio, h('span', {}, title), h('code', {}, id));
      });
      fill(this.#formats, h('legend', {}, 'Format'), choices);
    }
    fill(this.#outcome);
  }

  #listVariants(): void {
    const variants = VARIANTS[this.#format] ?? [];
    fill(
      this.#variants,
      variants.map(([label]) => new Option(label)),
    );
    this.#variants.hidden = variants.length === 0;
  }

  async #save(): Promise<void> {
    const format = this.#format;
    const request = VARIANTS[format]?.[this.#variants.selectedIndex][1] ?? { to: format };
    const stem = safeFileName(this.#name.value.trim() || 'model');
    const saved: Download =
      format === PICTURE.id
        ? { name: `${stem}.png`, blob: await this.stage.picture(), paths: [], diagnostics: [] }
        : await this.worker.call('save', stem, request);
    download(saved);
    const { name, paths, diagnostics } = saved;
    const content = paths.length > 1 && note(`It holds ${plural(paths.length, 'file')}, which belong together.`);
    fill(this.#outcome, h('h3', {}, `Saved ${name}`), content, diagnostics.map(diagnosticCard));
  }
}
