import {
  AnimationClip,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  type Object3D,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from 'three';
import { clipDuration, sampleChannel } from '../scene/pose.js';
import type { Channel, ChannelPath, Clip, SceneNode } from '../scene/types.js';

const PROPERTIES: Record<ChannelPath, string> = { translation: 'position', rotation: 'quaternion', scale: 'scale' };
const SAMPLES_PER_CURVE = 12;

/** three.js's own tracks have no tangents, so a curve is followed in short straight steps. */
function straightened(channel: Channel): Pick<Channel, 'times' | 'values'> {
  const keys = channel.times;
  const times = Float32Array.from({ length: (keys.length - 1) * SAMPLES_PER_CURVE + 1 }, (_, i) => {
    const key = Math.floor(i / SAMPLES_PER_CURVE);
    const span = (keys[key + 1] ?? keys[key]) - keys[key];
    return keys[key] + (span * (i % SAMPLES_PER_CURVE)) / SAMPLES_PER_CURVE;
  });
  return { times, values: Float32Array.from([...times].flatMap((time) => sampleChannel(channel, time))) };
}

function createTrack(channel: Channel, target: Object3D): KeyframeTrack {
  const { path, interpolation } = channel;
  const { times, values } = interpolation === 'cubic' ? straightened(channel) : channel;
  const Track = path === 'rotation' ? QuaternionKeyframeTrack : VectorKeyframeTrack;
  const mode = interpolation === 'step' ? InterpolateDiscrete : InterpolateLinear;
  return new Track(`${target.name}.${PROPERTIES[path]}`, times, values, mode);
}

/** Tracks find their objects by name, so that a clip also plays on a clone of the model. */
export function createClip(clip: Clip, objects: ReadonlyMap<SceneNode, Object3D>): AnimationClip {
  const tracks = clip.channels.flatMap((channel) => {
    const target = objects.get(channel.node);
    return target ? [createTrack(channel, target)] : [];
  });
  return new AnimationClip(clip.name, clipDuration(clip), tracks);
}
