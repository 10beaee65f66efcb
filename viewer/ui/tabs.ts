import { getOrCreate } from 'relicmesh/toolkit';
import { fill, h, note } from './dom.js';

export interface Tab {
  title: string;
  badge?: number;
  /** Called when the tab is first shown. */
  render(): HTMLElement;
}

export class Tabs {
  readonly #bar = h('div', { className: 'tabs', role: 'tablist' });
  readonly #panel = h('div', { className: 'panel', role: 'tabpanel', tabIndex: 0 });
  readonly parts = [this.#bar, this.#panel];
  readonly #rendered = new Map<Tab, HTMLElement>();
  #buttons = new Map<Tab, HTMLButtonElement>();
  /** It outlasts a model that lacks the tab. */
  #wanted?: string;

  constructor() {
    this.#bar.onkeydown = (event): void => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      const buttons = [...this.#buttons.values()];
      const next = buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length);
      next?.focus();
      next?.click();
    };
  }

  get title(): string | undefined {
    return this.#wanted;
  }

  /** A control that has the focus hands it to the new one of its name, so that the keyboard keeps its place. */
  setTabs(tabs: Tab[]): void {
    const focused = this.#panel.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined;
    const { scrollTop } = this.#panel;
    const createButton = ({ title, badge }: Tab): HTMLButtonElement =>
      h(
        'button',
        { role: 'tab', onclick: () => this.show(title) },
        title,
        Boolean(badge) && h('span', 'badge', String(badge)),
      );
    this.#buttons = new Map(tabs.map((tab) => [tab, createButton(tab)]));
    this.#rendered.clear();
    fill(this.#bar, [...this.#buttons.values()]);
    this.show(this.#wanted);
    if (!focused) return;
    this.#panel.scrollTop = scrollTop;
    [...this.#panel.querySelectorAll<HTMLElement>('[aria-label]')]
      .find(({ ariaLabel }) => ariaLabel === focused)
      ?.focus();
  }

  show(title: string | undefined): void {
    this.#wanted = title;
    const tabs = [...this.#buttons.keys()];
    const shown: Tab | undefined = tabs.find((tab) => tab.title === title) ?? tabs[0];
    for (const [tab, element] of this.#buttons) {
      element.ariaSelected = String(tab === shown);
      element.tabIndex = tab === shown ? 0 : -1;
    }
    const content = shown
      ? getOrCreate(this.#rendered, shown, shown.render)
      : h('div', 'page', note('No model is shown.'));
    this.#bar.hidden = !shown;
    this.#panel.ariaLabel = shown?.title ?? null;
    if (content !== this.#panel.firstChild) fill(this.#panel, content);
  }
}
