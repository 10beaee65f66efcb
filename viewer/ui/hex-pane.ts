// The bytes of a file of any size. Only those in view are fetched and drawn.
import { MathUtils } from 'three';
import { fill, h } from './dom.js';

export interface Stretch {
  start: number;
  end: number;
}

const ROW_HEIGHT = 18;
const WIDTH_FOR_SIXTEEN = 580;
// Browsers cannot lay out more than some millions of pixels, so in a longer file a pixel of scrolling is worth more.
const TALLEST_SHEET = 4_000_000;
const ROWS_ABOVE_TARGET = 2;

const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');
const letterOf = (byte: number): string => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '·');

export class HexPane {
  readonly #rows = h('div', 'hex-rows');
  readonly #sheet = h('div', {}, this.#rows);
  readonly element = h('div', { className: 'hex', role: 'group', ariaLabel: 'Bytes', tabIndex: 0 }, this.#sheet);
  /** The first byte in view, give or take a row. */
  #first = 0;
  /** Where the pane itself last put the scroll bar, which is too coarse to tell the row. */
  #ownScroll = 0;
  #lit: Stretch[] = [];
  #stop?: number;
  #cursor?: number;
  #drawings = 0;

  constructor(
    private readonly bytes: Blob,
    private readonly onChoose: (offset: number) => void,
  ) {
    const { element } = this;
    element.onscroll = (): void => {
      if (element.scrollTop === this.#ownScroll) return;
      this.#ownScroll = element.scrollTop;
      this.#first = Math.round((element.scrollTop / this.#scrollRange) * this.#lastTop) * this.#width;
      this.#draw();
    };
    element.addEventListener('wheel', (event) => this.#turnWheel(event), { passive: false });
    element.onkeydown = (event): void => this.#press(event);
    element.onpointerdown = ({ target }): void => {
      const { offset } = (target as HTMLElement).dataset;
      if (offset) this.choose(Number(offset));
    };
    new ResizeObserver(() => this.#scrollTo(this.#top)).observe(element);
  }

  /** Lights a field's bytes, and marks the one at which reading stopped. */
  light(stretches: Stretch[], stop?: number): void {
    this.#lit = stretches;
    this.#stop = stop;
    this.#draw();
  }

  /** Brings a byte into view. The keys go on from there. */
  reveal(offset: number): void {
    this.#cursor = offset;
    const row = Math.floor(offset / this.#width);
    const isInView = row >= this.#top && row < this.#top + this.#height;
    this.#scrollTo(isInView ? this.#top : row - Math.min(ROWS_ABOVE_TARGET, this.#height - 1));
  }

  /** As a click on that byte. */
  choose(wanted: number): void {
    const offset = MathUtils.clamp(wanted, 0, this.bytes.size - 1);
    this.reveal(offset);
    this.onChoose(offset);
  }

  get #width(): number {
    return this.element.clientWidth < WIDTH_FOR_SIXTEEN ? 8 : 16;
  }

  get #height(): number {
    return Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT));
  }

  /** There is a place after the last byte, where a file that is cut short stops. */
  get #lastTop(): number {
    return Math.max(0, Math.ceil((this.bytes.size + 1) / this.#width) - this.#height);
  }

  get #top(): number {
    return Math.min(Math.floor(this.#first / this.#width), this.#lastTop);
  }

  get #scrollRange(): number {
    return Math.min(this.#lastTop * ROW_HEIGHT, TALLEST_SHEET);
  }

  #scrollTo(row: number): void {
    this.#first = MathUtils.clamp(row, 0, this.#lastTop) * this.#width;
    this.#sheet.style.height = `${this.#scrollRange + this.element.clientHeight}px`;
    this.element.scrollTop = (this.#top / (this.#lastTop || 1)) * this.#scrollRange;
    this.#ownScroll = this.element.scrollTop;
    this.#draw();
  }

  #turnWheel(event: WheelEvent): void {
    if (this.#scrollRange < TALLEST_SHEET) return;
    event.preventDefault();
    this.#scrollTo(this.#top + Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / ROW_HEIGHT));
  }

  #press(event: KeyboardEvent): void {
    const page = this.#width * this.#height;
    const step = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -this.#width,
      ArrowDown: this.#width,
      PageUp: -page,
      PageDown: page,
      Home: -this.bytes.size,
      End: this.bytes.size,
    }[event.key];
    if (!step) return;
    event.preventDefault();
    this.choose((this.#cursor ?? this.#first) + step);
  }

  async #draw(): Promise<void> {
    const drawing = ++this.#drawings;
    const width = this.#width;
    const start = this.#top * width;
    const end = start + this.#height * width;
    const bytes = new Uint8Array(await this.bytes.slice(start, end).arrayBuffer());
    if (drawing !== this.#drawings) return;
    const lit = this.#lit.filter((stretch) => stretch.start < end && stretch.end > start);
    const cell = (offset: number, textOf: (byte: number) => string, blank: string): HTMLElement => {
      const isByte = offset < this.bytes.size;
      const element = h('span', {}, isByte ? textOf(bytes[offset - start]) : blank);
      if (isByte) element.dataset.offset = String(offset);
      element.classList.toggle(
        'lit',
        lit.some((stretch) => stretch.start <= offset && offset < stretch.end),
      );
      element.classList.toggle('stop', offset === this.#stop);
      element.classList.toggle('cursor', offset === this.#cursor);
      return element;
    };
    const rows: HTMLElement[] = [];
    for (let row = start; row < end && row <= this.bytes.size; row += width) {
      const offsets = Array.from({ length: width }, (_, i) => row + i);
      const codes = offsets.map((offset) => cell(offset, (byte) => hex(byte, 2), '  '));
      const letters = offsets.map((offset) => cell(offset, letterOf, ' '));
      rows.push(
        h('div', {}, h('span', 'offset', hex(row, 8)), h('span', 'codes', codes), h('span', 'letters', letters)),
      );
    }
    fill(this.#rows, rows);
  }
}
