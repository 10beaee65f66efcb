import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quatDot } from '../../../src/core/math/quaternion.js';
import { vec3At, vec4At } from '../../../src/core/math/vector.js';
import { frameCount, poseAtFrame } from '../../../src/games/monkey-ball/stage/rules/motion.js';
import { sampleMotion } from '../../../src/games/monkey-ball/stage/to-scene/sampling.js';

const value = fc.constantFrom(0, 0.4, 1, -170, 400);
const keyList = fc
  .array(fc.record({ kind: fc.nat(2), value, slopeIn: value, slopeOut: value }), { maxLength: 3 })
  .map((keys) => keys.map((key, i) => ({ ...key, seconds: i / 20 })));

test('sampling a whole motion gives the pose of each frame', () => {
  fc.assert(
    fc.property(fc.array(keyList, { maxLength: 11, size: 'max' }), (keys) => {
      const motion = { firstSecond: 0, lastSecond: 0.1, keys, rest: [1, 2, 3, 10, 20, 30, 4, 5, 6, 1, 0] };
      const { translation, rotation, scale } = sampleMotion(motion);
      for (let frame = 0; frame <= frameCount(motion); frame++) {
        const pose = poseAtFrame(motion, frame);
        const turn = vec4At(rotation, 4 * frame);
        expect(vec3At(translation, 3 * frame)).toEqual(pose.translation.map(Math.fround));
        expect(vec3At(scale, 3 * frame)).toEqual(pose.scale.map(Math.fround));
        expect(Math.abs(quatDot(turn, pose.rotation))).toBeCloseTo(1, 5);
        if (frame > 0) expect(quatDot(turn, vec4At(rotation, 4 * frame - 4))).toBeGreaterThan(-1e-6);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
