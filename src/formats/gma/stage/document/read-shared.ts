// Reading the records that both games have.
import type { Layout, ValueOf } from '../../../../core/binary/layout.js';
import { i16, u32 } from '../../../../core/binary/layout-values.js';
import type { RecordReader } from '../../../../core/binary/records.js';
import { maxOf, sumOf } from '../../../../core/collections.js';
import { STAGE } from '../codes.js';
import {
  type ANIMATION,
  END_OF_CELL,
  FLAME,
  type FLIP_BOOK,
  GROUP_KEYS,
  type ItemKind,
  KEY,
  type List,
  PLACE,
  type RACE,
  RACE_PATH,
  RACE_RECORD,
  SCENERY,
  TRIANGLE,
} from './layout.js';
import { NameReader, readList, readUntil } from './lists.js';
import type { StageCollision, StageFlipBook, StageGroup, StageKey, StageRace, StageScenery } from './types.js';

type StoredCollision = Omit<StageCollision, 'triangles' | 'cells'> & { triangles: number; cells: number };

export class StageReader {
  protected readonly names: NameReader;
  /** Where the records that have been read start. */
  protected readonly visited = new Set<number>();

  constructor(protected readonly file: RecordReader) {
    this.names = new NameReader(file);
  }

  protected list<Item, Result = Item>(
    step: string | number,
    list: List,
    layout: Layout<Item>,
    resolve?: (item: Item) => Result,
  ): Result[] {
    if (list.count > 0) this.visited.add(list.offset);
    return readList(this.file, step, list, layout, resolve);
  }

  protected follow<Stored, Value = Stored>(
    step: string | number,
    offset: number,
    layout: Layout<Stored>,
    resolve = (stored: Stored): Value => stored as unknown as Value,
  ): Value | undefined {
    if (offset === 0) return undefined;
    this.visited.add(offset);
    return this.file.part(offset).field(step, (reader) => resolve(layout.read(reader)));
  }

  protected keys(lists: List[]): StageKey[][] {
    return lists.map((list, channel) => this.list(channel, list, KEY));
  }

  /** Six lists of keys. */
  protected motion(step: string | number, offset: number): StageKey[][] | undefined {
    return this.follow(step, offset, GROUP_KEYS, (lists) => this.keys(lists));
  }

  protected compareCounts(
    kind: ItemKind | 'switches' | 'wormholes' | 'instances',
    whole: List,
    groups: StageGroup[],
  ): void {
    const count = sumOf(groups, (group) => group[kind]?.length ?? 0);
    if (count !== whole.count)
      this.file.context.report.add(STAGE.RECORDS_IGNORED, `Of ${kind}, it has ${whole.count} and they ${count}.`);
  }

  protected collision(stored: StoredCollision): Pick<StageCollision, 'triangles' | 'cells' | 'cellCounts'> {
    const { file } = this;
    const grid = { count: stored.cells && stored.cellCounts[0] * stored.cellCounts[1], offset: stored.cells };
    const cells = this.list('cells', grid, u32, (at) => {
      this.visited.add(at);
      return at ? readUntil(file, at, i16, END_OF_CELL) : null;
    });
    if (cells.some((cell) => cell?.some((number) => number < 0))) {
      file.fail(STAGE.DOES_NOT_FIT, 'A cell of the collision grid has a negative triangle number.');
    }
    const count = maxOf(cells, (cell) => maxOf(cell ?? [], (number) => number + 1));
    return {
      triangles: this.list('triangles', { count, offset: stored.triangles }, TRIANGLE),
      cellCounts: stored.cells ? stored.cellCounts : [0, 0],
      cells,
    };
  }

  protected scenery(
    step: string,
    list: List,
    animationLayout: Layout<ValueOf<typeof ANIMATION>>,
    flipBookAt: (offset: number) => StageFlipBook | undefined,
  ): StageScenery[] {
    return this.list(step, list, SCENERY, (stored) => ({
      ...stored,
      name: this.names.at(stored.name),
      animation: this.follow('animation', stored.animation, animationLayout, (animation) => ({
        ...animation,
        keys: this.file.field('keys', () => this.keys(animation.keys)),
      })),
      flipBook: flipBookAt(stored.flipBook),
    }));
  }

  protected flipBook({ windows, flames, unknown10 }: ValueOf<typeof FLIP_BOOK>): StageFlipBook {
    return { windows: this.list('windows', windows, PLACE), flames: this.list('flames', flames, FLAME), unknown10 };
  }

  protected race(offset: number, layout: Layout<ValueOf<typeof RACE>>): StageRace | undefined {
    const { file } = this;
    return this.follow('race', offset, layout, (stored) => ({
      ...stored,
      keys: file.field('keys', () => this.keys(stored.keys)),
      paths: this.list('paths', stored.paths, RACE_PATH, (lists) => this.keys(lists)),
      unknown20: file.field('unknown20', () => stored.unknown20.map((list, i) => this.list(i, list, RACE_RECORD))),
    }));
  }
}
