// A LOD as plain data for people to look at, and to listen to.

import { UniqueNames } from '../../../core/text/names.js';
import type { Json } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { typeNameOf } from '../document/records/index.js';
import { type LodSlots, SLOT_NAMES, type TableEntry } from '../document/records/lod.js';
import { ANIMATION_SYMBOLS } from '../document/symbols.js';
import type { DgcDocument } from '../document/types.js';
import { type Library, openLibrary } from './library.js';
import { numbersToJson } from './lod-json.js';
import { sampleCount, soundToWav } from './media.js';
import { animationUses, clipNameOf, findModel, tablesOf } from './models.js';
import { addSharedArchives } from './shared-archives.js';

export interface SlotDetails {
  /** From 1 to 17. */
  number: number;
  shape: 'sphere' | 'cylinder' | 'box';
  /** Such as `{ center: [0, 1, 0], radius: 2 }`. */
  values: Json;
}

/** What is optional is there when the resource is, and can be read. */
export interface AnimationDetails {
  symbol: number;
  /** Undefined for a number past the end of the list. */
  symbolName?: string;
  name: string;
  /** The name of its clip in the scene of this LOD. */
  clip?: string;
  seconds?: number;
}

export interface SoundDetails {
  symbol: number;
  name: string;
  seconds?: number;
  wav?: Uint8Array;
}

export interface LodDetails {
  name: string;
  subtype: number;
  flags: number;
  /** Those that are set. */
  slots: SlotDetails[];
  /** A part that is not there has no type. */
  parts: { name: string; type?: string }[];
  animations: AnimationDetails[];
  sounds: SoundDetails[];
}

function describeSlots(slots: LodSlots): SlotDetails[] {
  return SLOT_NAMES.flatMap((name, index) => {
    const shape = name.replace(/\d+$/, '') as SlotDetails['shape'];
    return slots[name] ? { number: index + 1, shape, values: numbersToJson(slots[name]) } : [];
  });
}

function describeAnimations(entries: TableEntry[], library: Library): AnimationDetails[] {
  const clipNames = new UniqueNames();
  const clips = new Map(
    animationUses(entries, library).map((use) => {
      const { id, data } = use.animation;
      return [id, { clip: clipNames.take(clipNameOf(use, library)), seconds: data.seconds }];
    }),
  );
  return entries.map(({ symbol, id }) => ({
    symbol,
    symbolName: ANIMATION_SYMBOLS[symbol],
    name: library.names.nameOf(id),
    ...clips.get(id),
  }));
}

function describeSounds(entries: TableEntry[], library: Library): SoundDetails[] {
  const decode = (id: number): Partial<SoundDetails> => {
    const sound = library.find(id);
    if (sound?.type !== 'SOUND') return {};
    return { seconds: sampleCount(sound.data) / (sound.data.sampleRate || 1), wav: soundToWav(sound, library) };
  };
  const decoded = new Map([...new Set(entries.map(({ id }) => id))].map((id) => [id, decode(id)]));
  return entries.map(({ symbol, id }) => ({ symbol, name: library.names.nameOf(id), ...decoded.get(id) }));
}

/** `name` is as for `select`. Undefined when it means no LOD. */
export async function describeLod(document: DgcDocument, name: string, job: Job): Promise<LodDetails | undefined> {
  const library = await openLibrary(document, job);
  const lod = findModel(library, name);
  if (lod?.type !== 'LOD') return undefined;
  await addSharedArchives(library, [lod], job);
  const { header, flags, slots, parts } = lod.data;
  const { animations, sounds } = tablesOf(lod, library);
  return {
    name: library.names.nameOf(lod.id),
    subtype: header.subtype,
    flags,
    slots: describeSlots(slots),
    parts: parts.map((id) => {
      const part = library.find(id);
      return { name: library.names.nameOf(id), type: part && typeNameOf(part) };
    }),
    animations: describeAnimations(animations, library),
    sounds: describeSounds(sounds, library),
  };
}
