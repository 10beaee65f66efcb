import { areEqual, groupBy, maxOf, sumOf } from '../../../core/collections.js';
import { hasShear } from '../../../core/decompose.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import type { Mat4 } from '../../../core/matrix.js';
import { mirrorMatrix, mirrorZInPlace } from '../../../scene/handedness.js';
import { type FrameNodes, matrixChannels, shearFreeChannel } from '../../../scene/shear.js';
import type { Channel } from '../../../scene/types.js';
import { X } from '../codes.js';
import { forEachKey, isObject, type ObjectIndex } from '../document/objects.js';
import { D3DX_RATE, KEY_PATHS, KEY_WIDTHS } from '../document/templates.js';
import type { XObject } from '../document/types.js';

const FRAME_RATE = 30;

/** The keys of one kind for one frame. Matrices are as the file has them; other values are the Scene's. */
export interface Track {
  /** A Frame, or the name of one that the file lacks. */
  target: XObject | string;
  keyType: number;
  ticks: number[];
  values: Float32Array;
}

export interface TrackSet {
  name?: string;
  /** As the file declares it. */
  rate?: number;
  tracks: Track[];
}

function targetOf(animation: XObject, index: ObjectIndex): XObject | string | undefined {
  const inline = animation.children.find((child) => isObject(child, 'Frame'));
  const references = animation.children.filter(
    (child) => child.kind === 'reference' && !index.resolve(child, 'AnimationKey'),
  );
  return (
    references.map((reference) => index.first('Frame', reference)).find(Boolean) ?? (references[0] ?? inline)?.name
  );
}

/** The file's w, x, y, z is conjugated as well as left-handed. */
function convertRotations(values: Float32Array): void {
  for (let at = 0; at < values.length; at += 4) {
    const w = values[at];
    values[at] = values[at + 1];
    values[at + 1] = values[at + 2];
    values[at + 2] = 0 - values[at + 3];
    values[at + 3] = w;
  }
}

function joinBlocks(target: Track['target'], keyType: number, blocks: XObject[], report: Reporter): Track {
  const width = KEY_WIDTHS[keyType] ?? 0;
  const total = sumOf(blocks, ({ members }) => members.nKeys as number);
  const ticks = new Array<number>(total);
  let values = new Float32Array(total * width);
  let count = 0;
  for (const { members } of blocks) {
    const keys = members.keys as Float64Array;
    forEachKey(keys, (time, start, given) => {
      // A position or scale is sometimes padded to the four values of a rotation.
      if (width === 0 || (given !== width && !(given === 4 && width === 3))) return;
      for (let i = 0; i < width; i++) values[count * width + i] = keys[start + i];
      ticks[count++] = time;
    });
  }
  if (count < total) {
    report.add(X.DATA_IGNORED, `Keys of type ${keyType} have the wrong number of values.`, { count: total - count });
    ticks.length = count;
    values = values.slice(0, count * width);
  }
  if (KEY_PATHS[keyType] === 'rotation') convertRotations(values);
  if (KEY_PATHS[keyType] === 'translation') mirrorZInPlace(values);
  return { target, keyType, ticks, values };
}

function readTracks(animations: XObject[], index: ObjectIndex, report: Reporter): Track[] {
  const tracks: Track[] = [];
  for (const [target, group] of groupBy(animations, (animation) => targetOf(animation, index))) {
    const blocks = group.flatMap((animation) => index.children(animation, 'AnimationKey'));
    if (target === undefined) report.add(X.DATA_IGNORED, 'An Animation names no frame.', { count: blocks.length });
    else {
      const byType = groupBy(blocks, ({ members }) => members.keyType as number);
      for (const [keyType, ofType] of byType) tracks.push(joinBlocks(target, keyType, ofType, report));
    }
  }
  return tracks.filter((track) => track.ticks.length > 0);
}

/** One for each AnimationSet, and one more for any Animation that stands outside a set. */
export function readTrackSets(index: ObjectIndex, topObjects: XObject[], report: Reporter): TrackSet[] {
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
  return groups.map(({ animations, ...set }) => ({ ...set, tracks: readTracks(animations, index, report) }));
}

function matricesOf({ ticks, values }: Track): Mat4[] {
  return ticks.map((_, key) => mirrorMatrix(values, key * 16));
}

export function hasShearedKeys(track: Track): boolean {
  return track.keyType >= KEY_PATHS.length && matricesOf(track).some(hasShear);
}

/** Files without a rate count either D3DX's ticks or frames; the distance between their keys tells which. */
export function inferRate(tracks: Track[], report: Reporter): number {
  const steps = Float64Array.from(tracks.flatMap(({ ticks }) => ticks.slice(1).map((tick, key) => tick - ticks[key])));
  const rising = steps.filter((step) => step > 0).sort();
  const median = rising[rising.length >> 1] ?? 0;
  const last = maxOf(tracks, ({ ticks }) => maxOf(ticks, (tick) => tick));
  const rate = median >= 40 && last >= D3DX_RATE / 10 ? D3DX_RATE : FRAME_RATE;
  if (last > 0)
    report.add(X.RATE_GUESSED, `Keys are about ${plural(median, 'tick')} apart, so a second is taken to be ${rate}.`);
  return rate;
}

function trackToChannels(track: Track, times: Float32Array, nodes: FrameNodes): Channel[] {
  const path = KEY_PATHS[track.keyType];
  if (!path) return matrixChannels(nodes, times, matricesOf(track));
  const channel: Channel = { node: nodes.outer, path, interpolation: 'linear', times, values: track.values };
  return path === 'rotation' && nodes.inner !== nodes.outer ? [channel, shearFreeChannel(nodes.inner)] : [channel];
}

export function tracksToChannels(
  tracks: Track[],
  rate: number,
  nodesOf: (target: Track['target']) => FrameNodes[],
): Channel[] {
  const channels: Channel[] = [];
  let [ticks, times]: [number[], Float32Array] = [[], new Float32Array()];
  for (const track of tracks) {
    // Most tracks have the ticks of the one before, and a file has thousands.
    if (!areEqual(track.ticks, ticks)) {
      ({ ticks } = track);
      times = new Float32Array(ticks.map((tick) => tick / rate));
    }
    for (const nodes of nodesOf(track.target)) channels.push(...trackToChannels(track, times, nodes));
  }
  return channels;
}

export function reportMadeFrames(names: string[], report: Reporter): void {
  const message = `The clips move ${plural(names.length, 'frame')} that the file lacks, such as ${quote(names[0] ?? '')}.`;
  report.add(X.FRAMES_MADE, message, { count: names.length });
}
