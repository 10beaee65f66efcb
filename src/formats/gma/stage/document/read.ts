import { type Layout, readAt, type ValueOf } from '../../../../core/binary/layout.js';
import { f32, u32 } from '../../../../core/binary/layout-values.js';
import { RecordReader } from '../../../../core/binary/records.js';
import { createContext, type DocumentOptions } from '../../../../core/context.js';
import { STAGE } from '../codes.js';
import {
  ANIMATION,
  byKind,
  ENDING_RECORD,
  FLIP_BOOK,
  GOLF,
  GROUP,
  HEADER,
  ITEM_KINDS,
  ITEMS,
  PLACE,
  RACE,
} from './layout.js';
import { readUntil } from './lists.js';
import { SecondGameReader } from './read-second.js';
import { StageReader } from './read-shared.js';
import { isSecondGame, looksLikeStage } from './sniff.js';
import type { StageDocument, StageGolf, StageGroup, StageItems, StageScenery } from './types.js';

class FirstGameReader extends StageReader {
  read(): StageDocument {
    const { file } = this;
    const header = HEADER.read(file);
    const scenery = (step: 'fixedScenery' | 'tiltingScenery'): StageScenery[] =>
      this.scenery(step, header[step], ANIMATION, (at) =>
        this.follow('flipBook', at, FLIP_BOOK, (book) => this.flipBook(book)),
      );
    const groups = this.list('groups', header.groups, GROUP, (stored) => this.#group(stored));
    for (const kind of ITEM_KINDS) this.compareCounts(kind, header[kind], groups);
    return {
      firstSecond: header.firstSecond,
      lastSecond: header.lastSecond,
      starts: this.list('starts', { count: header.startCount || 1, offset: header.starts }, PLACE),
      ...(header.startCount === 0 && { omitsStartCount: true }),
      fallOutY: readAt(file, header.fallOutY, 'fallOutY', f32),
      groups,
      fixedScenery: scenery('fixedScenery'),
      tiltingScenery: scenery('tiltingScenery'),
      race: this.race(header.race, RACE),
      golf: this.follow('golf', header.golf, GOLF, (stored) => this.#golf(stored)),
      unknown24: header.unknown24,
      unknown8c: this.list('unknown8c', header.unknown8c, ENDING_RECORD),
      unknown94: header.unknown94,
      nameOrder: this.names.inFileOrder,
    };
  }

  #group(stored: ValueOf<typeof GROUP>): StageGroup {
    const { file } = this;
    const named = (item: object): object =>
      'name' in item ? { ...item, name: this.names.at(item.name as number) } : item;
    const items = byKind((kind) => this.list(kind, stored[kind], ITEMS[kind] as Layout<object>, named));
    const nameOffsets = stored.nameTable
      ? file.field('nameTable', () => readUntil(file, stored.nameTable, u32, 0))
      : [];
    return {
      ...stored,
      ...(items as StageItems),
      ...this.collision(stored),
      keys: this.motion('keys', stored.keys),
      nameTable: nameOffsets.map((offset) => this.names.at(offset)),
    };
  }

  #golf(stored: ValueOf<typeof GOLF>): StageGolf {
    return { ...stored, motions: this.file.field('motions', () => stored.motions.map((at, i) => this.motion(i, at))) };
  }
}

/** Reads a stage definition of Super Monkey Ball or Super Monkey Ball 2, which `readLz` has unpacked. */
export function readStage(bytes: Uint8Array, options: DocumentOptions = {}): StageDocument {
  const file = new RecordReader(bytes, 'big', createContext(options));
  if (isSecondGame(bytes)) return new SecondGameReader(file).read(bytes);
  if (isSecondGame(bytes, true)) file.fail(STAGE.MONKEY_BALL_2, 'This is a stage of Super Monkey Ball Deluxe.');
  if (!looksLikeStage(bytes)) file.fail(STAGE.BAD_HEADER, 'The header is not that of a stage definition.');
  return new FirstGameReader(file).read();
}
