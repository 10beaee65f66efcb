// `poseAtFrame` for every frame of a motion. It goes list by list, since most lists have no keys.
import { type Quat, quatDot } from '../../../../core/math/quaternion.js';
import { vec4At } from '../../../../core/math/vector.js';
import { quatFromAngles } from '../../../../formats/gma/rules/curves.js';
import type { ChannelPath } from '../../../../scene/types.js';
import { frameCount, keyTimeOf, LIST_AT, type Motion, RADIANS_PER_DEGREE, shows, valueAt } from '../rules/motion.js';

function keyTimes(motion: Motion): Float64Array {
  const times = new Float64Array(frameCount(motion) + 1);
  for (let frame = 0; frame < times.length; frame++) times[frame] = keyTimeOf(motion, frame);
  return times;
}

/** For each time, the values of `width` lists from `first` on. */
function sampleLists({ keys, rest }: Motion, times: Float64Array, first: number, width: number): Float64Array {
  const values = new Float64Array(times.length * width);
  for (let k = 0; k < width; k++) {
    const list = keys.at(first + k) ?? [];
    const usual = rest[first + k];
    for (let frame = 0; frame < times.length; frame++)
      values[frame * width + k] = list.length > 0 ? valueAt(list, times[frame]) : usual;
  }
  return values;
}

/** Each is in the hemisphere of the one before. */
function rotationsOf(degrees: Float64Array): Float32Array {
  const rotations = new Float32Array((degrees.length / 3) * 4);
  let rotation: Quat = [0, 0, 0, 1];
  for (let at = 0, out = 0; at < degrees.length; at += 3, out += 4) {
    const x = degrees[at];
    const y = degrees[at + 1];
    const z = degrees[at + 2];
    const isAsBefore =
      at > 0 && Object.is(x, degrees[at - 3]) && Object.is(y, degrees[at - 2]) && Object.is(z, degrees[at - 1]);
    if (!isAsBefore)
      rotation = quatFromAngles([x * RADIANS_PER_DEGREE, y * RADIANS_PER_DEGREE, z * RADIANS_PER_DEGREE]);
    const isFlipped = at > 0 && quatDot(rotation, vec4At(rotations, out - 4)) < 0;
    for (let k = 0; k < 4; k++) rotations[out + k] = isFlipped ? -rotation[k] : rotation[k];
  }
  return rotations;
}

/** `fades` has each frame's visibility and transparency. What the game hides has no size. */
function shownScales(given: Float64Array, fades: Float64Array): Float32Array {
  const scales = new Float32Array(given);
  for (let frame = 0; frame * 3 < scales.length; frame++) {
    if (shows(fades[2 * frame], fades[2 * frame + 1])) continue;
    for (let k = 0; k < 3; k++) scales[frame * 3 + k] = 0;
  }
  return scales;
}

export function sampleMotion(motion: Motion): Record<ChannelPath, Float32Array> {
  const times = keyTimes(motion);
  const lists = (first: number, width = 3): Float64Array => sampleLists(motion, times, first, width);
  return {
    translation: new Float32Array(lists(LIST_AT.POSITION)),
    rotation: rotationsOf(lists(LIST_AT.ROTATION)),
    scale: shownScales(lists(LIST_AT.SCALE), lists(LIST_AT.VISIBLE, 2)),
  };
}
