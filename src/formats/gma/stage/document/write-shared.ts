// Writing the records that both games have.
import { type Layout, repeated, type ValueOf } from '../../../../core/binary/layout.js';
import { i16, terminatedText, u32 } from '../../../../core/binary/layout-values.js';
import { RecordWriter } from '../../../../core/binary/records.js';
import { maxOf } from '../../../../core/collections.js';
import type { Reporter } from '../../../../core/diagnostics.js';
import { STAGE } from '../codes.js';
import {
  type ANIMATION,
  EMPTY_GRID_SIZE,
  END_OF_CELL,
  FLAME,
  type FLIP_BOOK,
  GROUP_KEYS,
  KEY,
  type List,
  namedRecordsOf,
  PLACE,
  type RACE,
  RACE_PATH,
  RACE_RECORD,
  SCENERY,
  TRIANGLE,
} from './layout.js';
import type {
  StageDocument,
  StageFlipBook,
  StageGroup,
  StageKey,
  StagePlace,
  StageRace,
  StageScenery,
} from './types.js';

/** One array, and the slice of it that each group has. */
export interface GroupedLists {
  whole: List;
  ofGroups: List[];
}

/** Every name that the stage uses, in the order in which they are stored. */
export function namesIn(stage: StageDocument): string[] {
  const { groups, nameOrder, smb2 } = stage;
  const spare = smb2?.spareReferences ?? [];
  const referring = [...groups.flatMap(({ parts, instances = [] }) => [...parts, ...instances]), ...spare];
  const named = [
    ...namedRecordsOf(stage),
    ...spare,
    ...referring.flatMap(({ reference }) => reference?.coarser ?? []),
    ...groups.flatMap(({ markers = [] }) => markers),
    ...(smb2?.spareMarkers ?? []),
  ];
  const used = new Set([
    ...named.map(({ name }) => name),
    ...groups.flatMap(({ nameTable }) => (smb2 ? [] : nameTable)),
  ]);
  return [...new Set([...nameOrder.filter((name) => used.has(name)), ...used])];
}

export class StageWriter {
  readonly out: RecordWriter;
  protected names = new Map<string, number>();

  constructor(report?: Reporter) {
    this.out = new RecordWriter('big', STAGE.DOES_NOT_FIT, { report });
  }

  protected put<Value>(step: string, layout: Layout<Value>, value: Value): number {
    const offset = this.out.length;
    this.out.field(step, layout.write, value);
    return offset;
  }

  protected list<Item>(step: string, layout: Layout<Item>, items: Item[]): List {
    const offset = this.put(step, repeated(layout, items?.length), items);
    return { count: items.length, offset: items.length > 0 ? offset : 0 };
  }

  protected starts(starts: StagePlace[]): number {
    if (starts.length === 0) this.out.refuse('a list of at least one', 'starts');
    return this.list('starts', PLACE, starts).offset;
  }

  protected nameAt(name: string): number {
    return this.names.get(name) ?? 0;
  }

  protected putNames(stage: StageDocument): Map<string, number> {
    const offsetOf = (name: string): number => {
      this.out.align(4);
      return this.put('name', terminatedText, name);
    };
    return new Map(namesIn(stage).map((name) => [name, offsetOf(name)]));
  }

  protected keys(channels: StageKey[][]): List[] {
    return channels.map((keys) => this.list('keys', KEY, keys));
  }

  protected motion(channels: StageKey[][] | undefined): number {
    return channels ? this.put('keys', GROUP_KEYS, this.keys(channels)) : 0;
  }

  /** The groups' items as one array, into which even an empty list points. */
  protected grouped<Item>(step: string, layout: Layout<Item>, lists: Item[][]): GroupedLists {
    const whole = this.list(step, layout, lists.flat() as Item[]);
    let next = whole.offset;
    const ofGroups = lists.map(({ length }) => {
      const list = { count: length, offset: next };
      next += length * layout.size;
      return list;
    });
    return { whole, ofGroups };
  }

  protected scenery(
    step: string,
    objects: StageScenery[],
    animationLayout: Layout<ValueOf<typeof ANIMATION>>,
    putFlipBook: (book: StageFlipBook) => number,
  ): List {
    const stored = objects.map(({ animation, flipBook, ...object }) => ({
      ...object,
      name: this.nameAt(object.name),
      animation: animation
        ? this.put('animation', animationLayout, { ...animation, keys: this.keys(animation.keys) })
        : 0,
      flipBook: flipBook ? putFlipBook(flipBook) : 0,
    }));
    return this.list(step, SCENERY, stored);
  }

  protected flipBook({ windows, flames, unknown10 }: StageFlipBook): ValueOf<typeof FLIP_BOOK> {
    return { windows: this.list('windows', PLACE, windows), flames: this.list('flames', FLAME, flames), unknown10 };
  }

  protected race(race: StageRace, layout: Layout<ValueOf<typeof RACE>>): number {
    const keys = this.keys(race.keys);
    const pathKeys = race.paths.map((path) => this.keys(path));
    const paths = this.list('paths', RACE_PATH, pathKeys);
    const unknown20 = race.unknown20.map((records) => this.list('unknown20', RACE_RECORD, records));
    return this.put('race', layout, { ...race, keys, paths, unknown20 });
  }

  protected collision({ triangles, cells, cellCounts }: StageGroup): { triangles: number; cells: number } {
    const { out } = this;
    const start = out.length;
    const cellCount = cellCounts[0] * cellCounts[1];
    if (cells.length !== cellCount) out.refuse(`a list of ${cellCount}, as cellCounts says`, 'cells');
    // The file has no count of triangles: the cells tell it.
    const listed = maxOf(cells, (cell) => maxOf(cell ?? [], (number) => (number < 0 ? Infinity : number + 1)));
    if (listed !== triangles.length) out.refuse('numbers of triangles, the last triangle’s among them', 'cells');
    if (cellCount === 0) return { triangles: start, cells: out.reserve(EMPTY_GRID_SIZE) };
    this.list('triangles', TRIANGLE, triangles);
    const offsets = cells.map((cell) => (cell ? this.list('cells', i16, [...cell, END_OF_CELL]).offset : 0));
    out.align(4);
    return { triangles: start, cells: this.list('cells', u32, offsets).offset };
  }
}
