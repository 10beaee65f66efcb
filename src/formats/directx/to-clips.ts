import { getOrCreate, maxOf } from '../../core/collections.js';
import { hasShear } from '../../core/decompose.js';
import { plural, quote, type Reporter } from '../../core/diagnostics.js';
import type { Mat4 } from '../../core/matrix.js';
import { mirrorMatrix, mirrorZ } from '../../scene/handedness.js';
import { type FrameNodes, matrixChannels, shearFreeChannel } from '../../scene/shear.js';
import type { Channel, ChannelPath } from '../../scene/types.js';
import { X } from './codes.js';
import { forEachKey, isObject, type ObjectIndex } from './objects.js';
import { KEY_WIDTHS } from './templates.js';
import type { XObject } from './types.js';

/** By keyType. The types after these are matrices. */
export const KEY_PATHS: readonly ChannelPath[] = ['rotation', 'scale', 'translation'];
export const D3DX_RATE = 4800;
const FRAME_RATE = 30;

/** The keys of one kind for one frame, with the file's own values. */
export interface Track {
  /** A Frame, or the name of one that the file lacks. */
  target: XObject | string;
  keyType: number;
  ticks: number[];
  values: number[];
}

export interface TrackSet {
  name?: string;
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

function readTracks(animations: XObject[], index: ObjectIndex, report: Reporter): Track[] {
  const byTarget = new Map<Track['target'], Map<number, Track>>();
  for (const animation of animations) {
    const target = targetOf(animation, index);
    for (const { members } of index.children(animation, 'AnimationKey')) {
      const [keyType, keys] = [members.keyType as number, members.keys as Float64Array];
      if (target === undefined) {
        report.add(X.DATA_IGNORED, 'An Animation names no frame.', { count: members.nKeys as number });
        continue;
      }
      const tracks = getOrCreate(byTarget, target, () => new Map<number, Track>());
      const { ticks, values } = getOrCreate(tracks, keyType, () => ({ target, keyType, ticks: [], values: [] }));
      forEachKey(keys, (time, start, width) => {
        // A position or scale is sometimes padded to the four values of a rotation.
        const wanted = KEY_WIDTHS[keyType];
        if (width !== wanted && !(width === 4 && wanted === 3)) {
          return report.add(X.DATA_IGNORED, `A key of type ${keyType} has ${plural(width, 'value')}.`);
        }
        ticks.push(time);
        for (let at = start; at < start + wanted; at++) values.push(keys[at]);
      });
    }
  }
  return [...byTarget.values()].flatMap((tracks) => [...tracks.values()]).filter((track) => track.ticks.length > 0);
}

/** One for each AnimationSet, and one more for any Animation that stands outside a set. */
export function readTrackSets(index: ObjectIndex, topObjects: XObject[], report: Reporter): TrackSet[] {
  const sets = index.objects.filter((object) => isObject(object, 'AnimationSet'));
  const groups = sets.map((set) => ({ name: set.name, animations: index.children(set, 'Animation') }));
  const used = new Set(groups.flatMap((group) => group.animations));
  const loose = topObjects.filter((object) => isObject(object, 'Animation') && !used.has(object));
  if (loose.length > 0) groups.push({ name: undefined, animations: loose });
  return groups.map(({ name, animations }) => ({ name, tracks: readTracks(animations, index, report) }));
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

/** The file's w, x, y, z is conjugated as well as left-handed. */
function convertRotations(values: number[]): Float32Array {
  const rotations = new Float32Array(values.length);
  for (let at = 0; at < values.length; at += 4) {
    rotations[at] = values[at + 1];
    rotations[at + 1] = values[at + 2];
    rotations[at + 2] = 0 - values[at + 3];
    rotations[at + 3] = values[at];
  }
  return rotations;
}

export function trackToChannels(track: Track, nodes: FrameNodes, rate: number): Channel[] {
  const times = new Float32Array(track.ticks.length);
  for (let key = 0; key < times.length; key++) times[key] = track.ticks[key] / rate;
  const path = KEY_PATHS[track.keyType];
  if (!path) return matrixChannels(nodes, times, matricesOf(track));
  const convert = {
    rotation: convertRotations,
    translation: mirrorZ,
    scale: (values: number[]) => new Float32Array(values),
  };
  const channel: Channel = {
    node: nodes.outer,
    path,
    interpolation: 'linear',
    times,
    values: convert[path](track.values),
  };
  return path === 'rotation' && nodes.inner !== nodes.outer ? [channel, shearFreeChannel(nodes.inner)] : [channel];
}

export function reportMadeFrames(names: string[], report: Reporter): void {
  const message = `The clips move ${plural(names.length, 'frame')} that the file lacks, such as ${quote(names[0] ?? '')}.`;
  report.add(X.FRAMES_MADE, message, { count: names.length });
}
