// ANIMATIONs as clips, and the curves of their bone tracks as channels.

import { getOrCreate } from '../../../core/collections.js';
import { plural } from '../../../core/diagnostics.js';
import type { Budget } from '../../../core/limits.js';
import { shortestFloat32 } from '../../../core/text/decimal.js';
import { UniqueNames } from '../../../core/text/names.js';
import { decodeLatin1 } from '../../../core/text/text.js';
import { clipDuration, valueWidth } from '../../../scene/animation/pose.js';
import { type FrameNodes, linearChannel } from '../../../scene/animation/shear.js';
import type { Channel, Clip, Json } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import type { Names } from '../document/names.js';
import {
  type Animation,
  type BoneTrack,
  type Curve,
  FRAMES_PER_SECOND,
  type RotationKey,
  STEP_MODE,
  VECTOR_UNIT,
  type VectorKey,
} from '../document/records/animation.js';
import { symbolToJson } from '../document/symbols.js';
import type { TypedResource } from '../document/types.js';
import type { Library } from '../rules/library.js';
import { type AnimationUse, clipNameOf } from '../rules/models.js';
import { isUniform, type KeyEffects, rotationOfKey } from '../rules/transform.js';

export type Keys = Omit<Channel, 'node'>;

export interface Motion extends KeyEffects {
  channels: Keys[];
}

const timesOf = (keys: { frame: number }[]): Float32Array =>
  Float32Array.from(keys, ({ frame }) => frame / FRAMES_PER_SECOND);

function vectorKeys(path: 'translation' | 'scale', { mode, keys }: Curve<VectorKey>): Keys {
  const isStep = mode === STEP_MODE;
  const values = new Float32Array(keys.length * (isStep ? 3 : 9));
  let at = 0;
  const put = (vector: number[], factor: number): void => {
    for (const value of vector) values[at++] = value * VECTOR_UNIT * factor;
  };
  // The game's tangents are for a whole segment, and glTF's for a second.
  const segmentsPerSecond = (segment: number): number => {
    const frames = segment >= 0 && segment + 1 < keys.length ? keys[segment + 1].frame - keys[segment].frame : 0;
    return frames > 0 ? FRAMES_PER_SECOND / frames : 0;
  };
  keys.forEach(({ value, tangentIn, tangentOut }, key) => {
    if (!isStep) put(tangentIn, segmentsPerSecond(key - 1));
    put(value, 1);
    if (!isStep) put(tangentOut, segmentsPerSecond(key));
  });
  return { path, interpolation: isStep ? 'step' : 'cubic', times: timesOf(keys), values };
}

function rotationKeys({ keys }: Curve<RotationKey>): Keys {
  const values = new Float32Array(keys.length * 4);
  for (const [index, key] of keys.entries()) values.set(rotationOfKey(key), index * 4);
  return { path: 'rotation', interpolation: 'linear', times: timesOf(keys), values };
}

function stretches({ mode, keys }: Curve<VectorKey>): boolean {
  const isEven = ([x, y, z]: number[]): boolean => mode === STEP_MODE || Math.max(x, y, z) - Math.min(x, y, z) <= 2;
  return !keys.every(({ value, tangentIn, tangentOut }) => isUniform(value) && isEven(tangentIn) && isEven(tangentOut));
}

/** As in the game, a curve with fewer than two keys moves nothing. */
export function motionOf({ translation, rotation, scale }: BoneTrack): Motion {
  const [moves, turn, scales] = [translation, rotation, scale].map(({ keys }) => keys.length >= 2);
  const channels: Keys[] = [];
  if (moves) channels.push(vectorKeys('translation', translation));
  if (turn) channels.push(rotationKeys(rotation));
  if (scales) channels.push(vectorKeys('scale', scale));
  return { channels, turn, stretch: scales && stretches(scale) };
}

/** The channel with one more key, which holds its last value until `time`. */
function heldUntil(channel: Channel, time: number): Channel {
  const width = valueWidth(channel.path);
  const lastKey = channel.values.slice(channel.interpolation === 'cubic' ? -3 * width : -width);
  if (channel.interpolation === 'cubic') lastKey.fill(0, 0, width);
  const values = new Float32Array(channel.values.length + lastKey.length);
  values.set(channel.values);
  values.set(lastKey, channel.values.length);
  return { ...channel, times: Float32Array.from([...channel.times, time]), values };
}

interface ClipInProgress {
  clip: Clip;
  animation: TypedResource<'ANIMATION'>;
  symbols: Set<number>;
  /** A bone of the first skeleton that plays it. */
  anyBone: FrameNodes;
}

function describeEvents({ boneTracks }: Animation, names: Names): Json[] {
  return boneTracks.flatMap(({ target, events }) =>
    events.keys.flatMap(({ frame, events }) =>
      events.map(({ code, value, text, argument }) => ({
        bone: names.nameOf(target),
        frame,
        code,
        value,
        text: text && decodeLatin1(text),
        argument: argument === 0 ? undefined : names.nameOf(argument),
      })),
    ),
  );
}

/** One clip for each ANIMATION, which moves every skeleton that lists it. */
/** Roughly the bytes that a channel takes in a scene. */
export const CHANNEL_COST = 256;

export class ClipConverter {
  readonly #clips = new Map<number, ClipInProgress>();
  readonly #motions = new Map<BoneTrack, Motion>();
  readonly #names = new UniqueNames();

  constructor(
    private readonly library: Library,
    private readonly budget: Budget,
  ) {}

  #motionOf(track: BoneTrack): Motion {
    return getOrCreate(this.#motions, track, () => motionOf(track));
  }

  /** For each bone, whether any of the animations turns it, and whether any stretches it. */
  survey(uses: AnimationUse[]): Map<number, KeyEffects> {
    const bones = new Map<number, KeyEffects>();
    for (const { boneTracks } of uses.map(({ animation }) => animation.data)) {
      this.budget.spend((1 + boneTracks.length) * CHANNEL_COST, 'The scene');
      for (const track of boneTracks) {
        const known = bones.get(track.target);
        const { turn, stretch } = this.#motionOf(track);
        bones.set(track.target, { turn: turn || known?.turn === true, stretch: stretch || known?.stretch === true });
      }
    }
    return bones;
  }

  /** As in the game, tracks for bones that the skeleton lacks are passed over. */
  play(uses: AnimationUse[], bones: Map<number, FrameNodes>): void {
    const [anyBone] = bones.values();
    for (const use of anyBone ? uses : []) {
      const { animation } = use;
      const { clip, symbols } = getOrCreate(this.#clips, animation.id, () => {
        const name = this.#names.take(clipNameOf(use, this.library));
        return {
          clip: { name, channels: [], frameRate: FRAMES_PER_SECOND },
          animation,
          symbols: new Set<number>(),
          anyBone,
        };
      });
      for (const symbol of use.symbols) symbols.add(symbol);
      for (const track of animation.data.boneTracks) {
        const bone = bones.get(track.target);
        if (!bone) continue;
        for (const keys of this.#motionOf(track).channels) {
          this.budget.spend(CHANNEL_COST + keys.values.byteLength, 'The scene');
          clip.channels.push({ ...keys, node: keys.path === 'rotation' ? bone.inner : bone.outer });
        }
      }
    }
  }

  /** A clip of glTF ends with its last key, and cannot be empty; so one channel is held to the animation's end. */
  #finish({ clip, animation, anyBone: { outer } }: ClipInProgress): Clip {
    const { seconds } = animation.data;
    const [first = linearChannel(outer, 'translation', Float32Array.of(0), [outer.translation]), ...rest] =
      clip.channels;
    const endsEarly = Number.isFinite(seconds) && seconds - clipDuration(clip) > 0.5 / FRAMES_PER_SECOND;
    return { ...clip, channels: [endsEarly ? heldUntil(first, seconds) : first, ...rest] };
  }

  #describe({ clip, animation: { id, data }, symbols }: ClipInProgress): Json {
    const { names, context } = this.library;
    const count = data.visibilityTracks.length + data.materialTracks.length;
    const message = `${this.library.label(id)} has ${plural(count, 'track')} of visibility or materials.`;
    context.report.add(TOTEM.NOT_CONVERTED, message, { count });
    return {
      clip: clip.name,
      name: names.nameOf(id),
      symbols: [...symbols].map(symbolToJson),
      seconds: shortestFloat32(data.seconds),
      flags: data.flags,
      events: describeEvents(data, names),
      visibility: data.visibilityTracks.map(({ target, visible }) => ({
        part: names.nameOf(target),
        keys: visible.keys.map(({ frame, value }) => ({ frame, visible: value !== 0 })),
      })),
    };
  }

  /** The clips, and for each what glTF cannot hold. */
  finish(): { clips: Clip[]; extras: Json[] } {
    const all = [...this.#clips.values()];
    return { clips: all.map((each) => this.#finish(each)), extras: all.map((each) => this.#describe(each)) };
  }
}
