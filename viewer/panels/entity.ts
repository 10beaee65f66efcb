import type { Json } from 'relicmesh';
import { isRecord } from 'relicmesh/toolkit';
import type { PlacedEntity } from '../stage/exhibit.js';
import { facts, h } from '../ui/dom.js';
import { jsonText } from '../ui/text.js';

/** A value that is empty is still one that the file sets. */
function valueText(value: Json): string {
  return jsonText(value) || (value === null ? 'none' : isRecord(value) ? '{}' : JSON.stringify(value));
}

/** An entity's settings, under the names that its game has for them. `owner` is for one above the selected node. */
export function describeEntity({ kind, values }: PlacedEntity, owner?: HTMLElement): HTMLElement {
  const rows = Object.entries(values).flatMap(([key, value]): [string, string][] =>
    value === undefined ? [] : [[key, valueText(value)]],
  );
  return h(
    'div',
    { className: 'entity', role: 'group', ariaLabel: 'Entity' },
    facts([['Part of', owner], ['Kind', kind], ...rows]),
  );
}
