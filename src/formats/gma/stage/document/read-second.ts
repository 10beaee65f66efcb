// A stage of Super Monkey Ball 2. Its records are found by offsets and counts alone, in whatever order they stand.
import { readAt, type ValueOf } from '../../../../core/binary/layout.js';
import { f32, u32, vec2 } from '../../../../core/binary/layout-values.js';
import type { Vec2 } from '../../../../core/math/vector.js';
import { recover } from '../../../../core/recover.js';
import { blankGroup, blankStage, GOLF, type List, PART_DRAWN, PLACE } from './layout.js';
import {
  BOUNDS,
  blankReference,
  byPlainKind,
  EFFECTS,
  FOG,
  INSTANCE,
  LEVEL,
  MARKER,
  MIRROR_PLANE,
  MOVING_LIGHT,
  PLAIN_KINDS,
  REFERENCE,
  SECOND_ANIMATION,
  SECOND_GOLF,
  SECOND_GROUP,
  SECOND_HEADER,
  SECOND_MIRROR,
  SECOND_RACE,
  SPECTATOR,
  SWITCH,
  WORMHOLE,
} from './layout-second.js';
import { StageReader } from './read-shared.js';
import { SECOND_GAME_HEADER_SIZE } from './sniff.js';
import type {
  SecondGameStage,
  StageDocument,
  StageFlipBook,
  StageGolf,
  StageGroup,
  StageItems,
  StageKey,
  StageMarker,
  StagePlace,
  StageReference,
  StageScenery,
  StageWormhole,
} from './types.js';

type Header = ValueOf<typeof SECOND_HEADER>;
type Referring = { name: string; reference: StageReference };

const MOST_STARTS = 16;

const offsetsOf = ({ count, offset }: List, size: number): number[] =>
  Array.from({ length: count }, (_, i) => offset + i * size);

export class SecondGameReader extends StageReader {
  readonly #usedReferences = new Set<number>();
  readonly #usedMarkers = new Set<number>();
  /** Each with its own offset. Until they are linked, `to` is an offset too. */
  readonly #wormholes: [number, StageWormhole][] = [];

  read(bytes: Uint8Array): StageDocument {
    const header = SECOND_HEADER.read(this.file);
    const groups = this.list('groups', header.groups, SECOND_GROUP, (stored) => this.#group(stored));
    for (const kind of [...PLAIN_KINDS, 'parts', 'mirrors', 'switches', 'wormholes', 'instances'] as const)
      this.compareCounts(kind, header[kind], groups);
    const numbers = new Map(this.#wormholes.map(([offset], number) => [offset, number]));
    for (const [, wormhole] of this.#wormholes) wormhole.to = numbers.get(wormhole.to as number);
    const scenery = (step: 'fixedScenery' | 'tiltingScenery'): StageScenery[] =>
      this.scenery(step, header[step], SECOND_ANIMATION, (at) => this.#effects(at));
    const stage = {
      ...blankStage(),
      firstSecond: header.firstSecond,
      lastSecond: header.lastSecond,
      fallOutY: readAt(this.file, header.fallOutY, 'fallOutY', f32),
      groups,
      fixedScenery: scenery('fixedScenery'),
      tiltingScenery: scenery('tiltingScenery'),
      race: this.race(header.race, SECOND_RACE),
      golf: this.follow('golf', header.golf, SECOND_GOLF, (stored) => this.#golf(stored)),
    };
    const known = this.#rest(header);

    // Neither the starts nor the unknown data have a stored length, so they reach as far as the next record.
    const { starts, fallOutY, unknown80, unknownD4 } = header;
    const bounds = [...this.visited, ...this.names.offsets, starts, fallOutY, unknown80, unknownD4];
    const endOf = (start: number): number =>
      bounds.reduce((end, at) => (at > start ? Math.min(end, at) : end), bytes.length);
    const unknownAt = (at: number): Uint8Array | undefined =>
      at >= SECOND_GAME_HEADER_SIZE && at < bytes.length ? Uint8Array.from(bytes.subarray(at, endOf(at))) : undefined;
    return {
      ...stage,
      starts: this.#starts(header, endOf(starts)),
      nameOrder: this.names.inFileOrder,
      smb2: { ...known, unknown80: unknownAt(unknown80), unknownD4: unknownAt(unknownD4) },
    };
  }

  #starts({ starts, fallOutY, unknown6c }: Header, end: number): StagePlace[] {
    const room = Math.floor((end - starts) / PLACE.size);
    const count = end === fallOutY && room <= MOST_STARTS ? room : Math.min(room, unknown6c, MOST_STARTS);
    return this.list('starts', { count: Math.max(1, count), offset: starts }, PLACE);
  }

  #rest(header: Header): SecondGameStage {
    const { world, unknown6c, unknown7c, unknownA5, unknownD8 } = header;
    const spare = <Item>(items: Item[], list: List, size: number, used: Set<number>): Item[] =>
      items.filter((_, i) => !used.has(list.offset + i * size));
    const references = this.list('references', header.references, REFERENCE, (stored) => this.#levels(stored));
    return {
      world,
      fog: this.follow('fog', header.fog, FOG),
      fogKeys: this.motion('fogKeys', header.fogKeys),
      spareReferences: spare(references, header.references, REFERENCE.size, this.#usedReferences),
      spareMarkers: spare(this.#markers(header.markers), header.markers, MARKER.size, this.#usedMarkers),
      spectators: this.list('spectators', header.spectators, SPECTATOR),
      movingLights: this.list('movingLights', header.movingLights, MOVING_LIGHT, (light) => ({
        ...light,
        keys: this.keys(light.keys),
      })),
      mirrorPlane: this.follow('mirrorPlane', header.mirrorPlane, MIRROR_PLANE),
      unknown6c,
      unknown7c,
      unknownA5,
      unknownD8,
    };
  }

  #group(stored: ValueOf<typeof SECOND_GROUP>): StageGroup {
    const plain = byPlainKind((kind, layout) => this.list(kind, stored[kind], layout));
    const wormholes = this.list('wormholes', stored.wormholes, WORMHOLE);
    for (const [i, offset] of offsetsOf(stored.wormholes, WORMHOLE.size).entries())
      this.#wormholes.push([offset, wormholes[i]]);
    const markers = this.#markers(stored.markers);
    for (const offset of offsetsOf(stored.markers, MARKER.size)) this.#usedMarkers.add(offset);
    return {
      ...blankGroup(),
      ...stored,
      ...(plain as Omit<StageItems, 'parts' | 'mirrors'>),
      ...this.collision(stored),
      keys: this.motion('keys', stored.keys),
      parts: this.list('parts', stored.parts, u32, (at) => ({
        flags: PART_DRAWN,
        unknown08: 0,
        ...this.#reference(at),
      })),
      mirrors: this.list('mirrors', stored.mirrors, SECOND_MIRROR, (mirror) => ({
        ...mirror,
        name: this.names.at(mirror.name),
      })),
      instances: this.list('instances', stored.instances, INSTANCE, (each) => ({
        ...each,
        ...this.#reference(each.reference),
      })),
      switches: this.list('switches', stored.switches, SWITCH),
      wormholes,
      markers,
      bounds: this.follow('bounds', stored.bounds, BOUNDS),
      scroll: this.#scroll(stored.scroll),
    };
  }

  #reference(offset: number): Referring {
    this.#usedReferences.add(offset);
    return (
      this.follow('reference', offset, REFERENCE, (stored) => this.#levels(stored)) ?? {
        name: '',
        reference: blankReference(),
      }
    );
  }

  #levels({ flags, levels }: ValueOf<typeof REFERENCE>): Referring {
    const [first, ...coarser] = this.list('levels', levels, LEVEL, (level) => ({
      ...level,
      name: this.names.at(level.name),
    }));
    const { name, ...finest } = first ?? { name: '', ...blankReference().finest };
    return { name, reference: { flags, finest, coarser } };
  }

  #markers(list: List): StageMarker[] {
    return this.list('markers', list, MARKER, (marker) => ({
      ...marker,
      name: this.names.at(marker.name),
      keys: this.keys(marker.keys),
    }));
  }

  /** The makers' compiler gives everything a scroll, mostly of zeros. */
  #scroll(offset: number): Vec2 | undefined {
    const scroll = this.follow('scroll', offset, vec2);
    return scroll?.some((speed) => speed !== 0) ? scroll : undefined;
  }

  #effects(offset: number): StageFlipBook | undefined {
    return this.follow('effects', offset, EFFECTS, (stored) => ({
      ...this.flipBook({ ...stored, unknown10: Uint8Array.of(0, 0, 0, 0, ...stored.unknown14) }),
      scroll: this.#scroll(stored.scroll),
    }));
  }

  /** The makers' compiler writes the hole's angles where the offsets belong. */
  #golf({ position, motions: offsets }: ValueOf<typeof SECOND_GOLF>): StageGolf {
    const motionAt = (at: number, i: number): StageKey[][] | undefined => {
      const keys = at >= SECOND_GAME_HEADER_SIZE && at % 4 === 0 ? recover(() => this.motion(i, at)) : undefined;
      return keys?.some(({ length }) => length > 0) ? keys : undefined;
    };
    const motions = offsets.map(motionAt);
    return {
      position,
      motions,
      unknown14: GOLF.blank().unknown14,
      unknown0c: offsets.map((at, i) => (motions[i] ? 0 : at)),
    };
  }
}
