// Building elements. Strings become text nodes and nothing is ever parsed as markup, so a name in a file stays text.
import { ICONS, type IconName } from './icons.js';

export type Child = Node | string | false | undefined;

type Tags = HTMLElementTagNameMap;
type Properties<Tag extends keyof Tags> = Partial<Omit<Tags[Tag], 'innerHTML' | 'outerHTML' | 'style'>>;

const SVG = 'http://www.w3.org/2000/svg';

export function fill(parent: Element, ...children: (Child | Child[])[]): void {
  const content = document.createDocumentFragment();
  for (const child of children.flat()) if (child) content.append(child);
  parent.replaceChildren(content);
}

/** `properties` may be just a class name. */
export function h<Tag extends keyof Tags>(
  tag: Tag,
  properties: Properties<Tag> | string = {},
  ...children: (Child | Child[])[]
): Tags[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.ariaHidden = 'true';
  svg.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', ICONS[name]);
  return svg;
}

interface ButtonLook {
  icon?: IconName;
  /** `icon` hides the label, `compact` hides it where room is short, and `primary` stands out. */
  kind?: string;
  /** Its keyboard shortcut, for the tooltip. */
  key?: string;
}

export function button(label: string, onclick: () => void, look: ButtonLook = {}): HTMLButtonElement {
  const title = look.key ? `${label} (${look.key})` : label;
  const properties = { type: 'button', className: look.kind ?? '', title, ariaLabel: label, onclick } as const;
  return h('button', properties, look.icon && icon(look.icon), h('span', 'label', label));
}

/** Text in which a long path breaks after a folder, and not within a name. */
export function withPathBreaks(text: string): Child[] {
  return text.split(/(?<=[/\\>])/).flatMap((part, i) => [i > 0 && h('wbr'), part]);
}

/** A list of facts. Those with no value are left out. */
export function facts(rows: [name: string, value: Child][]): HTMLElement {
  return h(
    'dl',
    'facts',
    rows.flatMap(([name, value]) =>
      value ? [h('dt', {}, name), h('dd', {}, typeof value === 'string' ? withPathBreaks(value) : value)] : [],
    ),
  );
}

export function section(title: string, ...content: (Child | Child[])[]): HTMLElement {
  return h('section', {}, h('h3', {}, title), ...content);
}

export function note(text: string): HTMLElement {
  return h('p', 'note', withPathBreaks(text));
}

/** A name above its remarks. Empty remarks are left out. */
export function lines(name: string, ...remarks: string[]): HTMLElement {
  const below = remarks.filter(Boolean).map((text) => h('span', 'remark', text));
  return h('span', 'lines', h('span', 'name', name), below);
}

/** Shows a dialog that is used once, and removes it from the page when it closes. */
export function showOnce(element: HTMLDialogElement): void {
  element.addEventListener('close', () => element.remove());
  document.body.appendChild(element).showModal();
}

/** A modal dialog, which Escape, its close button and a click beside it dismiss. */
export function dialog(title: string, ...content: Child[]): HTMLDialogElement {
  const close = button('Close', () => element.close(), { icon: 'close', kind: 'icon' });
  const element = h(
    'dialog',
    { ariaLabel: title },
    h('header', {}, h('h2', {}, title), close),
    h('div', 'dialog-body', content),
  );
  element.addEventListener('click', ({ target }) => target === element && element.close());
  return element;
}
