// Lays out a stage of Super Monkey Ball 2. The game finds the offsets inside records through the header's lists only,
// so each group's list is a slice of the header's, and every reference is listed there.
import type { Layout, ValueOf } from '../../../../core/binary/layout.js';
import { f32, u32, vec2 } from '../../../../core/binary/layout-values.js';
import { RecordWriter } from '../../../../core/binary/records.js';
import { sumOf } from '../../../../core/collections.js';
import { STAGE } from '../codes.js';
import { isDrawn, type List } from './layout.js';
import {
  BOUNDS,
  blankReference,
  blankSecondGroup,
  byPlainKind,
  EFFECTS,
  FOG,
  INSTANCE,
  LEVEL,
  MARKER,
  MIRROR_PLANE,
  MOVING_LIGHT,
  REFERENCE,
  SECOND_ANIMATION,
  SECOND_GOLF,
  SECOND_GROUP,
  SECOND_HEADER,
  SECOND_MIRROR,
  SECOND_RACE,
  SHOWN_IN_MIRRORS,
  SPECTATOR,
  SWITCH,
  WORMHOLE,
} from './layout-second.js';
import type {
  SecondGameGroup,
  SecondGameStage,
  StageDocument,
  StageGolf,
  StageGroup,
  StageKey,
  StageMarker,
  StageReference,
  StageScenery,
} from './types.js';
import { type GroupedLists, StageWriter } from './write-shared.js';

type Group = StageGroup & SecondGameGroup;
type Referring = { name: string; reference?: StageReference };

/** The makers' compiler leaves this much after a group's six lists of keys, and at the end of the file. */
const PADDING = { KEYS: 16, END: 64 } as const;

function completed(group: StageGroup): Group {
  const given = Object.entries(group).filter(([, value]) => value !== undefined);
  const parts = group.parts
    .filter(isDrawn)
    .map((part) => ({ ...part, reference: part.reference ?? blankReference(part.flags & SHOWN_IN_MIRRORS) }));
  return { ...blankSecondGroup(), ...(Object.fromEntries(given) as unknown as StageGroup), parts } as Group;
}

export class SecondGameWriter extends StageWriter {
  write(stage: StageDocument, own: SecondGameStage): Uint8Array {
    const { out } = this;
    const groups = stage.groups.map(completed);
    out.reserve(SECOND_HEADER.size);
    const starts = this.starts(stage.starts);
    const fallOutY = this.put('fallOutY', f32, stage.fallOutY);
    this.names = this.putNames(stage);
    out.align(4);
    const referring = [...groups.flatMap(({ parts, instances }) => [...parts, ...instances]), ...own.spareReferences];
    const [references, referenceAt] = this.#references(referring);
    const each = <Item>(step: string, layout: Layout<Item>, itemsOf: (group: Group) => Item[]): GroupedLists =>
      this.grouped(step, layout, groups.map(itemsOf));
    const lists = {
      ...byPlainKind((kind, layout) => each(kind, layout, (group) => group[kind])),
      parts: each('parts', u32, ({ parts }) => parts.map(referenceAt)),
      instances: each('instances', INSTANCE, ({ instances }) =>
        instances.map((item) => ({ ...item, reference: referenceAt(item) })),
      ),
      mirrors: each('mirrors', SECOND_MIRROR, ({ mirrors }) =>
        mirrors.map((item) => ({ unknown08: 0, ...item, name: this.nameAt(item.name) })),
      ),
      switches: each('switches', SWITCH, ({ switches }) => switches),
      wormholes: this.#wormholes(groups),
      markers: this.#markers([...groups.map(({ markers }) => markers), own.spareMarkers]),
    };
    const picked = (pick: (grouped: GroupedLists) => List): Record<keyof typeof lists, List> =>
      Object.fromEntries(Object.entries(lists).map(([kind, grouped]) => [kind, pick(grouped)])) as never;
    const storedGroups = groups.map((group, i) => ({
      ...group,
      ...picked(({ ofGroups }) => ofGroups[i]),
      ...this.collision(group),
      keys: this.#paddedMotion(group.keys),
      bounds: this.#optional('bounds', BOUNDS, group.bounds),
      scroll: this.#optional('scroll', vec2, group.scroll),
    }));
    const lights = own.movingLights.map((light) => ({ ...light, keys: this.keys(light.keys) }));
    const header = {
      ...stage,
      ...own,
      ...picked(({ whole }) => whole),
      starts,
      fallOutY,
      references,
      groups: this.list('groups', SECOND_GROUP, storedGroups),
      fixedScenery: this.#scenery('fixedScenery', stage.fixedScenery),
      tiltingScenery: this.#scenery('tiltingScenery', stage.tiltingScenery),
      race: stage.race ? this.race(stage.race, SECOND_RACE) : 0,
      golf: stage.golf ? this.#golf(stage.golf) : 0,
      fogKeys: this.motion(own.fogKeys),
      spectators: this.list('spectators', SPECTATOR, own.spectators),
      movingLights: this.list('movingLights', MOVING_LIGHT, lights),
      mirrorPlane: this.#optional('mirrorPlane', MIRROR_PLANE, own.mirrorPlane),
      fog: this.#optional('fog', FOG, own.fog),
      unknown80: this.#unknown(own.unknown80),
      unknownD4: this.#unknown(own.unknownD4),
    };
    // Unknown data reaches to the end of the file, and would grow by the padding each time that it is read and written.
    if (!own.unknown80 && !own.unknownD4) out.reserve(PADDING.END);
    const head = new RecordWriter('big', STAGE.DOES_NOT_FIT);
    SECOND_HEADER.write(head, header);
    const bytes = out.finish();
    bytes.set(head.finish());
    return bytes;
  }

  #optional<Value>(step: string, layout: Layout<Value>, value: Value | undefined): number {
    return value === undefined ? 0 : this.put(step, layout, value);
  }

  #unknown(bytes: Uint8Array | undefined): number {
    if (!bytes) return 0;
    const offset = this.out.length;
    this.out.bytes(bytes);
    this.out.align(4);
    return offset;
  }

  #paddedMotion(keys: StageKey[][] | undefined): number {
    const offset = this.motion(keys);
    if (keys) this.out.reserve(PADDING.KEYS);
    return offset;
  }

  /** Records that say the same share one reference. */
  #references(records: Referring[]): [List, (record: Referring) => number] {
    const levelsOf = ({ name, reference = blankReference() }: Referring): ValueOf<typeof LEVEL>[] =>
      [{ ...reference.finest, name }, ...reference.coarser].map((level) => ({
        ...level,
        name: this.nameAt(level.name),
      }));
    const flagsOf = ({ reference }: Referring): number => reference?.flags ?? 0;
    const keyOf = (record: Referring): string =>
      JSON.stringify([flagsOf(record), levelsOf(record)], ['name', 'leastSize', 'unknown00', 'unknown08']);
    const distinct = new Map(records.map((record) => [keyOf(record), record]));
    const stored = [...distinct.values()].map((record) => ({
      flags: flagsOf(record),
      levels: this.list('levels', LEVEL, levelsOf(record)),
    }));
    const list = this.list('references', REFERENCE, stored);
    const offsets = new Map([...distinct.keys()].map((key, i) => [key, list.offset + i * REFERENCE.size]));
    return [list, (record) => offsets.get(keyOf(record)) as number];
  }

  #wormholes(groups: Group[]): GroupedLists {
    const first = this.out.length;
    const count = sumOf(groups, ({ wormholes }) => wormholes.length);
    const offsetOf = (to: number | undefined): number => {
      if (to === undefined) return 0;
      if (!Number.isInteger(to) || to < 0 || to >= count) this.out.refuse('the number of a wormhole', 'to');
      return first + to * WORMHOLE.size;
    };
    return this.grouped(
      'wormholes',
      WORMHOLE,
      groups.map(({ wormholes }) => wormholes.map((each) => ({ ...each, to: offsetOf(each.to) }))),
    );
  }

  #markers(lists: StageMarker[][]): GroupedLists {
    const stored = lists.map((markers) =>
      markers.map((each) => ({ ...each, name: this.nameAt(each.name), keys: this.keys(each.keys) })),
    );
    return this.grouped('markers', MARKER, stored);
  }

  #scenery(step: string, objects: StageScenery[]): List {
    return this.scenery(step, objects, SECOND_ANIMATION, (book) =>
      this.put('effects', EFFECTS, {
        ...this.flipBook(book),
        scroll: this.#optional('scroll', vec2, book.scroll),
        unknown14: book.unknown10.subarray(4),
      }),
    );
  }

  #golf({ position, motions, unknown0c }: StageGolf): number {
    const offsets = motions.map((motion, i) => this.motion(motion) || (unknown0c?.[i] ?? 0));
    return this.put('golf', SECOND_GOLF, { position, motions: offsets });
  }
}
