import type { PickedFiles } from '../library/library.js';
import { droppedFiles } from '../library/picking.js';
import { h, icon } from './dom.js';

/** The row of a material, or its details, below the pointer. */
function materialAt({ clientX, clientY }: DragEvent): HTMLElement | undefined {
  const below = document.elementsFromPoint(clientX, clientY).find((element) => element.matches('.row, .details'));
  return below?.querySelector<HTMLElement>('[data-material]') ?? undefined;
}

function markTarget(material?: HTMLElement): void {
  document.querySelector('.drop-target')?.classList.remove('drop-target');
  material?.closest('.row, .details')?.classList.add('drop-target');
}

/** Takes files dropped anywhere on the page. Returns the sheet that shows while they are held over it. */
export function dropZone(onDrop: (files: Promise<PickedFiles>, material?: number) => void): HTMLElement {
  const card = h(
    'div',
    'card',
    icon('folder'),
    h('h2', {}, 'Drop to open'),
    h('p', {}, 'Models, folders, a recipe, or textures for this model'),
  );
  const sheet = h('div', { className: 'drop-zone', hidden: true }, card);
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') === true;
  const accept = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    sheet.hidden = false;
    markTarget(materialAt(event));
  };
  addEventListener('dragenter', accept);
  addEventListener('dragover', accept);
  sheet.addEventListener('dragleave', () => {
    sheet.hidden = true;
    markTarget();
  });
  addEventListener('drop', (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    sheet.hidden = true;
    markTarget();
    const material = materialAt(event)?.dataset.material;
    onDrop(droppedFiles(event.dataTransfer), material === undefined ? undefined : Number(material));
  });
  return sheet;
}
