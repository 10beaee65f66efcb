// What the sections of the Recipe tab share.

import { fileNameOf, mapOptionPaths } from 'relicmesh/toolkit';
import type { MapOption } from '../library/material-images.js';
import type { Changes, Edit } from '../library/recipe-draft.js';
import { button, type Child, h, lines } from '../ui/dom.js';
import { labelOf, namesText } from '../ui/text.js';

export interface RecipeActions {
  change(changes: Changes): void;
  /** For the material of that number, or for all; as its colour, or as this map. */
  chooseImage(material?: number, option?: MapOption): void;
  playClip(index: number): void;
  /** Gives the option the value that the game's data has. */
  restoreLearnt(name: string): void;
  undoChanges(): void;
  removeEdit(edit: Edit): void;
  removeFile(path: string): void;
  openRecipe(): void;
  downloadRecipe(): void;
}

const MOST_UNFOLDED = 8;

/** The entries without one; null when none is left. */
export function without<Value>(entries: Record<string, Value>, key: string): Record<string, Value> | null {
  const { [key]: _removed, ...rest } = entries;
  return Object.keys(rest).length > 0 ? rest : null;
}

export function item(name: string, remark: string, remove: () => void, start?: Child): HTMLElement {
  const close = button(`Remove ${name}`, remove, { icon: 'close', kind: 'icon' });
  return h('div', 'playable', start, lines(name, remark), close);
}

export function checkbox(
  label: string,
  checked: boolean,
  onChange: (isOn: boolean) => void,
  text: Child = label,
): HTMLElement {
  const box = h('input', { type: 'checkbox', checked, ariaLabel: label, onchange: () => onChange(box.checked) });
  return h('label', 'switch', box, text);
}

/** A long list is folded, and has no rows until it is unfolded. */
export function folded<Item>(
  title: string,
  items: Item[],
  row: (item: Item) => HTMLElement,
  isOpen = false,
): HTMLElement {
  const list = h('details', { open: isOpen || items.length <= MOST_UNFOLDED }, h('summary', {}, title));
  const unfold = (): void => {
    if (list.childElementCount === 1)
      list.append(
        h(
          'div',
          'rows',
          items.map((each) => row(each)),
        ),
      );
  };
  list.ontoggle = unfold;
  if (list.open) unfold();
  return list;
}

function plainText(value: unknown): string {
  if (value === null || value === undefined) return 'as the file has it';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return String(Number(value.toPrecision(6)));
  if (Array.isArray(value)) return value.map(plainText).join(', ');
  if (typeof value !== 'object') return String(value);
  return Object.entries(value)
    .map(([key, inner]) => `${key} ${plainText(inner)}`)
    .join('; ');
}

/** An option's value in short: files without their folders, and clips by their names. */
export function valueText(name: string, value: unknown): string {
  if (value && /clips$/i.test(name)) return namesText(Object.keys(value));
  return plainText(mapOptionPaths({ [name]: value }, (path) => fileNameOf(path) || path)[name]).replaceAll('./', '');
}

export function optionsText(options: object): string {
  return Object.entries(options)
    .map(([name, value]) => `${labelOf(name)}: ${valueText(name, value)}`)
    .join(' · ');
}
