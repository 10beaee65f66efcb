// Makes examples/directx: a koi with a texture, a skin of five bones and two clips.
import { fileURLToPath } from 'node:url';
import { save } from '../../dist/index.js';
import { writeFiles } from '../../dist/node/index.js';
import { mergePrimitives } from '../../dist/scene/geometry/vertices.js';
import {
  buildInfluences,
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
  withNormals,
} from '../../dist/scene/index.js';

const { abs, cos, hypot, max, min, PI, sin } = Math;
const BONES = 5;
const BONE_LENGTH = 0.55;
const NOSE = 1.2;
const BODY_LENGTH = 2.2;
const RATE = 30;
// The body has the top three quarters of the texture, and the fins the rest.
const FIN_V = 0.75;

function colorAt(u, v) {
  if (v >= FIN_V) {
    const [ray, tip] = [0.88 + 0.12 * sin(u * 70), (v - FIN_V) * 4];
    return [250 * ray, (110 + 125 * tip) * ray, (50 + 165 * tip) * ray];
  }
  const [along, around] = [v / FIN_V, abs(u - 0.5) * 2];
  const eye = hypot((along - 0.085) * 2.6, (around - 0.38) * 0.55);
  if (eye < 0.05) return eye < 0.034 ? [15, 15, 20] : [235, 200, 90];
  const scale = along < 0.2 ? 1 : 1 - 0.1 * abs(sin(u * 50) * cos(v * 75) + cos(u * 50) * sin(v * 75) * sin(u * 100));
  const patch = sin(along * 17 + 0.6) + 0.7 * sin(u * 19 + along * 9) + 1.1 - around * 2.6;
  return (patch > 0 ? [240, 85, 25] : [248, 243, 232]).map((value) => value * scale);
}

function paint(size) {
  const data = new Uint8Array(size * size * 4);
  for (let at = 0; at < size * size; at++)
    data.set([...colorAt(((at % size) + 0.5) / size, (Math.floor(at / size) + 0.5) / size), 255], at * 4);
  return imageFromPixels('koi.png', { width: size, height: size, data });
}

/** A grid of points from `pointAt(s, t)`, which gives x, y, z, u, v for s and t from 0 to 1. */
function sheet(columns, rows, pointAt) {
  const [points, indices] = [[], []];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const at = points.push(pointAt(column / columns, row / rows).map((value) => Number(value.toFixed(4)))) - 1;
      if (row > 0 && column > 0) indices.push(at - columns - 2, at - 1, at, at - columns - 2, at, at - columns - 1);
    }
  }
  const part = (start, end) => new Float32Array(points.flatMap((point) => point.slice(start, end)));
  return withNormals(createPrimitive(part(0, 3), new Uint32Array(indices), { uvs: [part(3, 5)] }));
}

const girth = (t) => 0.36 * sin(PI * min(1, t * 0.93) ** 0.62) ** 0.8;
const body = sheet(12, 14, (s, step) => {
  const t = step ** 1.4;
  return [0.75 * girth(t) * sin(2 * PI * s), -girth(t) * cos(2 * PI * s), NOSE - t * BODY_LENGTH, s, t * FIN_V];
});

/** Both sides, since .x has no double-sided materials. */
const fin = (pointAt) =>
  [(s) => s, (s) => 1 - s].map((side) =>
    sheet(4, 2, (s, t) => [...pointAt(side(s), t), side(s), FIN_V + 0.02 + t * 0.21]),
  );
const fins = [
  fin((s, t) => [0, (s - 0.5) * (0.16 + t * 0.85), -0.95 - t * (0.38 + 0.6 * abs(s - 0.5))]),
  fin((s, t) => [
    0,
    girth(0.33 + s * 0.4) - 0.03 + t * 0.26 * (1 - s * 0.7),
    NOSE - (0.33 + s * 0.4) * BODY_LENGTH - t * 0.2,
  ]),
  ...[-1, 1].map((side) =>
    fin((s, t) => [side * (0.2 + t * (0.42 - s * 0.22)), -0.16 - t * 0.16, 0.72 - s * 0.14 - t * (0.1 + s * 0.3)]),
  ),
];

const koi = mergePrimitives([body, ...fins.flat()]);
koi.material = createMaterial('scales', {
  roughness: 0.45,
  specular: [0.6, 0.6, 0.6],
  textures: { baseColor: createTexture(paint(128)) },
});
koi.influences = buildInfluences(koi.positions.length / 3, (add) => {
  for (let vertex = 0; vertex < koi.positions.length / 3; vertex++) {
    const place = max(0, min(BONES - 1, (NOSE - koi.positions[vertex * 3 + 2]) / BONE_LENGTH - 0.5));
    for (let bone = 0; bone < BONES; bone++) add(vertex, bone, Number((1 - abs(place - bone)).toFixed(3)));
  }
});

const joints = ['head', 'chest', 'belly', 'hip', 'tail'].map((name, bone) =>
  createNode(name, { translation: [0, 0, bone === 0 ? NOSE : -BONE_LENGTH] }),
);
for (let bone = 1; bone < BONES; bone++) joints[bone - 1].children.push(joints[bone]);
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
  0,
  bone * BONE_LENGTH - NOSE,
  1,
]);

/** Turns each bone about one axis by `angleAt(bone, phase)`. */
function clip(name, frames, axis, angleAt) {
  const times = Float32Array.from({ length: frames / 3 + 1 }, (_, key) => (key * 3) / RATE);
  const channels = joints.map((node, bone) => {
    const halves = [...times].map((time) => angleAt(bone, (2 * PI * time * RATE) / frames) / 2);
    const values = halves.flatMap((half) => [0, 1, 2].map((i) => (i === axis ? sin(half) : 0)).concat(cos(half)));
    return { node, path: 'rotation', interpolation: 'linear', times, values: new Float32Array(values) };
  });
  return { name, channels };
}

const scene = createScene('koi', {
  roots: [
    joints[0],
    createNode('koi', {
      mesh: { name: 'body', primitives: [koi] },
      skin: { name: 'koi', joints, inverseBindMatrices },
    }),
  ],
  clips: [
    clip('swim', 36, 1, (bone, phase) => (0.08 + bone * 0.08) * sin(phase - bone * 0.9)),
    clip('leap', 48, 0, (bone, phase) => (bone === 0 ? 0.45 * -sin(phase) : -0.11 * (1 - cos(phase)))),
  ],
});
const { files } = await save(scene, fileURLToPath(new URL('../directx/koi.x', import.meta.url)), {
  ticksPerSecond: RATE,
});
await writeFiles(files, { force: true });
