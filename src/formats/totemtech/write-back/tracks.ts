// A clip as the bone tracks of an ANIMATION. A curve that still gives the clip's motion keeps its keys.

import { areEqual, groupBy, maxOf } from '../../../core/collections.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { decompose } from '../../../core/math/decompose.js';
import {
  compose,
  identityMatrix,
  inverseOf,
  isIdentity,
  type Mat4,
  multiply,
  type Transform,
} from '../../../core/math/matrix.js';
import { type Quat, quatDot, slerp } from '../../../core/math/quaternion.js';
import { vec4At } from '../../../core/math/vector.js';
import { CHANNEL_PATHS, clipDuration, sampleChannel } from '../../../scene/animation/pose.js';
import { spendOnKeys } from '../../../scene/animation/resample.js';
import { linearChannel } from '../../../scene/animation/shear.js';
import type { Channel, ChannelPath, Clip, SceneNode } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { type Animation, BONE_TRACK, type BoneTrack, FRAMES_PER_SECOND } from '../document/records/animation.js';
import { KeyRange, MOST_SHORT, rotationCurve, vectorCurve } from '../from-scene/curves.js';
import type { DgcJob } from '../options.js';
import { composeGame, decomposeGame } from '../rules/transform.js';
import { type Keys, motionOf } from '../to-scene/clips.js';
import { asBlenderPlays, type Sampling, samplingOf } from './blender-curves.js';
import { type FittedBone, localMatrixOf, restOf, type SkeletonFit } from './skeleton-fit.js';

/** Half of what a key can tell apart. */
const TOLERANCE = 5e-4;
/** Whether a step at the very time of a sample has been taken depends on rounding. */
const INSTANTS = [0, 1e-4, -1e-4];
const MOST_FRAMES_BETWEEN_KEYS = 60;
const HALF_FRAME = 0.5 / FRAMES_PER_SECOND;

const isNear = (a: number[], b: number[], tolerance = TOLERANCE): boolean =>
  a.every((value, at) => Math.abs(value - b[at]) <= tolerance * Math.max(1, Math.abs(value) / 10));

function transformAt(rest: Transform, curves: Keys[], time: number): Transform {
  const { translation, rotation, scale } = rest;
  const transform: Record<ChannelPath, number[]> = { translation, rotation, scale };
  for (const keys of curves) transform[keys.path] = sampleChannel(keys, time);
  return transform as Transform;
}

/** A bone's local matrix as a transform in the game's order. Where the scale is 0, any rotation will do. */
function transformOf(matrix: Mat4): { transform: Transform; isExact: boolean } {
  const transform = decomposeGame(matrix);
  return { transform: transform ?? decompose(matrix), isExact: transform !== undefined };
}

/** Whether `matrix` is what `stored` gives, as far as one path goes. */
function agreesIn(path: ChannelPath, matrix: Mat4, stored: Transform): boolean {
  if (path === 'translation') return isNear(matrix.slice(12, 15), stored.translation);
  const axes = matrix.slice(0, 12);
  if (isNear(axes, composeGame(stored), 2 * TOLERANCE)) return true;
  const own = transformOf(matrix).transform;
  return isNear(axes, composeGame({ ...own, [path]: stored[path] }), 2 * TOLERANCE);
}

/** A rotation is the same with the opposite sign. */
function haveSameKeys(a: Keys, b: Keys): boolean {
  if (a.path !== b.path || a.interpolation !== b.interpolation || !areEqual(a.times, b.times)) return false;
  const signAt = (start: number): number =>
    a.path === 'rotation' ? Math.sign(quatDot(vec4At(a.values, start), vec4At(b.values, start))) : 1;
  return a.values.every((value, at) => Math.abs(value - signAt(at - (at % 4)) * b.values[at]) < 1e-6);
}

/** The frames that need a key, when those between are interpolated. */
function keyFrames(values: number[][], path: ChannelPath): number[] {
  const between = (from: number, to: number, frame: number): number[] => {
    const share = (frame - from) / (to - from);
    if (path === 'rotation') return slerp(values[from] as Quat, values[to] as Quat, share);
    return values[from].map((value, axis) => value + (values[to][axis] - value) * share);
  };
  const spans = (from: number, to: number): boolean => {
    for (let frame = from + 1; frame < to; frame++)
      if (!isNear(between(from, to, frame), values[frame], TOLERANCE / 2)) return false;
    return to - from <= MOST_FRAMES_BETWEEN_KEYS;
  };
  const frames = [0];
  for (let frame = 1; frame < values.length; frame++)
    if (frame === values.length - 1 || !spans(frames[frames.length - 1], frame + 1)) frames.push(frame);
  return frames;
}

/** Compares one clip with one ANIMATION, and writes the curves that differ. */
class TrackWriter {
  readonly #channels: Map<SceneNode, Channel[]>;
  /** After Blender, a bone has its scale only in the clips that had keys for it. */
  readonly #lostScales = new Map<SceneNode | undefined, Mat4 | undefined>();
  readonly #sampling?: Sampling;
  readonly #frameTimes: number[];
  readonly #range = new KeyRange();
  readonly #seconds: number;
  /** Where the clip ends, if the user has shortened it. */
  readonly #cut: number;

  constructor(
    private readonly clip: Clip,
    private readonly stored: Animation,
    private readonly fit: SkeletonFit,
    private readonly job: DgcJob,
  ) {
    this.#channels = groupBy(clip.channels, ({ node }) => node);
    const scaled = new Set(stored.boneTracks.flatMap(({ target, scale }) => (scale.keys.length > 1 ? target : [])));
    for (const { id, outer, lostScale } of fit.bones) if (!scaled.has(id)) this.#lostScales.set(outer, lostScale);
    const bones = new Set(fit.bones.map(({ id }) => id));
    const curves = stored.boneTracks.flatMap((track) => (bones.has(track.target) ? motionOf(track).channels : []));
    this.#sampling = samplingOf(clip, curves);
    const given = clipDuration(clip);
    const exported = Math.max(
      stored.seconds || 0,
      maxOf(curves, ({ times }) => times[times.length - 1]),
    );
    // Blender leaves out what follows its last whole frame.
    const isAsLong =
      given - exported <= HALF_FRAME + (this.#sampling?.delay ?? 0) &&
      exported - given <= Math.max(HALF_FRAME, 1.01 * (this.#sampling?.step ?? 0));
    this.#seconds = isAsLong ? stored.seconds : given;
    this.#cut = isAsLong ? Infinity : given;
    const frames = Math.round((isAsLong ? exported : given) * FRAMES_PER_SECOND);
    if (frames > MOST_SHORT)
      throw new RelicmeshError(TOTEM.CLIP_TOO_LONG, `${quote(clip.name)} lasts ${Math.round(given)} seconds.`);
    this.#frameTimes = Array.from({ length: frames + 1 }, (_, frame) => Math.fround(frame / FRAMES_PER_SECOND));
  }

  #matricesOf(bone: FittedBone, times: number[]): Mat4[] {
    const localAt = (node: SceneNode, time: number): Mat4 => {
      const local = compose(transformAt(node, this.#channels.get(node) ?? [], time));
      const lostScale = this.#lostScales.get(node);
      return lostScale ? multiply(local, lostScale) : local;
    };
    return times.map((time) => localMatrixOf(bone, this.fit, (node) => localAt(node, time)));
  }

  /** Whether the bone's node stands as it was exported, and has the stored curves key for key. It saves sampling them. */
  #isAsExported({ node, outer, parent, offset, bind }: FittedBone, curves: Keys[]): boolean {
    const above = this.fit.parents.get(node as SceneNode);
    if (node !== outer || !parent || above !== parent.node || this.#cut < Infinity) return false;
    const channels = this.#channels.get(node as SceneNode) ?? [];
    const isGiven = (keys: Keys): boolean => channels.some((channel) => haveSameKeys(channel, keys));
    const isInPlace =
      [offset, parent.offset].every((matrix) => isIdentity(matrix, 1e-5)) &&
      isNear(compose(node as SceneNode), composeGame(bind));
    return isInPlace && channels.length === curves.length && curves.every(isGiven);
  }

  /** The paths in which the clip is what the stored curves give, as the game plays them or as Blender does. */
  #uneditedPaths(bone: FittedBone, curves: Keys[]): readonly ChannelPath[] {
    if (this.#isAsExported(bone, curves)) return CHANNEL_PATHS;
    const { times = this.#frameTimes, delay = 0 } = this.#sampling ?? {};
    const matrices = this.#matricesOf(bone, times);
    const axes = multiply(
      inverseOf(bone.parent ? restOf(bone.parent) : identityMatrix()),
      this.fit.worlds.get(bone.outer as SceneNode) as Mat4,
    );
    const players = this.#sampling ? [curves.map((keys) => asBlenderPlays(keys, axes)), curves] : [curves];
    // The last key of a sampled clip may only restore its length: it then holds the pose, or closes the loop.
    const last = matrices[matrices.length - 1];
    const repeats = (other: Mat4): boolean => isNear(last, other, 1e-6);
    const isPadded =
      this.#sampling && matrices.length > 1 && [matrices[0], matrices[matrices.length - 2]].some(repeats);
    const compared = isPadded ? times.slice(0, -1) : times;
    const fitsLength = (path: ChannelPath): boolean =>
      curves.every((keys) => keys.path !== path || keys.times[keys.times.length - 1] <= this.#cut + HALF_FRAME);
    let edited = CHANNEL_PATHS;
    for (const played of players) {
      for (const early of new Set([delay, 0])) {
        let agreeing = edited.filter(fitsLength);
        for (let at = 0; at < compared.length && agreeing.length > 0; at++) {
          const storedAt = (instant: number): Transform =>
            transformAt(bone.bind, played, compared[at] - early + instant);
          if (isNear(matrices[at], composeGame(storedAt(0)))) continue;
          agreeing = agreeing.filter((path) =>
            INSTANTS.some((instant) => agreesIn(path, matrices[at], storedAt(instant))),
          );
        }
        edited = edited.filter((path) => !agreeing.includes(path));
      }
    }
    return CHANNEL_PATHS.filter((path) => !edited.includes(path));
  }

  #trackOf(bone: FittedBone, node: SceneNode, stored: BoneTrack): BoneTrack {
    const { report, budget } = this.job;
    const curves = motionOf(stored).channels;
    const unedited = this.#uneditedPaths(bone, curves);
    if (unedited.length === CHANNEL_PATHS.length) return stored;
    const poses = this.#matricesOf(bone, this.#frameTimes).map(transformOf);
    const where = `${quote(node.name)} in ${quote(this.clip.name)}`;
    if (!poses.every(({ isExact }) => isExact))
      report.add(TOTEM.SKELETON_KEPT, `The game cannot stretch ${where} as the clip does: it scales after it rotates.`);
    // A mirror can be in the rotation or in the scale, so the two are written together.
    const mirrors = [bone.bind, ...poses.map(({ transform }) => transform)].some(({ scale }) =>
      scale.some((factor) => factor < 0),
    );
    const isTurned = !(unedited.includes('rotation') && unedited.includes('scale'));
    const track = { ...stored };
    for (const path of CHANNEL_PATHS) {
      if (unedited.includes(path) && !(mirrors && isTurned && path !== 'translation')) continue;
      const values = poses.map(({ transform }): number[] => transform[path]);
      const frames = keyFrames(values, path);
      spendOnKeys(frames.length, budget);
      const times = Float32Array.from(frames, (frame) => this.#frameTimes[frame]);
      const channel = linearChannel(
        node,
        path,
        times,
        frames.map((frame) => values[frame]),
      );
      const source = { channel, subject: `the ${path} of ${where}`, report };
      if (path === 'rotation') track.rotation = rotationCurve(source);
      else track[path] = vectorCurve(source, this.#range);
    }
    return track;
  }

  write(): Animation {
    const boneTracks = [...this.stored.boneTracks];
    for (const [index, bone] of this.fit.bones.entries()) {
      this.job.signal?.throwIfAborted();
      if (!bone.node) continue;
      const place = boneTracks.findLastIndex(({ target }) => target === bone.id);
      const stored = boneTracks[place] ?? { ...BONE_TRACK.blank(), target: bone.id, index };
      const track = this.#trackOf(bone, bone.node, stored);
      if (track !== stored) boneTracks[place < 0 ? boneTracks.length : place] = track;
    }
    this.#range.check();
    return { ...this.stored, seconds: this.#seconds, boneTracks };
  }
}

/** `stored` with the motion of `clip`. Its events, its other tracks, and those of bones that the scene lacks stay. */
export function withMotion(stored: Animation, clip: Clip, fit: SkeletonFit, job: DgcJob): Animation {
  return new TrackWriter(clip, stored, fit, job).write();
}
