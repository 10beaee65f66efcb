import { type Layout, readAt, type ValueOf } from '../../../../core/binary/layout.js';
import { f32, i16, u32 } from '../../../../core/binary/layout-values.js';
import { RecordReader } from '../../../../core/binary/records.js';
import { maxOf, sumOf } from '../../../../core/collections.js';
import { createContext, type DocumentOptions } from '../../../../core/context.js';
import { STAGE } from '../codes.js';
import {
  ANIMATION,
  byKind,
  END_OF_CELL,
  ENDING_RECORD,
  FLAME,
  FLIP_BOOK,
  GOLF,
  GROUP,
  GROUP_KEYS,
  HEADER,
  ITEM_KINDS,
  ITEMS,
  KEY,
  type List,
  PLACE,
  RACE,
  RACE_PATH,
  RACE_RECORD,
  SCENERY,
  TRIANGLE,
} from './layout.js';
import { NameReader, readList, readUntil } from './lists.js';
import { isSecondGame, looksLikeStage } from './sniff.js';
import type { StageDocument, StageGolf, StageGroup, StageItems, StageKey, StageRace, StageScenery } from './types.js';

class StageReader {
  readonly #names: NameReader;

  constructor(private readonly file: RecordReader) {
    this.#names = new NameReader(file);
  }

  read(): StageDocument {
    const { file } = this;
    const header = HEADER.read(file);
    const scenery = (step: 'fixedScenery' | 'tiltingScenery'): StageScenery[] =>
      readList(file, step, header[step], SCENERY, (stored) => this.#scenery(stored));
    const groups = readList(file, 'groups', header.groups, GROUP, (stored) => this.#group(stored));
    for (const kind of ITEM_KINDS) {
      const count = sumOf(groups, (group) => group[kind].length);
      if (count === header[kind].count) continue;
      file.context.report.add(STAGE.RECORDS_IGNORED, `Of ${kind}, it has ${header[kind].count} and they ${count}.`);
    }
    return {
      firstSecond: header.firstSecond,
      lastSecond: header.lastSecond,
      starts: readList(file, 'starts', { count: header.startCount || 1, offset: header.starts }, PLACE),
      ...(header.startCount === 0 && { omitsStartCount: true }),
      fallOutY: readAt(file, header.fallOutY, 'fallOutY', f32),
      groups,
      fixedScenery: scenery('fixedScenery'),
      tiltingScenery: scenery('tiltingScenery'),
      race: this.#follow('race', header.race, RACE, (stored) => this.#race(stored)),
      golf: this.#follow('golf', header.golf, GOLF, (stored) => this.#golf(stored)),
      unknown24: header.unknown24,
      unknown8c: readList(file, 'unknown8c', header.unknown8c, ENDING_RECORD),
      unknown94: header.unknown94,
      nameOrder: this.#names.inFileOrder,
    };
  }

  #follow<Stored, Value>(
    step: string | number,
    offset: number,
    layout: Layout<Stored>,
    resolve: (stored: Stored) => Value,
  ): Value | undefined {
    if (offset === 0) return undefined;
    return this.file.part(offset).field(step, (reader) => resolve(layout.read(reader)));
  }

  #keys(lists: List[]): StageKey[][] {
    return lists.map((list, channel) => readList(this.file, channel, list, KEY));
  }

  #group(stored: ValueOf<typeof GROUP>): StageGroup {
    const { file } = this;
    const named = (item: object): object =>
      'name' in item ? { ...item, name: this.#names.at(item.name as number) } : item;
    const items = byKind((kind) => readList(file, kind, stored[kind], ITEMS[kind] as Layout<object>, named));
    const grid = { count: stored.cells && stored.cellCounts[0] * stored.cellCounts[1], offset: stored.cells };
    const cells = readList(file, 'cells', grid, u32, (at) => (at ? readUntil(file, at, i16, END_OF_CELL) : null));
    if (cells.some((cell) => cell?.some((number) => number < 0))) {
      file.fail(STAGE.DOES_NOT_FIT, 'A cell of the collision grid has a negative triangle number.');
    }
    const count = maxOf(cells, (cell) => maxOf(cell ?? [], (number) => number + 1));
    const nameOffsets = stored.nameTable
      ? file.field('nameTable', () => readUntil(file, stored.nameTable, u32, 0))
      : [];
    return {
      ...stored,
      ...(items as StageItems),
      keys: this.#follow('keys', stored.keys, GROUP_KEYS, (lists) => this.#keys(lists)),
      nameTable: nameOffsets.map((offset) => this.#names.at(offset)),
      triangles: readList(file, 'triangles', { count, offset: stored.triangles }, TRIANGLE),
      cellCounts: stored.cells ? stored.cellCounts : [0, 0],
      cells,
    };
  }

  #scenery(stored: ValueOf<typeof SCENERY>): StageScenery {
    const { file } = this;
    return {
      ...stored,
      name: this.#names.at(stored.name),
      animation: this.#follow('animation', stored.animation, ANIMATION, (animation) => ({
        ...animation,
        keys: file.field('keys', () => this.#keys(animation.keys)),
      })),
      flipBook: this.#follow('flipBook', stored.flipBook, FLIP_BOOK, (book) => ({
        ...book,
        windows: readList(file, 'windows', book.windows, PLACE),
        flames: readList(file, 'flames', book.flames, FLAME),
      })),
    };
  }

  #race(stored: ValueOf<typeof RACE>): StageRace {
    const { file } = this;
    return {
      ...stored,
      keys: file.field('keys', () => this.#keys(stored.keys)),
      paths: readList(file, 'paths', stored.paths, RACE_PATH, (lists) => this.#keys(lists)),
      unknown20: file.field('unknown20', () => stored.unknown20.map((list, i) => readList(file, i, list, RACE_RECORD))),
    };
  }

  #golf(stored: ValueOf<typeof GOLF>): StageGolf {
    const motion = (offset: number, i: number): StageKey[][] | undefined =>
      this.#follow(i, offset, GROUP_KEYS, (lists) => this.#keys(lists));
    return { ...stored, motions: this.file.field('motions', () => stored.motions.map(motion)) };
  }
}

/** Reads a stage definition of Super Monkey Ball, which `readLz` has unpacked. */
export function readStage(bytes: Uint8Array, options: DocumentOptions = {}): StageDocument {
  const file = new RecordReader(bytes, 'big', createContext(options));
  if (isSecondGame(bytes)) file.fail(STAGE.MONKEY_BALL_2, 'This is a stage of Super Monkey Ball 2 or Deluxe.');
  if (!looksLikeStage(bytes)) file.fail(STAGE.BAD_HEADER, 'The header is not that of a stage definition.');
  return new StageReader(file).read();
}
