import { button, h } from '../ui/dom.js';

interface RangeEvents {
  /** A frame was typed, or the range was put away. */
  onChange(frame?: number): void;
  isTaken(name: string): boolean;
  onAdd(name: string, start: number, end: number): void;
}

const frameBox = (ariaLabel: string): HTMLInputElement =>
  h('input', { type: 'number', min: '0', required: true, ariaLabel });

/** The range of frames that is being marked, and its name to be. */
export class RangeForm {
  readonly #start = frameBox('First frame');
  readonly #end = frameBox('Last frame');
  readonly #name = h('input', {
    type: 'text',
    placeholder: 'Name',
    ariaLabel: 'Name of the clip',
    required: true,
    pattern: '.*\\S.*',
    spellcheck: false,
  });
  readonly element: HTMLFormElement;

  constructor(private readonly events: RangeEvents) {
    const add = button('Add clip', () => {}, { kind: 'primary' });
    add.type = 'submit';
    const cancel = button('Cancel the range', () => this.close(), { icon: 'close', kind: 'icon' });
    const frames = [h('span', 'note', 'Frames'), this.#start, '–', this.#end];
    this.element = h('form', { className: 'range-form', hidden: true }, frames, this.#name, add, cancel);
    for (const box of [this.#start, this.#end]) {
      box.oninput = (): void => {
        this.#end.min = this.#start.value;
        events.onChange(box.value === '' ? undefined : box.valueAsNumber);
      };
    }
    this.element.onsubmit = (event): void => {
      event.preventDefault();
      const name = this.#name.value.trim();
      const isKept = events.isTaken(name) && !confirm(`There is already a clip called “${name}”. Replace it?`);
      if (isKept) return void this.#name.select();
      this.close();
      events.onAdd(name, this.#start.valueAsNumber, this.#end.valueAsNumber);
    };
  }

  get range(): [start: number, end: number] | undefined {
    return this.element.hidden ? undefined : [this.#start.valueAsNumber, this.#end.valueAsNumber];
  }

  /** The other end stays where it was marked, or else lies at that end of the clip. */
  mark(side: 'start' | 'end', frame: number, lastFrame: number): void {
    const [start, end] = this.range ?? [0, lastFrame];
    this.#start.valueAsNumber = side === 'start' ? frame : start <= frame ? start : 0;
    this.#end.valueAsNumber = side === 'end' ? frame : end >= frame ? end : lastFrame;
    this.#end.min = this.#start.value;
    this.element.hidden = false;
    if (side === 'end') this.#name.focus();
  }

  close(): void {
    this.element.hidden = true;
    this.#name.value = '';
    this.events.onChange();
  }
}
