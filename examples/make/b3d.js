// Makes examples/b3d: a jellyfish with a texture, a bell on one bone, tentacles on three each, and two clips.
import { fileURLToPath } from 'node:url';
import { save } from 'relicmesh';
import { writeFiles } from 'relicmesh/node';
import {
  buildInfluences,
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
  withNormals,
} from 'relicmesh/scene';

const { cos, floor, min, PI, sin } = Math;
const TENTACLES = 6;
const LINKS = 3;
const LINK_LENGTH = 0.7;
const RATE = 30;
const SIZE = 64;

// The bell has the top half of the texture, and the tentacles the rest.
const data = new Uint8Array(SIZE * SIZE * 4).map((_, at) => {
  const u = ((at >> 2) % SIZE) / SIZE;
  const v = floor(at / 4 / SIZE) / SIZE;
  const light = v < 0.5 ? 2 * v * (0.75 + 0.25 * cos(u * 24 * PI)) : 0.7 + 0.3 * sin(v * 90);
  return [130 + 120 * light, 50 + 120 * light, 190 + 40 * light, 255][at % 4];
});
const image = imageFromPixels('jellyfish.png', { width: SIZE, height: SIZE, data });
const material = createMaterial('jelly', { doubleSided: true, textures: { baseColor: createTexture(image) } });

/** A tube of rings. `ring` gives one's centre, radius and V, and `weigh` its joints and their weights, by its share of the way. */
function tube(rings, sides, ring, weigh) {
  const shares = Array.from({ length: (rings + 1) * (sides + 1) }, (_, vertex) => [
    floor(vertex / (sides + 1)) / rings,
    (vertex % (sides + 1)) / sides,
  ]);
  const positions = shares.flatMap(([along, around]) => {
    const { x, y, z, radius } = ring(along);
    return [x + radius * cos(around * 2 * PI), y, z + radius * sin(around * 2 * PI)];
  });
  const indices = shares.flatMap(([along, around], vertex) =>
    along < 1 && around < 1 ? [0, 1, sides + 1, 1, sides + 2, sides + 1].map((step) => vertex + step) : [],
  );
  const influences = buildInfluences(shares.length, (add) => {
    for (const [vertex, [along]] of shares.entries())
      for (const [joint, weight] of weigh(along)) add(vertex, joint, weight);
  });
  const uvs = [Float32Array.from(shares.flatMap(([along, around]) => [around, ring(along).v]))];
  return withNormals(
    createPrimitive(Float32Array.from(positions), Uint32Array.from(indices), { uvs, influences, material }),
  );
}

const bell = createNode('bell');
const body = createNode('body', { children: [bell] });
const joints = [bell];
const places = [[0, 0, 0]];
const dome = (along) => ({ x: 0, y: 0.8 * cos(along * 1.7), z: 0, radius: sin(along * 1.7), v: 0.02 + along * 0.45 });
const primitives = [tube(7, 18, dome, () => [[0, 1]])];

for (let number = 0; number < TENTACLES; number++) {
  const x = 0.5 * cos((number / TENTACLES) * 2 * PI);
  const z = 0.5 * sin((number / TENTACLES) * 2 * PI);
  const first = joints.length;
  for (let link = 0; link < LINKS; link++) {
    const joint = createNode(`tentacle${number}_${link}`, { translation: link ? [0, -LINK_LENGTH, 0] : [x, 0.3, z] });
    (link ? joints.at(-1) : body).children.push(joint);
    joints.push(joint);
    places.push([x, 0.3 - link * LINK_LENGTH, z]);
  }
  const strand = (along) => ({
    x,
    y: 0.3 - along * LINKS * LINK_LENGTH,
    z,
    radius: 0.08 - 0.07 * along,
    v: 0.53 + along * 0.45,
  });
  const weigh = (along) => {
    const link = min(floor(along * (LINKS - 1)), LINKS - 2);
    const share = along * (LINKS - 1) - link;
    return [
      [first + link, 1 - share],
      [first + link + 1, share],
    ];
  };
  primitives.push(tube(8, 6, strand, weigh));
}

/** One cycle, with a key on every third frame. `bend` gives a joint's turn about an axis across the body, by its place. */
function clip(name, frames, pulse, bend) {
  const phases = Array.from({ length: frames / 3 + 1 }, (_, key) => (key * 3 * 2 * PI) / frames);
  const times = Float32Array.from(phases, (_, key) => (key * 3) / RATE);
  const channel = (node, path, valueAt) => ({
    node,
    path,
    interpolation: 'linear',
    times,
    values: Float32Array.from(phases.flatMap(valueAt)),
  });
  const turns = joints.slice(1).map((joint, i) =>
    channel(joint, 'rotation', (phase) => {
      const [axisX, axisZ, angle] = bend(places[i + 1], phase - (i % LINKS));
      return [axisX * sin(angle / 2), 0, axisZ * sin(angle / 2), cos(angle / 2)];
    }),
  );
  const squeeze = channel(bell, 'scale', (phase) => [
    1 + pulse * sin(phase),
    1 - pulse * sin(phase),
    1 + pulse * sin(phase),
  ]);
  return {
    name,
    channels: [channel(body, 'translation', (phase) => [0, pulse * cos(phase + 1), 0]), squeeze, ...turns],
  };
}

const inverseBindMatrices = places.map(([x, y, z]) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]);
const skinned = createNode('skin', {
  mesh: { name: 'jellyfish', primitives },
  skin: { name: 'jellyfish', joints, inverseBindMatrices },
});
const scene = createScene('jellyfish', {
  roots: [body, skinned],
  clips: [
    clip('swim', 36, 0.18, ([x, , z], phase) => [-2 * z, 2 * x, 0.1 + 0.3 * sin(phase)]),
    clip('drift', 72, 0.04, (_, phase) => [0, 1, 0.2 * sin(phase)]),
  ],
});
const { files } = await save(scene, fileURLToPath(new URL('../b3d/jellyfish.b3d', import.meta.url)), {
  ticksPerSecond: RATE,
});
await writeFiles(files, { force: true });
