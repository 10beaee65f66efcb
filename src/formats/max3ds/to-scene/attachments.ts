// Lights and cameras. Their nodes only move; a child turns towards the target, which is a node of its own.
import { keyBefore } from '../../../core/collections.js';
import type { Budget } from '../../../core/limits.js';
import { linearColor } from '../../../core/math/color.js';
import { compose, identityMatrix, type Mat4, multiply } from '../../../core/math/matrix.js';
import { multiplyQuats, type Quat, quatFromTurn } from '../../../core/math/quaternion.js';
import { lengthOf, subtract, type Vec3, vec3At } from '../../../core/math/vector.js';
import { aimedRotation } from '../../../scene/aim.js';
import { sampleChannel } from '../../../scene/animation/pose.js';
import { spendOnKeys } from '../../../scene/animation/resample.js';
import { linearChannel } from '../../../scene/animation/shear.js';
import { createNode } from '../../../scene/create.js';
import type { Camera, Light, SceneNode } from '../../../scene/types.js';
import type { Contents, Max3dsChunk } from '../document.js';
import { colorIn, firstOf } from '../rules/outline.js';
import { type Tree, upright } from './nodes.js';
import { sampleCurve, vectorCurve } from './splines.js';

const RADIANS = Math.PI / 180;
// 3D Studio's field of view, in degrees across a picture of 4 by 3, is this over the lens.
const LENS_DEGREES = 2400;
const ASPECT_RATIO = 4 / 3;
const NEAR_SHARE = 0.01;

/** A light or a camera. Places are in the scene's axes. */
export interface Attachment {
  parts: Pick<SceneNode, 'light' | 'camera'>;
  position: Vec3;
  target?: Vec3;
  /** In degrees. */
  roll: number;
}

function lightOf({ position, chunks }: Contents['light']): Attachment {
  const spot = firstOf(chunks, 'spot');
  const shine = { color: linearColor(colorIn(chunks) ?? [1, 1, 1]), intensity: firstOf(chunks, 'lightOff') ? 0 : 1 };
  const light: Light = spot
    ? { ...shine, type: 'spot', cone: [(spot.hotspot * RADIANS) / 2, (spot.falloff * RADIANS) / 2] }
    : { ...shine, type: 'point' };
  return { parts: { light }, position: upright(position), target: spot && upright(spot.target), roll: 0 };
}

function cameraOf({ position, target, roll, lens }: Contents['camera']): Attachment {
  const across = Math.min(LENS_DEGREES / (lens || 50), 175) * RADIANS;
  const yfov = 2 * Math.atan(Math.tan(across / 2) / ASPECT_RATIO);
  const camera: Camera = { type: 'perspective', yfov, znear: lengthOf(subtract(target, position)) * NEAR_SHARE };
  return { parts: { camera }, position: upright(position), target: upright(target), roll };
}

export function attachmentOf(chunks: Max3dsChunk[]): Attachment | undefined {
  const light = firstOf(chunks, 'light');
  const camera = firstOf(chunks, 'camera');
  return light ? lightOf(light) : camera && cameraOf(camera);
}

function lineOf(node: SceneNode | undefined, { parents }: Tree): SceneNode[] {
  const line: SceneNode[] = [];
  for (let above = node; above; above = parents.get(above)) line.unshift(above);
  return line;
}

function worldAt(line: SceneNode[], time: number, { channels }: Tree): Mat4 {
  return line.reduce((world, node) => {
    const posed = (channels.get(node) ?? []).map((channel) => [channel.path, sampleChannel(channel, time)]);
    return multiply(world, compose({ ...node, ...Object.fromEntries(posed) }));
  }, identityMatrix());
}

/** `nodes` has the attachment's own node with its chunks, and that of its target if the keyframer has one. */
export function attach(
  { parts, target, roll }: Attachment,
  nodes: { own: SceneNode; chunks: Max3dsChunk[]; target?: SceneNode },
  tree: Tree,
  budget: Budget,
): void {
  if (!target) {
    Object.assign(nodes.own, parts);
    return;
  }
  const rollKeys = firstOf(nodes.chunks, 'rollTrack')?.keys ?? [];
  const rolls = sampleCurve(vectorCurve(rollKeys.map((key) => ({ ...key, value: [key.value, 0, 0] }))), budget);
  const rollTimes = Float32Array.from(rolls.frames, (frame) => frame / tree.frameRate);
  const ownLine = lineOf(nodes.own, tree);
  const targetLine = lineOf(nodes.target, tree);
  const moving = [...ownLine, ...targetLine].flatMap((node) => tree.channels.get(node) ?? []);
  const times = Float32Array.from(
    new Set([0, ...rollTimes, ...moving.flatMap((channel) => [...channel.times])]),
  ).sort();
  spendOnKeys(times.length * (ownLine.length + targetLine.length), budget);
  const rotationAt = (time: number): Quat => {
    const world = worldAt(ownLine, time, tree);
    const aimedAt = nodes.target ? vec3At(worldAt(targetLine, time, tree), 12) : target;
    const degrees = rolls.values[keyBefore(rollTimes, time)]?.[0] ?? roll;
    return multiplyQuats(
      aimedRotation(world, subtract(vec3At(world, 12), aimedAt)),
      quatFromTurn([0, 0, 1], degrees * RADIANS),
    );
  };
  const rotations = Array.from(times, rotationAt);
  const aimed = createNode(`${nodes.own.name}_aim`, { ...parts, rotation: rotations[0] });
  nodes.own.children.push(aimed);
  tree.channels.set(aimed, [linearChannel(aimed, 'rotation', times, rotations)]);
}
