// glTF cannot aim a joint at a target, so each frame of a motion is worked out and stored.
import { sumOf } from '../../../../core/collections.js';
import type { Context } from '../../../../core/context.js';
import { lengthOf, subtract } from '../../../../core/math/vector.js';
import type { Skeleton } from '../../../../formats/gma/monkey/document/skeletons.js';
import { FRAME_RATE } from '../../../../formats/gma/rules/curves.js';
import { linearChannel } from '../../../../scene/animation/shear.js';
import type { Channel, Clip } from '../../../../scene/types.js';
import type { NamedMotion } from '../motion-files.js';
import { poseOf } from '../pose.js';
import { JOINT, type MonkeyRig } from './rig.js';

/** With the matrices that it takes to work one out. */
const BYTES_PER_FRAME = 8192;
const TOLERANCE = 1e-5;
const AT_START = Float32Array.of(0);

function clipOf(motion: NamedMotion, skeleton: Skeleton, { joints }: MonkeyRig): Clip {
  const times = new Float32Array(Math.max(1, motion.frames)).map((_, frame) => frame / FRAME_RATE);
  const poses = Array.from(times, (_, frame) => poseOf(skeleton, motion, frame + 1));
  const channels = [...joints].flatMap(([joint, { node, offset }]): Channel[] => {
    const rotations = poses.map((pose) => pose.rotations[joint]);
    const [first] = rotations;
    const isStill = rotations.every((rotation) => rotation.every((value, i) => Math.abs(value - first[i]) < TOLERANCE));
    // A joint that holds still keeps one key, since in Blender a bone without any stays as the last clip left it.
    const turning = linearChannel(node, 'rotation', isStill ? AT_START : times, isStill ? [first] : rotations);
    // The root has every key, and so gives the clip its length.
    const positions = joint === JOINT.ROOT && poses.map(({ position }) => position);
    if (positions) return [linearChannel(node, 'translation', times, positions), turning];
    const isInPlace = lengthOf(subtract(node.translation, offset)) < TOLERANCE;
    return isInPlace ? [turning] : [linearChannel(node, 'translation', AT_START, [offset]), turning];
  });
  return { name: motion.name, channels, frameRate: FRAME_RATE };
}

export function clipsOf(motions: NamedMotion[], skeleton: Skeleton, rig: MonkeyRig, context: Context): Clip[] {
  context.budget.spend(sumOf(motions, ({ frames }) => frames + 1) * BYTES_PER_FRAME, 'Working out the motions');
  return motions.map((motion) => {
    context.signal?.throwIfAborted();
    return clipOf(motion, skeleton, rig);
  });
}
