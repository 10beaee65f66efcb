import { areEqual, getOrCreate, groupBy, maxOf, sumOf } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import type { Budget } from '../../../core/limits.js';
import { hasShear } from '../../../core/math/decompose.js';
import { type FrameNodes, matrixChannels, shearFreeChannel } from '../../../scene/animation/shear.js';
import { MIRRORED_ELEMENTS } from '../../../scene/geometry/handedness.js';
import type { Channel } from '../../../scene/types.js';
import { X } from '../codes.js';
import { isObject, type ObjectIndex, type XChild } from '../document/objects.js';
import { D3DX_RATE, KEY_PATHS, KEY_WIDTHS } from '../document/templates.js';
import type { XObject } from '../document/types.js';

const FRAME_RATE = 30;

/** The keys of one kind for one frame. The values are in the Scene's axes. */
export interface Track {
  /** A Frame, or the name of one that the file lacks. */
  target: XObject | string;
  keyType: number;
  ticks: Int32Array;
  values: Float32Array;
}

export interface TrackSet {
  name?: string;
  /** As the file declares it. */
  rate?: number;
  tracks: Track[];
}

/** An Animation's frame, and its AnimationKeys. */
function partsOf(animation: XObject, index: ObjectIndex): { target?: Track['target']; blocks: XObject[] } {
  const blocks: XObject[] = [];
  let frame: XObject | undefined;
  let reference: XChild | undefined;
  let inline: XChild | undefined;
  for (const child of animation.children) {
    const block = index.resolve(child, 'AnimationKey');
    if (block) blocks.push(block);
    else if (child.kind === 'reference') {
      reference ??= child;
      frame ??= index.first('Frame', child);
    } else if (isObject(child, 'Frame')) inline ??= child;
  }
  return { target: frame ?? (reference ?? inline)?.name, blocks };
}

const keyTypeOf = ({ members }: XObject): number => members.keyType as number;
const keyCountOf = ({ members }: XObject): number => members.nKeys as number;
const widthOf = (keyType: number): number => KEY_WIDTHS[keyType] ?? 0;

/** For each type of key and each of its numbers in the file: 1 if it changes sign in the Scene's axes. */
const NEGATED = [[3], [], [2], MIRRORED_ELEMENTS, MIRRORED_ELEMENTS].map((numbers: number[], type) =>
  new Uint8Array(KEY_WIDTHS[type]).map((_, i) => Number(numbers.includes(i))),
);
/** Likewise, its place in the Scene's key. A rotation is w, x, y, z, and is conjugated as well as left-handed. */
const PLACES = KEY_WIDTHS.map((width, type) =>
  new Uint8Array(width).map((_, i) => (KEY_PATHS[type] === 'rotation' ? (i + 3) % 4 : i)),
);

/**
 * Copies the keys that have the right number of values to a track, in the Scene's axes, from its key `first` on.
 * Returns the number of the next. It is one pass, since a file may have a million keys.
 */
function copyKeys(keys: Float64Array, { keyType, ticks, values }: Track, first: number): number {
  const width = widthOf(keyType);
  const negated = NEGATED[keyType];
  const places = PLACES[keyType];
  let count = first;
  // The reader has checked that times and widths are whole; as integers they need no boxing.
  for (let at = 0; width > 0 && at < keys.length; at += (keys[at + 1] | 0) + 2) {
    const given = keys[at + 1];
    // A position or scale is sometimes padded to the four values of a rotation.
    if (given !== width && !(given === 4 && width === 3)) continue;
    for (let i = 0; i < width; i++) {
      const value = keys[at + 2 + i];
      values[count * width + places[i]] = negated[i] === 1 ? 0 - value : value;
    }
    ticks[count++] = keys[at] | 0;
  }
  return count;
}

/** Hands out the parts of two arrays, since a file may have thousands of short tracks. */
class TrackMemory {
  readonly #ticks: Int32Array;
  readonly #values: Float32Array;
  #keysTaken = 0;
  #valuesTaken = 0;

  constructor(blocks: XObject[], budget: Budget) {
    const keyCount = sumOf(blocks, keyCountOf);
    const valueCount = sumOf(blocks, (block) => keyCountOf(block) * widthOf(keyTypeOf(block)));
    // References may use one block any number of times.
    budget.spend((keyCount + valueCount) * 4, "A clip's keys");
    this.#ticks = new Int32Array(keyCount);
    this.#values = new Float32Array(valueCount);
  }

  take(target: Track['target'], keyType: number, keyCount: number): Track {
    const ticks = this.#ticks.subarray(this.#keysTaken, this.#keysTaken + keyCount);
    const values = this.#values.subarray(this.#valuesTaken, this.#valuesTaken + keyCount * widthOf(keyType));
    this.#keysTaken += ticks.length;
    this.#valuesTaken += values.length;
    return { target, keyType, ticks, values };
  }
}

function joinBlocks(track: Track, blocks: XObject[], report: Reporter): Track {
  const { keyType, ticks, values } = track;
  let count = 0;
  for (const { members } of blocks) count = copyKeys(members.keys as Float64Array, track, count);
  if (count === ticks.length) return track;
  const message = `Keys of type ${keyType} have the wrong number of values.`;
  report.add(X.DATA_IGNORED, message, { count: ticks.length - count });
  return { ...track, ticks: ticks.slice(0, count), values: values.slice(0, count * widthOf(keyType)) };
}

function readTracks(animations: XObject[], index: ObjectIndex, { budget, report }: Context): Track[] {
  const byTarget = new Map<Track['target'] | undefined, XObject[]>();
  const all: XObject[] = [];
  for (const animation of animations) {
    const { target, blocks } = partsOf(animation, index);
    const own = getOrCreate(byTarget, target, () => []);
    for (const block of blocks) {
      own.push(block);
      all.push(block);
    }
  }
  const memory = new TrackMemory(all, budget);
  const tracks: Track[] = [];
  for (const [target, blocks] of byTarget) {
    if (target === undefined) report.add(X.DATA_IGNORED, 'An Animation names no frame.', { count: blocks.length });
    else {
      for (const [keyType, ofType] of groupBy(blocks, keyTypeOf))
        tracks.push(joinBlocks(memory.take(target, keyType, sumOf(ofType, keyCountOf)), ofType, report));
    }
  }
  // Most tracks have the ticks of the one before, and a file has thousands; so they share the list.
  for (let i = 1; i < tracks.length; i++) {
    if (areEqual(tracks[i].ticks, tracks[i - 1].ticks)) tracks[i].ticks = tracks[i - 1].ticks;
  }
  return tracks.filter((track) => track.ticks.length > 0);
}

/** One for each AnimationSet, and one more for any Animation that stands outside a set. */
export function readTrackSets(index: ObjectIndex, topObjects: XObject[], context: Context): TrackSet[] {
  const rateIn = (object: XObject): number =>
    isObject(object, 'AnimTicksPerSecond') ? (object.members.AnimTicksPerSecond as number) : 0;
  // A rate holds for the sets after it, and the first for any before.
  let rate = index.objects.map(rateIn).find(Boolean);
  const groups: { name?: string; rate?: number; animations: XObject[] }[] = [];
  for (const object of index.objects) {
    rate = rateIn(object) || rate;
    if (isObject(object, 'AnimationSet'))
      groups.push({ name: object.name, rate, animations: index.children(object, 'Animation') });
  }
  const used = new Set(groups.flatMap((group) => group.animations));
  const loose = topObjects.filter((object) => isObject(object, 'Animation') && !used.has(object));
  if (loose.length > 0) groups.push({ rate, animations: loose });
  return groups.map(({ animations, ...set }) => ({ ...set, tracks: readTracks(animations, index, context) }));
}

export function hasShearedKeys(track: Track): boolean {
  return track.keyType >= KEY_PATHS.length && hasShear(track.values);
}

type TickList = [ticks: Int32Array, uses: number];

/** The median of the distances from one key to a later one, or 0. */
function medianStep(lists: TickList[]): number {
  const counts = new Map<number, number>();
  for (const [ticks, uses] of lists) {
    for (let key = 1; key < ticks.length; key++) {
      const step = ticks[key] - ticks[key - 1];
      if (step > 0) counts.set(step, (counts.get(step) ?? 0) + uses);
    }
  }
  let toPass = sumOf(counts.values(), (count) => count) >> 1;
  for (const [step, count] of [...counts].sort(([a], [b]) => a - b)) {
    toPass -= count;
    if (toPass < 0) return step;
  }
  return 0;
}

/** Files without a rate count either D3DX's ticks or frames; the distance between their keys tells which. */
export function inferRate(tracks: Track[], report: Reporter): number {
  const lists = [...groupBy(tracks, ({ ticks }) => ticks)].map(([ticks, { length }]): TickList => [ticks, length]);
  const median = medianStep(lists);
  const last = maxOf(lists, ([ticks]) => ticks.toSorted()[ticks.length - 1]);
  const rate = median >= 40 && last >= D3DX_RATE / 10 ? D3DX_RATE : FRAME_RATE;
  if (last > 0)
    report.add(X.RATE_GUESSED, `Keys are about ${plural(median, 'tick')} apart, so a second is taken to be ${rate}.`);
  return rate;
}

function trackToChannels(track: Track, times: Float32Array, nodes: FrameNodes): Channel[] {
  const path = KEY_PATHS[track.keyType];
  if (!path) return matrixChannels(nodes, times, track.values);
  const channel: Channel = { node: nodes.outer, path, interpolation: 'linear', times, values: track.values };
  return path === 'rotation' && nodes.inner !== nodes.outer ? [channel, shearFreeChannel(nodes.inner)] : [channel];
}

export function tracksToChannels(
  tracks: Track[],
  rate: number,
  nodesOf: (target: Track['target']) => FrameNodes[],
): Channel[] {
  const channels: Channel[] = [];
  let ticks: Int32Array = new Int32Array();
  let times: Float32Array = new Float32Array();
  for (const track of tracks) {
    if (!areEqual(track.ticks, ticks)) {
      ({ ticks } = track);
      times = Float32Array.from(ticks, (tick) => tick / rate);
    }
    for (const nodes of nodesOf(track.target)) channels.push(...trackToChannels(track, times, nodes));
  }
  return channels;
}

export function reportMadeFrames(names: string[], report: Reporter): void {
  const message = `The clips move ${plural(names.length, 'frame')} that the file lacks, such as ${quote(names[0] ?? '')}.`;
  report.add(X.FRAMES_MADE, message, { count: names.length });
}
