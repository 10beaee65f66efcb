import { dialog, h, note, section } from './dom.js';
import { isTaken } from './keyboard.js';

export interface Shortcut {
  /** As `KeyboardEvent.key`, with letters as capitals. */
  key: string;
  description: string;
  run(): void;
}

/** What the stage and the lists do by themselves. */
const OTHER_CONTROLS: [string, string][] = [
  ['Drag', 'Turn the view'],
  ['Right drag', 'Move the view'],
  ['Wheel', 'Zoom, or set the speed of flight'],
  ['Click', 'Select; twice to close in'],
  ['← ↑ → ↓', 'Turn the view, or go through a list'],
  ['+ −', 'Zoom, or set the speed of flight'],
  ['W A S D', 'Fly; faster with Shift'],
  ['Q E', 'Fly down and up'],
];

export function listenFor(shortcuts: Shortcut[]): void {
  addEventListener('keydown', (event) => {
    if (isTaken(event)) return;
    const shortcut = shortcuts.find(({ key }) => key.toUpperCase() === event.key.toUpperCase());
    if (!shortcut) return;
    event.preventDefault();
    shortcut.run();
  });
}

export function helpDialog(shortcuts: Shortcut[]): HTMLDialogElement {
  const list = (rows: [string, string][]): HTMLElement =>
    h(
      'dl',
      'keys',
      rows.flatMap(([key, text]) => [h('dt', {}, h('kbd', {}, key)), h('dd', {}, text)]),
    );
  const licences = h('a', { href: 'licenses.txt', target: '_blank' }, 'Licences of the bundled packages');
  const element = dialog(
    'Controls',
    h(
      'div',
      'columns',
      section('Keys', list(shortcuts.map(({ key, description }) => [key === ' ' ? 'Space' : key, description]))),
      section(
        'In the view',
        list(OTHER_CONTROLS),
        note('Your files are read in this browser. Nothing is uploaded.'),
        licences,
      ),
    ),
  );
  element.classList.add('wide');
  return element;
}
