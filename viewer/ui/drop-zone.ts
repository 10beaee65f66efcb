import type { PickedFiles } from '../library/library.js';
import { droppedFiles } from '../library/picking.js';
import { h, icon } from './dom.js';

/** Takes files dropped anywhere on the page. Returns the sheet that shows while they are held over it. */
export function dropZone(onDrop: (files: Promise<PickedFiles>) => void): HTMLElement {
  const card = h(
    'div',
    'card',
    icon('folder'),
    h('h2', {}, 'Drop to open'),
    h('p', {}, 'Models, folders, or textures for this model'),
  );
  const sheet = h('div', { className: 'drop-zone', hidden: true }, card);
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') === true;
  const accept = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    sheet.hidden = false;
  };
  addEventListener('dragenter', accept);
  addEventListener('dragover', accept);
  sheet.addEventListener('dragleave', () => {
    sheet.hidden = true;
  });
  addEventListener('drop', (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    sheet.hidden = true;
    onDrop(droppedFiles(event.dataTransfer));
  });
  return sheet;
}
