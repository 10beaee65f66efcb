// What lies over the stage in place of a model: progress, an invitation, or why a file cannot be shown.

import { diagnosticCard } from '../panels/diagnostics.js';
import { WorkerError } from '../worker/client.js';
import type { Progress } from '../worker/progress.js';
import { type Child, fill, h, icon } from './dom.js';
import type { IconName } from './icons.js';

/** An error of any kind, in words. */
export function explain(error: unknown): HTMLElement {
  if (error instanceof WorkerError && error.diagnostic) return diagnosticCard(error.diagnostic);
  return h('p', {}, error instanceof Error ? error.message : String(error));
}

/** As `explain`, for work that a server which has stopped may have spoilt. */
export async function explainWork(error: unknown, isServerLost: () => Promise<boolean>): Promise<HTMLElement> {
  const isOffline = WorkerError.mayBeOffline(error) && (await isServerLost());
  return isOffline ? h('p', {}, 'The server has stopped. Start it again, and then try once more.') : explain(error);
}

export class Notice {
  readonly element = h('div', { className: 'notice', hidden: true });
  readonly #text = h('p');
  readonly #bar = h('progress', { max: 1, ariaLabel: 'Progress' });

  hide(): void {
    this.element.hidden = true;
  }

  startProgress(name: string): void {
    this.#show('status', h('div', 'card working', h('h2', {}, name), this.#bar, this.#text));
    this.showProgress({ text: 'Starting' });
  }

  showProgress({ text, fraction }: Progress): void {
    this.#text.textContent = text;
    if (fraction === undefined) this.#bar.removeAttribute('value');
    else this.#bar.value = fraction;
  }

  tell(sign: IconName, title: string, ...content: Child[]): void {
    const isAlert = sign === 'warning';
    this.#show(
      isAlert ? 'alert' : 'status',
      h('div', isAlert ? 'card failure' : 'card', icon(sign), h('h2', {}, title), content),
    );
  }

  #show(role: string, card: HTMLElement): void {
    this.element.role = role;
    this.element.hidden = false;
    fill(this.element, card);
  }
}
