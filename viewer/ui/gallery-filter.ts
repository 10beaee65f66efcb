import { FORMATS } from 'relicmesh/toolkit';
import { type Entry, type Filter, TRAITS } from '../library/entries.js';
import { fill, h } from './dom.js';
import { labelOf } from './text.js';

/** The search box, and the choices of a format and a trait. */
export class GalleryFilter {
  readonly search = h('input', { type: 'search', placeholder: 'Search', ariaLabel: 'Search the models' });
  readonly #format = h('select', { ariaLabel: 'Format' });
  readonly #trait = h(
    'select',
    { ariaLabel: 'Show only' },
    new Option('Any state', ''),
    TRAITS.map((trait) => new Option(labelOf(trait), trait)),
  );
  readonly parts = [this.search, h('div', 'filters', this.#format, this.#trait)];
  #offered = new Set<string | undefined>();

  constructor(onChange: () => void) {
    this.search.oninput = onChange;
    this.#format.onchange = onChange;
    this.#trait.onchange = onChange;
    this.#listFormats('');
  }

  get value(): Filter {
    return {
      query: this.search.value,
      format: this.#format.value || undefined,
      trait: TRAITS[this.#trait.selectedIndex - 1],
    };
  }

  set value({ query, format = '', trait }: Filter) {
    this.search.value = query;
    this.#trait.value = trait ?? '';
    this.#listFormats(format);
  }

  /** Offers the formats that these files, and the models in them, have. */
  offerFormatsOf(files: Entry[]): void {
    const found = new Set(files.flatMap((file) => [file, ...(file.models ?? [])]).map(({ format }) => format));
    // Refilling the list would close it under the user's hand.
    if (found.size === this.#offered.size && [...found].every((id) => this.#offered.has(id))) return;
    this.#offered = found;
    this.#listFormats(this.#format.value);
  }

  #listFormats(chosen: string): void {
    const formats = FORMATS.filter(({ id }) => id === chosen || this.#offered.has(id));
    fill(
      this.#format,
      new Option('Any format', ''),
      formats.map(({ id, title }) => new Option(title, id, false, id === chosen)),
    );
  }
}
