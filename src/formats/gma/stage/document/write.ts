// Lays a stage out in the order of the game's own files.

import { type Layout, repeated, type ValueOf } from '../../../../core/binary/layout.js';
import { f32, i16, terminatedText, u32 } from '../../../../core/binary/layout-values.js';
import { RecordWriter } from '../../../../core/binary/records.js';
import { maxOf } from '../../../../core/collections.js';
import { createContext, type DocumentOptions } from '../../../../core/context.js';
import type { Reporter } from '../../../../core/diagnostics.js';
import { STAGE } from '../codes.js';
import {
  ANIMATION,
  byKind,
  EMPTY_GRID_SIZE,
  END_OF_CELL,
  ENDING_RECORD,
  FLAME,
  FLIP_BOOK,
  GOLF,
  GROUP,
  GROUP_KEYS,
  HEADER,
  ITEMS,
  type ItemKind,
  KEY,
  type List,
  PLACE,
  RACE,
  RACE_PATH,
  RACE_RECORD,
  SCENERY,
  TRIANGLE,
} from './layout.js';
import type { StageDocument, StageGolf, StageGroup, StageKey, StageRace, StageScenery } from './types.js';

/** Where the parts that come late in the file start. */
interface LateOffsets {
  names: Map<string, number>;
  collision: { triangles: number; cells: number }[];
  header: ValueOf<typeof HEADER>;
}

/** Every name that the stage uses, in the order in which they are stored. */
export function namesIn({ groups, fixedScenery, tiltingScenery, nameOrder }: StageDocument): string[] {
  const named = [...groups.flatMap(({ parts, mirrors }) => [...parts, ...mirrors]), ...fixedScenery, ...tiltingScenery];
  const used = new Set([...named.map(({ name }) => name), ...groups.flatMap(({ nameTable }) => nameTable)]);
  return [...new Set([...nameOrder.filter((name) => used.has(name)), ...used])];
}

class StageWriter {
  readonly out: RecordWriter;

  constructor(
    private readonly late: LateOffsets,
    report?: Reporter,
  ) {
    this.out = new RecordWriter('big', STAGE.DOES_NOT_FIT, { report });
  }

  write(stage: StageDocument): LateOffsets {
    const { groups, starts, race, golf } = stage;
    HEADER.write(this.out, this.late.header);
    if (starts.length === 0) this.out.refuse('a list of at least one', 'starts');
    const startsAt = this.#list('starts', PLACE, starts).offset;
    const fallOutY = this.#put('fallOutY', f32, stage.fallOutY);
    const keys = groups.map((group) => this.#motion(group.keys));
    const tables = groups.map(
      ({ nameTable }) => this.#list('nameTable', u32, [...nameTable.map((name) => this.#nameAt(name)), 0]).offset,
    );
    const items = byKind((kind) => this.#items(kind, groups));
    const placed = {
      fixedScenery: this.#scenery('fixedScenery', stage.fixedScenery),
      tiltingScenery: this.#scenery('tiltingScenery', stage.tiltingScenery),
      race: race ? this.#race(race) : 0,
      golf: golf ? this.#golf(golf) : 0,
      unknown8c: this.#list('unknown8c', ENDING_RECORD, stage.unknown8c),
      groups: this.#list(
        'groups',
        GROUP,
        groups.map((group, i) => ({
          ...group,
          ...byKind((kind) => items[kind].ofGroups[i]),
          ...(this.late.collision[i] ?? { triangles: 0, cells: 0 }),
          keys: keys[i],
          nameTable: tables[i],
        })),
      ),
    };
    const header = {
      ...stage,
      ...byKind((kind) => items[kind].whole),
      ...placed,
      starts: startsAt,
      startCount: stage.omitsStartCount && starts.length === 1 ? 0 : starts.length,
      goalCount: items.goals.whole.count,
      fallOutY,
    };
    const collision = groups.map((group) => this.#collision(group));
    const names = new Map(namesIn(stage).map((name) => [name, this.#name(name)]));
    return { header, collision, names };
  }

  #put<Value>(step: string, layout: Layout<Value>, value: Value): number {
    const offset = this.out.length;
    this.out.field(step, layout.write, value);
    return offset;
  }

  #list<Item>(step: string, layout: Layout<Item>, items: Item[]): List {
    const offset = this.#put(step, repeated(layout, items?.length), items);
    return { count: items.length, offset: items.length > 0 ? offset : 0 };
  }

  #nameAt(name: string): number {
    return this.late.names.get(name) ?? 0;
  }

  #name(name: string): number {
    this.out.align(4);
    return this.#put('name', terminatedText, name);
  }

  #keys(channels: StageKey[][]): List[] {
    return channels.map((keys) => this.#list('keys', KEY, keys));
  }

  #motion(channels: StageKey[][] | undefined): number {
    return channels ? this.#put('keys', GROUP_KEYS, this.#keys(channels)) : 0;
  }

  /** The groups' items as one array, into which even an empty list points. */
  #items(kind: ItemKind, groups: StageGroup[]): { whole: List; ofGroups: List[] } {
    const layout = ITEMS[kind] as Layout<object>;
    const stored = groups
      .flatMap((group): object[] => group[kind])
      .map((item) => ('name' in item ? { ...item, name: this.#nameAt(item.name as string) } : item));
    const whole = this.#list(kind, layout, stored);
    let next = whole.offset;
    const ofGroups = groups.map((group) => {
      const list = { count: group[kind].length, offset: next };
      next += list.count * layout.size;
      return list;
    });
    return { whole, ofGroups };
  }

  #scenery(step: string, objects: StageScenery[]): List {
    const stored = objects.map(({ animation, flipBook, ...object }) => ({
      ...object,
      name: this.#nameAt(object.name),
      animation: animation ? this.#put('animation', ANIMATION, { ...animation, keys: this.#keys(animation.keys) }) : 0,
      flipBook: flipBook
        ? this.#put('flipBook', FLIP_BOOK, {
            ...flipBook,
            windows: this.#list('windows', PLACE, flipBook.windows),
            flames: this.#list('flames', FLAME, flipBook.flames),
          })
        : 0,
    }));
    return this.#list(step, SCENERY, stored);
  }

  #race(race: StageRace): number {
    const keys = this.#keys(race.keys);
    const pathKeys = race.paths.map((path) => this.#keys(path));
    const paths = this.#list('paths', RACE_PATH, pathKeys);
    const unknown20 = race.unknown20.map((records) => this.#list('unknown20', RACE_RECORD, records));
    return this.#put('race', RACE, { ...race, keys, paths, unknown20 });
  }

  #golf(golf: StageGolf): number {
    return this.#put('golf', GOLF, { ...golf, motions: golf.motions.map((motion) => this.#motion(motion)) });
  }

  #collision({ triangles, cells, cellCounts }: StageGroup): LateOffsets['collision'][number] {
    const { out } = this;
    const start = out.length;
    const cellCount = cellCounts[0] * cellCounts[1];
    if (cells.length !== cellCount) out.refuse(`a list of ${cellCount}, as cellCounts says`, 'cells');
    // The file has no count of triangles: the cells tell it.
    const listed = maxOf(cells, (cell) => maxOf(cell ?? [], (number) => (number < 0 ? Infinity : number + 1)));
    if (listed !== triangles.length) out.refuse('numbers of triangles, the last triangle’s among them', 'cells');
    if (cellCount === 0) return { triangles: start, cells: out.reserve(EMPTY_GRID_SIZE) };
    this.#list('triangles', TRIANGLE, triangles);
    const offsets = cells.map((cell) => (cell ? this.#list('cells', i16, [...cell, END_OF_CELL]).offset : 0));
    out.align(4);
    return { triangles: start, cells: this.#list('cells', u32, offsets).offset };
  }
}

/** Writes a stage definition, for `writeLz` to pack. One that was read from the game's files gives the same bytes. */
export function writeStage(stage: StageDocument, options: DocumentOptions = {}): Uint8Array {
  // Offsets point forwards too, so a first pass finds out where everything lands.
  const late = new StageWriter({ names: new Map(), collision: [], header: HEADER.blank() }).write(stage);
  const writer = new StageWriter(late, createContext(options).report);
  writer.write(stage);
  return writer.out.finish();
}
