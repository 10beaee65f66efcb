// What to convert, to which format, and where to.

import type { ModelRef } from 'relicmesh/toolkit';
import { FORMATS, plural } from 'relicmesh/toolkit';
import { button, type Child, fill, h, note } from '../ui/dom.js';
import { SaveOptionsForm } from '../ui/save-options.js';
import type { ConvertRequest } from '../worker/convert/convert-all.js';

export type Destination = 'folder' | 'zip';

/** What the gallery shows while it has a filter. */
export interface Filtered {
  rows: ModelRef[];
  /** False while files that may match are still being read. */
  isComplete: boolean;
}

const TARGETS = FORMATS.filter(({ holds }) => holds);

function choice(value: string, checked: boolean, ...label: Child[]): HTMLElement {
  return h('label', {}, h('input', { type: 'radio', name: 'scope', value, checked }), h('span', {}, ...label));
}

export class ConvertForm {
  readonly element: HTMLFormElement;
  readonly #scope = h('fieldset', 'choices');
  readonly #format = h(
    'select',
    { name: 'format' },
    TARGETS.map(({ id, title }) => new Option(title, id)),
  );
  readonly #options = new SaveOptionsForm();
  #filtered?: Filtered;

  constructor(offersFolder: boolean, onStart: (destination: Destination) => void) {
    const toFolder = button('Choose a folder', () => onStart('folder'), { icon: 'folder', kind: 'primary' });
    const toZip = button('Download a ZIP', () => onStart('zip'), {
      icon: 'save',
      kind: offersFolder ? 'outlined' : 'primary',
    });
    this.element = h(
      'form',
      {},
      this.#scope,
      h('label', 'field', 'Format', this.#format),
      this.#options.element,
      h('div', 'actions', offersFolder && toFolder, toZip),
      offersFolder && note('In a folder, your own files and those that you have edited are never replaced.'),
    );
    this.element.onsubmit = (event): void => event.preventDefault();
    this.#format.onchange = (): void => this.#options.show(TARGETS[this.#format.selectedIndex]);
    this.#options.show(TARGETS[0]);
  }

  get value(): Pick<ConvertRequest, 'rows' | 'saving'> {
    const isFiltered = new FormData(this.element).get('scope') === 'filtered';
    return { rows: isFiltered ? this.#filtered?.rows : undefined, saving: this.#options.request };
  }

  offer(name: string, filtered: Filtered | undefined): void {
    const count = filtered?.rows.length ?? 0;
    const shown = `What the filter shows: ${plural(count, 'row')}${filtered?.isComplete ? '' : ' so far'}`;
    this.#filtered = filtered;
    fill(
      this.#scope,
      h('legend', {}, 'Models'),
      choice('all', count === 0, `All in ${name}`),
      count > 0 && choice('filtered', true, shown),
    );
  }
}
