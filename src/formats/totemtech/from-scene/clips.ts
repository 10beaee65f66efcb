import { groupBy } from '../../../core/collections.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import type { Budget } from '../../../core/limits.js';
import { encodeLatin1 } from '../../../core/text/text.js';
import { CHANNEL_PATHS, clipDuration } from '../../../scene/animation/pose.js';
import { spendOnKeys, spendOnResampling } from '../../../scene/animation/resample.js';
import { linearChannel } from '../../../scene/animation/shear.js';
import { SCENE } from '../../../scene/codes.js';
import type { Channel, ChannelPath, Clip, Scene, SceneNode } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import {
  ANIMATION,
  BONE_TRACK,
  type BoneTrack,
  EVENTS_WITH_TEXT,
  FRAMES_PER_SECOND,
} from '../document/records/animation.js';
import type { TableEntry } from '../document/records/lod.js';
import { symbolFromJson } from '../document/symbols.js';
import type { TypedResource } from '../document/types.js';
import type { AnimationExtras, EventExtras } from '../extras.js';
import { animationsInExtras } from '../extras.js';
import { type CurveSource, KeyRange, MOST_SHORT, rotationCurve, vectorCurve } from './curves.js';
import type { NewResources } from './new-resources.js';
import type { PlannedBone } from './skins.js';

interface ClipTarget {
  animation: TypedResource<'ANIMATION'>;
  channels: Map<SceneNode, Channel[]>;
  /** The symbols that the clip had in an archive; else the one that is its name. */
  symbols: number[];
  /** By the name of their bone. */
  events: Map<string | undefined, EventExtras[]>;
}

/** Makes one ANIMATION of each clip, with the tracks of every rig that it moves. */
export class AnimationMaker {
  /** The channels of all clips, by node. */
  readonly channels: Map<SceneNode, Channel[]>;
  readonly range = new KeyRange();
  readonly #targets = new Map<Clip, ClipTarget>();
  readonly #extras: Map<string | undefined, AnimationExtras>;

  constructor(
    scene: Scene,
    private readonly made: NewResources,
    private readonly budget: Budget,
  ) {
    const channels = scene.clips.flatMap((clip) => clip.channels);
    spendOnResampling(channels, FRAMES_PER_SECOND, budget);
    this.channels = groupBy(channels, ({ node }) => node);
    this.#extras = new Map(animationsInExtras(scene, made.report).animations.map((extras) => [extras.clip, extras]));
    for (const clip of scene.clips) this.#targets.set(clip, this.#start(clip));
  }

  #start(clip: Clip): ClipTarget {
    const { made } = this;
    const seconds = clipDuration(clip);
    if (Math.ceil(seconds * FRAMES_PER_SECOND) > MOST_SHORT) {
      throw new RelicmeshError(TOTEM.CLIP_TOO_LONG, `${quote(clip.name)} lasts ${Math.round(seconds)} seconds.`);
    }
    const extras = this.#extras.get(clip.name);
    if (extras?.visibility.length) {
      made.report.add(SCENE.FEATURE_DROPPED, `The visibility tracks of ${quote(clip.name)} are not written.`);
    }
    const data = { ...ANIMATION.blank(), seconds, flags: extras?.flags ?? 0 };
    const namesake = symbolFromJson(clip.name);
    return {
      animation: made.add('ANIMATION', made.name('ANIMATION', clip.name, extras?.name), data),
      channels: groupBy(clip.channels, ({ node }) => node),
      symbols: extras?.symbols ?? (namesake === undefined ? [] : [namesake]),
      events: groupBy(extras?.events ?? [], ({ bone }) => bone),
    };
  }

  #eventKeys(events: EventExtras[]): BoneTrack['events']['keys'] {
    const { names, report } = this.made;
    const byFrame = groupBy(events, ({ frame }) => frame);
    const keys = [...byFrame].map(([frame, fields]) => ({
      frame,
      events: fields.map(({ code, value, text = '', argument }) => ({
        code,
        value,
        text: EVENTS_WITH_TEXT.includes(code) ? encodeLatin1(text, report) : undefined,
        argument: argument ? names.enter(argument) : 0,
      })),
    }));
    return keys.sort((a, b) => a.frame - b.frame);
  }

  /** Undefined for a bone that the clip leaves in the bind pose. */
  #trackOf(
    { id, node, paths, rest }: PlannedBone,
    index: number,
    clip: Clip,
    target: ClipTarget,
  ): BoneTrack | undefined {
    const sourceOf = (path: ChannelPath): CurveSource | undefined => {
      const own = paths.includes(path)
        ? target.channels.get(node)?.find((channel) => channel.path === path)
        : undefined;
      const channel = own ?? (rest && linearChannel(node, path, Float32Array.of(0), [rest[path]]));
      const subject = `the ${path} of ${quote(node.name)} in ${quote(clip.name)}`;
      return channel && { channel, subject, report: this.made.report };
    };
    const [translation, rotation, scale] = CHANNEL_PATHS.map(sourceOf);
    const events = paths.includes('translation') ? target.events.get(node.name) : undefined;
    if (!(translation || rotation || scale || events)) return undefined;
    const track = { ...BONE_TRACK.blank(), target: id, index };
    if (translation) track.translation = vectorCurve(translation, this.range);
    if (rotation) track.rotation = rotationCurve(rotation);
    if (scale) track.scale = vectorCurve(scale, this.range);
    if (events) track.events.keys = this.#eventKeys(events);
    return track;
  }

  /** Adds a rig's tracks to the animations that move it, and returns its animation table. */
  animate(bones: PlannedBone[]): TableEntry[] {
    const moving = [...this.#targets].filter(([, { channels }]) => bones.some(({ node }) => channels.has(node)));
    // A bone that rests away from its bind pose has keys in every clip.
    spendOnKeys(moving.length * bones.filter(({ rest }) => rest).length * CHANNEL_PATHS.length * 2, this.budget);
    const taken = new Set(moving.flatMap(([, { symbols }]) => symbols));
    let free = 0;
    return moving.flatMap(([clip, target]) => {
      const { id, data } = target.animation;
      for (const [index, bone] of bones.entries()) {
        const track = this.#trackOf(bone, index, clip, target);
        if (track) data.boneTracks.push(track);
      }
      while (taken.has(free)) free++;
      return (target.symbols.length > 0 ? target.symbols : [free++]).map((symbol) => ({ symbol, id }));
    });
  }
}
