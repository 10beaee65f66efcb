// Whose a key is: the page's, or that of the control with the focus.

const CONTROLS = 'button, summary, select, input';
const TEXT_BOXES = 'input:is([type=text], [type=search], [type=number])';

/** Whoever gave a control the focus with a click is not working it by keyboard, and means the stage. */
let isByPointer = false;

addEventListener('pointerdown', () => {
  isByPointer = true;
});
addEventListener('keydown', ({ key }) => {
  if (key === 'Tab') isByPointer = false;
});

/** Whether the browser, an open dialog or the element under the keyboard has its own use for a key. */
export function isTaken({ target, key, defaultPrevented, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (defaultPrevented || ctrlKey || metaKey || altKey || document.querySelector('dialog[open]')) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches(TEXT_BOXES)) return true;
  if (isByPointer || target.matches('[type=range]')) return false;
  return target.matches(key === ' ' ? CONTROLS : 'select');
}
