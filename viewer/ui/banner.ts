import { button, type Child, fill, h, icon } from './dom.js';
import type { IconName } from './icons.js';

/** A message over the top of the stage, which leaves the model in view. */
export class Banner {
  readonly element = h('div', { className: 'banner', role: 'status', hidden: true });

  hide(): void {
    this.element.hidden = true;
  }

  tell(title: string, text: string, action?: Child, sign: IconName = 'warning'): void {
    const close = button('Dismiss', () => this.hide(), { icon: 'close', kind: 'icon' });
    fill(this.element, icon(sign), h('p', {}, h('strong', {}, title), ' ', text), action, close);
    this.element.hidden = false;
  }
}
