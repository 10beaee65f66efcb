// Lays a stage out in the order of the game's own files.

import type { Layout, ValueOf } from '../../../../core/binary/layout.js';
import { f32, u32 } from '../../../../core/binary/layout-values.js';
import { createContext, type DocumentOptions } from '../../../../core/context.js';
import type { Reporter } from '../../../../core/diagnostics.js';
import {
  ANIMATION,
  byKind,
  ENDING_RECORD,
  FLIP_BOOK,
  GOLF,
  GROUP,
  HEADER,
  ITEMS,
  type ItemKind,
  type List,
  RACE,
} from './layout.js';
import type { StageDocument, StageGolf, StageGroup, StageScenery } from './types.js';
import { SecondGameWriter } from './write-second.js';
import { type GroupedLists, StageWriter } from './write-shared.js';

/** Where the parts that come late in the file start. */
interface LateOffsets {
  names: Map<string, number>;
  collision: { triangles: number; cells: number }[];
  header: ValueOf<typeof HEADER>;
}

class FirstGameWriter extends StageWriter {
  constructor(
    private readonly late: LateOffsets,
    report?: Reporter,
  ) {
    super(report);
    this.names = late.names;
  }

  write(stage: StageDocument): LateOffsets {
    const { groups, starts, race, golf } = stage;
    HEADER.write(this.out, this.late.header);
    const startsAt = this.starts(starts);
    const fallOutY = this.put('fallOutY', f32, stage.fallOutY);
    const keys = groups.map((group) => this.motion(group.keys));
    const tables = groups.map(
      ({ nameTable }) => this.list('nameTable', u32, [...nameTable.map((name) => this.nameAt(name)), 0]).offset,
    );
    const items = byKind((kind) => this.#items(kind, groups));
    const placed = {
      fixedScenery: this.#scenery('fixedScenery', stage.fixedScenery),
      tiltingScenery: this.#scenery('tiltingScenery', stage.tiltingScenery),
      race: race ? this.race(race, RACE) : 0,
      golf: golf ? this.#golf(golf) : 0,
      unknown8c: this.list('unknown8c', ENDING_RECORD, stage.unknown8c),
      groups: this.list(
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
    const collision = groups.map((group) => this.collision(group));
    return { header, collision, names: this.putNames(stage) };
  }

  #items(kind: ItemKind, groups: StageGroup[]): GroupedLists {
    const stored = (item: object): object =>
      'name' in item ? { ...item, name: this.nameAt(item.name as string) } : item;
    return this.grouped(
      kind,
      ITEMS[kind] as Layout<object>,
      groups.map((group) => (group[kind] as object[]).map(stored)),
    );
  }

  #scenery(step: string, objects: StageScenery[]): List {
    return this.scenery(step, objects, ANIMATION, (book) => this.put('flipBook', FLIP_BOOK, this.flipBook(book)));
  }

  #golf(golf: StageGolf): number {
    return this.put('golf', GOLF, { ...golf, motions: golf.motions.map((motion) => this.motion(motion)) });
  }
}

/** Leaves the lists as zeros, since only the places of the parts are wanted. */
class FirstGameMeasurer extends FirstGameWriter {
  constructor() {
    super({ names: new Map(), collision: [], header: HEADER.blank() });
  }

  protected override list<Item>(step: string, layout: Layout<Item>, items: Item[]): List {
    if (!Array.isArray(items) || items.length === 0) return super.list(step, layout, items);
    return { count: items.length, offset: this.out.reserve(items.length * layout.size) };
  }
}

/** Writes a stage definition, for `writeLz` to pack. One that was read from the first game's files gives the same bytes. */
export function writeStage(stage: StageDocument, options: DocumentOptions = {}): Uint8Array {
  const { report } = createContext(options);
  if (stage.smb2) return new SecondGameWriter(report).write(stage, stage.smb2);
  // Offsets point forwards too, so a first pass finds out where everything lands.
  const late = new FirstGameMeasurer().write(stage);
  const writer = new FirstGameWriter(late, report);
  writer.write(stage);
  return writer.out.finish();
}
