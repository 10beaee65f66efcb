// What the game, or another tool, would trip on.
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { TOTEM } from '../codes.js';
import { resourcesOf } from '../document/container.js';
import { hashName } from '../document/names.js';
import { typeNameOf } from '../document/records/index.js';
import { HAS_ANIMATIONS, type Lod, SLOT_NAMES, type SlotName } from '../document/records/lod.js';
import type { Mesh } from '../document/records/mesh.js';
import { ANIMATED_SUBTYPE } from '../document/records/shapes.js';
import type { NgcDocument } from '../document/types.js';
import type { Library } from './library.js';
import { referencesOf } from './references.js';

// What the specification of the LOD says is "always" or "only" so.
const ALWAYS_EMPTY: SlotName[] = ['cylinder6', 'cylinder9', 'cylinder12', 'box13'];
const ALWAYS_SET: SlotName = 'sphere16';
const ONLY_SUBTYPE: Partial<Record<SlotName, number>> = { sphere2: 2, box7: 0, box10: 0, sphere11: 2, sphere17: 2 };
const INDICES_BY_SUBTYPE: Record<number, number[] | undefined> = { 0: [-1], 2: [0, 7] };

function* slotDepartures({ slots, header: { subtype } }: Lod): Generator<string> {
  for (const [index, name] of SLOT_NAMES.entries()) {
    const slot = `slot ${index + 1}`;
    const only = ONLY_SUBTYPE[name] ?? subtype;
    if (!slots[name] && name === ALWAYS_SET) yield `${slot} is empty, and should always be set`;
    if (!slots[name]) continue;
    if (ALWAYS_EMPTY.includes(name)) yield `${slot} is set, and should always be empty`;
    if (only !== subtype) yield `${slot} is set in subtype ${subtype}, and should be only in subtype ${only}`;
    if (slots[name].presenceByte) yield `${slot} is marked by ${slots[name].presenceByte}, not by 1`;
  }
  const allowed = INDICES_BY_SUBTYPE[subtype];
  const index = slots.sphere15?.index;
  if (allowed && index !== undefined && !allowed.includes(index)) {
    yield `the index of slot 15 is ${index}, and in subtype ${subtype} should be ${allowed.join(' or ')}`;
  }
}

export function* lodDepartures(lod: Lod): Generator<string> {
  const { flags, parts, header } = lod;
  yield* slotDepartures(lod);
  if (!INDICES_BY_SUBTYPE[header.subtype]) yield `the subtype is ${header.subtype}, not 0 or 2`;
  if (flags !== 0 && flags !== HAS_ANIMATIONS) yield `the flags are ${flags}, not 0 or ${HAS_ANIMATIONS}`;
  if (parts.length !== 1) yield `there are ${plural(parts.length, 'part')}, and should always be 1`;
  if ((header.subtype === ANIMATED_SUBTYPE) !== ((flags & HAS_ANIMATIONS) !== 0)) {
    yield `subtype ${header.subtype} and flags ${flags} make the specification and the game expect different tables`;
  }
}

function hasSoundDrawOrder({ strips, drawOrder }: Mesh): boolean {
  return drawOrder.length === strips.length && drawOrder.toSorted((a, b) => a - b).every((strip, at) => strip === at);
}

export function checkArchive(library: Library): void {
  const { report } = library.context;
  for (const resource of resourcesOf(library.archives[0])) {
    const label = library.label(resource.id);
    if (library.find(resource.id) !== resource) {
      report.add(TOTEM.NAME_REPEATED, `The ${typeNameOf(resource)} ${label} is not the first of that name.`);
    }
    for (const [ids, ...types] of referencesOf(resource))
      for (const id of ids) library.follow(id, resource.id, ...types);
    if (resource.type === 'LOD') {
      for (const departure of lodDepartures(resource.data)) report.add(TOTEM.LOD_DEPARTS, `In ${label}, ${departure}.`);
    }
    if (resource.type === 'MESH' && !hasSoundDrawOrder(resource.data)) {
      report.add(TOTEM.BAD_DRAW_ORDER, `The draw order of ${label} does not list each strip once.`);
    }
  }
}

export function checkNameTable({ entries }: NgcDocument, report: Reporter): void {
  for (const { id, name } of entries) {
    const hash = hashName(name);
    if (hash !== id)
      report.add(TOTEM.NAME_MISMATCH, `${quote(name)} is listed as ${id | 0}, and hashes to ${hash | 0}.`);
  }
}
