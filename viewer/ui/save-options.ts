// The controls for the options of a format, as its row declares them.

import type { SaveOptions } from 'relicmesh';
import type { Format, OptionSpec, OptionSpecs } from 'relicmesh/toolkit';
import { FORMATS } from 'relicmesh/toolkit';
import type { SaveRequest } from '../worker/saving.js';
import { fill, h } from './dom.js';

const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** It works on the file that is being replaced, and the page replaces none. */
const MERGE: keyof SaveOptions = 'merge';

/** The switches and the choices. An option that takes a path or free text is left to the command. */
export function isOffered(name: string, { on, type: { parse, choices } }: OptionSpec): boolean {
  return on === 'save' && name !== MERGE && (!parse || choices !== undefined);
}

export class SaveOptionsForm {
  readonly element = h('div', 'save-options');
  #request: SaveRequest = { to: '' };

  get request(): SaveRequest {
    return { ...this.#request };
  }

  /** Without a format, there are no options. */
  show(format: Format | undefined): void {
    this.#request = { to: format?.id ?? '' };
    const wrappers = FORMATS.filter(({ id }) => format?.wrappers?.includes(id));
    const specs: OptionSpecs = Object.assign({}, format?.options, ...wrappers.map(({ options }) => options));
    const wrapperControls = wrappers.map(({ id, extensions: [extension] }) =>
      this.#checkbox(id, `Packed as ${extension}`, (isOn) => ({ to: `${format?.id}${isOn ? extension : ''}` })),
    );
    const controls = Object.entries(specs).map(([name, spec]) => isOffered(name, spec) && this.#control(name, spec));
    fill(this.element, ...wrapperControls, ...controls);
  }

  #checkbox(name: string, label: string, change: (isOn: boolean) => object): HTMLElement {
    const box = h('input', { type: 'checkbox', name });
    box.onchange = (): void => void Object.assign(this.#request, change(box.checked));
    return h('label', 'option switch', box, label);
  }

  #control(name: string, { type: { choices }, help }: OptionSpec): HTMLElement {
    if (!choices) return this.#checkbox(name, capitalized(help), (isOn) => ({ [name]: isOn }));
    const select = h(
      'select',
      { name },
      new Option('usual', ''),
      ...choices.map((choice) => new Option(String(choice))),
    );
    select.onchange = (): void => void Object.assign(this.#request, { [name]: choices[select.selectedIndex - 1] });
    return h('label', 'option', capitalized(help), select);
  }
}
