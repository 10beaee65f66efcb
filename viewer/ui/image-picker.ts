// The dialog in which an image of the game is chosen for a material.
import { fileNameOf, folderOf, getOrCreate } from 'relicmesh/toolkit';
import { paint } from '../panels/materials.js';
import type { WorkerClient } from '../worker/client.js';
import { button, dialog, fill, h, icon, note } from './dom.js';
import { Tree } from './tree.js';

/** The path of one of the images; `disk` for a file from elsewhere; undefined when the dialog is closed. */
export function pickImage(
  title: string,
  paths: string[],
  show: (path: string) => string,
  worker: WorkerClient,
): Promise<{ path: string } | 'disk' | undefined> {
  const previews = new Map<string, HTMLElement>();
  const unpainted = new Set<string>();
  let outcome: { path: string } | 'disk' | undefined;
  let isPainting = false;

  const close = (chosen: typeof outcome): void => {
    outcome = chosen;
    element.close();
  };

  /** One at a time, so that scrolling through thousands asks only for those that stay in view. */
  async function paintPreviews(): Promise<void> {
    const path = tree.itemsInView.find((other) => unpainted.has(other));
    if (isPainting || path === undefined || !element.open) return;
    isPainting = true;
    unpainted.delete(path);
    const pixels = await worker.call('preview', path).catch(() => undefined);
    fill(previews.get(path) as HTMLElement, pixels ? paint(pixels) : icon('warning'));
    isPainting = false;
    return paintPreviews();
  }

  function createPreview(path: string): HTMLElement {
    unpainted.add(path);
    return h('span', 'preview');
  }

  const tree: Tree<string> = new Tree({
    label: 'Images',
    className: 'images',
    rowHeight: 56,
    childrenOf: () => undefined,
    render: (path) => [
      getOrCreate(previews, path, () => createPreview(path)),
      h('span', 'lines', h('span', 'name', fileNameOf(path)), h('span', 'remark', folderOf(show(path)))),
    ],
    onSelect: (path, isPassing) => isPassing || close({ path }),
    onScroll: paintPreviews,
  });
  const search = h('input', { type: 'search', placeholder: 'Search', ariaLabel: 'Search the images', autofocus: true });
  search.oninput = (): void => {
    const words = search.value.toLowerCase().split(/\s+/);
    tree.element.scrollTop = 0;
    tree.setRoots(paths.filter((path) => words.every((word) => show(path).toLowerCase().includes(word))));
  };
  const fromDisk = button('Another file', () => close('disk'), { icon: 'file', kind: 'outlined' });
  const list = paths.length > 0 ? tree.element : note('There are no images among the open files.');
  const element = dialog(title, h('div', 'image-picker', h('div', 'actions', search, fromDisk), list));
  document.body.appendChild(element).showModal();
  tree.setRoots(paths);
  return new Promise((resolve) => {
    element.onclose = (): void => {
      element.remove();
      resolve(outcome);
    };
  });
}
