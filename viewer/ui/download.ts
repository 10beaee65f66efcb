import { h } from './dom.js';

// The browser has taken the bytes long before then.
const URL_LIFE_MS = 60_000;

export function download({ name, blob }: { name: string; blob: Blob }): void {
  const href = URL.createObjectURL(blob);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}
