import { button, h } from './dom.js';

/** In a narrow window the gallery slides over the rest, which then takes no focus. */
export class Drawer {
  readonly button = button('Gallery', () => this.show(!this.isOpen), { icon: 'menu', kind: 'icon drawer-button' });
  readonly shade = h('div', { className: 'shade', onclick: () => this.show(false) });

  constructor(
    private readonly content: HTMLElement,
    private readonly behind: HTMLElement,
  ) {
    this.show(false);
    // It comes before the search box's own use of the key, and before the page's shortcuts.
    addEventListener('keydown', (event) => this.#press(event), { capture: true });
    addEventListener('resize', () => this.show(this.isOpen));
  }

  get isOpen(): boolean {
    return this.button.ariaExpanded === 'true';
  }

  /** A wide window has no drawer to open. */
  show(isWanted: boolean): void {
    const isOpen = isWanted && this.button.checkVisibility();
    if (this.isOpen && !isOpen && this.content.contains(document.activeElement)) this.button.focus();
    this.button.ariaExpanded = String(isOpen);
    this.content.classList.toggle('open', isOpen);
    this.shade.hidden = !isOpen;
    this.behind.inert = isOpen;
  }

  #press(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !this.isOpen || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    this.show(false);
  }
}
