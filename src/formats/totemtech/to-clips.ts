import { getOrCreate } from '../../core/collections.js';
import { shortestFloat32 } from '../../core/decimal.js';
import { plural } from '../../core/diagnostics.js';
import type { Budget } from '../../core/limits.js';
import { UniqueNames } from '../../core/names.js';
import { decodeLatin1 } from '../../core/text.js';
import { clipDuration } from '../../scene/pose.js';
import { type FrameNodes, linearChannel } from '../../scene/shear.js';
import type { Clip, Json } from '../../scene/types.js';
import { TOTEM } from './codes.js';
import type { Library } from './library.js';
import type { Names } from './names.js';
import { type Animation, type BoneTrack, FRAMES_PER_SECOND } from './records/animation.js';
import { symbolToJson } from './symbols.js';
import { type AnimationUse, clipNameOf } from './tables.js';
import { heldUntil, type Motion, motionOf } from './to-curves.js';
import type { KeyEffects } from './transform.js';
import type { TypedResource } from './types.js';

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
        const [known, { turn, stretch }] = [bones.get(track.target), this.#motionOf(track)];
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
        return { clip: { name, channels: [] }, animation, symbols: new Set<number>(), anyBone };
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
