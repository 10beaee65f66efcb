import {
  AnimationClip,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  NumberKeyframeTrack,
  type Object3D,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from 'three';
import type { Keys } from '../scene/animation/pose.js';
import { clipDuration, sampleChannel } from '../scene/animation/pose.js';
import type { Channel, ChannelPath, Clip, SceneNode } from '../scene/types.js';

const PROPERTIES: Record<ChannelPath, string> = { translation: 'position', rotation: 'quaternion', scale: 'scale' };
const SAMPLES_PER_CURVE = 12;

/** three.js's own tracks have no tangents, so a curve is followed in short straight steps. */
function straightened(channel: Keys): Pick<Channel, 'times' | 'values'> {
  const keys = channel.times;
  const times = Float32Array.from({ length: (keys.length - 1) * SAMPLES_PER_CURVE + 1 }, (_, i) => {
    const key = Math.floor(i / SAMPLES_PER_CURVE);
    const span = (keys[key + 1] ?? keys[key]) - keys[key];
    return keys[key] + (span * (i % SAMPLES_PER_CURVE)) / SAMPLES_PER_CURVE;
  });
  return { times, values: Float32Array.from([...times].flatMap((time) => sampleChannel(channel, time))) };
}

function createTrack(channel: Keys, target: Object3D): KeyframeTrack {
  const { path, interpolation } = channel;
  const { times, values } = interpolation === 'cubic' ? straightened(channel) : channel;
  const Track = path === 'rotation' ? QuaternionKeyframeTrack : path ? VectorKeyframeTrack : NumberKeyframeTrack;
  const mode = interpolation === 'step' ? InterpolateDiscrete : InterpolateLinear;
  return new Track(`${target.name}.${path ? PROPERTIES[path] : 'morphTargetInfluences'}`, times, values, mode);
}

/** Tracks find their objects by name, so that a clip also plays on a clone of the model. */
export function createClip(
  clip: Clip,
  objects: ReadonlyMap<SceneNode, Object3D>,
  meshes: ReadonlyMap<SceneNode, Object3D[]>,
): AnimationClip {
  const tracks = clip.channels.flatMap((channel) => {
    const target = objects.get(channel.node);
    return target ? [createTrack(channel, target)] : [];
  });
  const morphs = (clip.morphs ?? []).flatMap((channel) =>
    (meshes.get(channel.node) ?? []).map((mesh) => createTrack(channel, mesh)),
  );
  return new AnimationClip(clip.name, clipDuration(clip), [...tracks, ...morphs]);
}
