// A seeded crowd: each unit is a skinned tube on 16 bones, three props, and keys for every bone in three clips.

import { CHANNEL_PATHS } from '../dist/scene/animation/pose.js';
import { linearChannel } from '../dist/scene/animation/shear.js';
import { withTriangles } from '../dist/scene/geometry/vertices.js';
import { buildInfluences, createMaterial, createNode, createPrimitive, createScene } from '../dist/scene/index.js';
import { createRandom } from '../scripts/random.js';

const { abs, cos, floor, hypot, max, min, PI, round, sin } = Math;
const CLIPS = { idle: 31, walk: 25, attack: 19 };
const BONE_LENGTH = 0.25;

// Exporters print six places, and the size of text follows from that.
const sixPlaces = (value) => round(value * 1e6) / 1e6;
const floats = (values) => Float32Array.from(values, sixPlaces);

function tube(side, height, random) {
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (let at = 0; at < side * side; at++) {
    const [u, v] = [(at % side) / (side - 1), floor(at / side) / (side - 1)];
    const [angle, radius, tilt] = [u * 2 * PI, 0.3 + sin(v * 12) / 10 + random() / 100, (random() - 0.5) / 5];
    positions.push(radius * cos(angle), v * height, radius * sin(angle));
    normals.push(...[cos(angle), tilt, sin(angle)].map((value) => value / hypot(1, tilt)));
    uvs.push(u, v);
    if (u > 0 && v > 0) indices.push(at - side - 1, at - 1, at, at - side - 1, at, at - side);
  }
  return createPrimitive(floats(positions), Uint32Array.from(indices), {
    normals: floats(normals),
    uvs: [floats(uvs)],
  });
}

function meshOf(name, whole, materials) {
  const half = floor(whole.indices.length / 6) * 3;
  const parts = [whole.indices.subarray(0, half), whole.indices.subarray(half)];
  return {
    name,
    primitives: parts.map((triangles, i) => ({ ...withTriangles(whole, triangles), material: materials[i] })),
  };
}

function skinnedTube(name, side, joints, materials, random) {
  const whole = tube(side, (joints.length - 1) * BONE_LENGTH, random);
  whole.influences = buildInfluences(side * side, (add) => {
    for (let vertex = 0; vertex < side * side; vertex++) {
      const near = joints.map((_, bone) => max(0, 1.5 - abs(whole.positions[vertex * 3 + 1] / BONE_LENGTH - bone)));
      const sum = near.reduce((a, b) => a + b);
      for (const [bone, weight] of near.entries()) add(vertex, bone, sixPlaces(weight / sum));
    }
  });
  const inverseBindMatrices = joints.map((_, bone) => [
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    0,
    -bone * BONE_LENGTH,
    0,
    1,
  ]);
  return createNode(name, { mesh: meshOf(name, whole, materials), skin: { name, joints, inverseBindMatrices } });
}

function channelsOf(node, keyCount, random) {
  const [phase, keys] = [random() * 6, Array.from({ length: keyCount }, (_, key) => key)];
  const valueAt = {
    rotation: (key) => [0, 0, sin(sin(phase + key / 5) / 12), cos(sin(phase + key / 5) / 12)],
    scale: () => [1, 1, 1],
    translation: (key) => [sin(phase + key / 7) / 50, node.translation[1], 0],
  };
  const times = Float32Array.from(keys, (key) => key / 30);
  return CHANNEL_PATHS.map((path) =>
    linearChannel(
      node,
      path,
      times,
      keys.map((key) => valueAt[path](key).map(sixPlaces)),
    ),
  );
}

/** `side` is the number of vertices along each side of a unit's tube. */
export function makeScene({ units, side = 48, bones = 16, isAnimated = true, seed = 1 }) {
  const random = createRandom(seed);
  const materials = Array.from({ length: 8 }, (_, i) =>
    createMaterial(`paint${i}`, { baseColor: [random(), random(), random(), 1] }),
  );
  const pickTwo = () => [materials[floor(random() * 4)], materials[4 + floor(random() * 4)]];
  const place = () => [sixPlaces(random() * 20), 0, sixPlaces(random() * 20)];
  const clips = Object.keys(isAnimated ? CLIPS : {}).map((name) => ({ name, channels: [] }));
  const scene = createScene('crowd', { clips });
  for (let unit = 0; unit < units; unit++) {
    const joints = Array.from({ length: bones }, (_, bone) =>
      createNode(`u${unit}_bone${bone}`, { translation: [0, min(bone, 1) * BONE_LENGTH, 0] }),
    );
    for (let bone = 1; bone < bones; bone++) joints[bone - 1].children.push(joints[bone]);
    const props = [0, 1, 2].map((prop) => {
      const [name, propSide] = [`u${unit}_prop${prop}`, max(2, round(side / 4 + (random() * side) / 3))];
      return createNode(name, { translation: place(), mesh: meshOf(name, tube(propSide, 2, random), pickTwo()) });
    });
    scene.roots.push(createNode(`u${unit}`, { translation: place(), children: [joints[0], ...props] }));
    scene.roots.push(skinnedTube(`u${unit}_body`, side, joints, pickTwo(), random));
    for (const clip of clips)
      clip.channels.push(...joints.flatMap((joint) => channelsOf(joint, CLIPS[clip.name], random)));
  }
  return scene;
}
