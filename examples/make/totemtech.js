// Makes examples/totemtech: a jellyfish with two animations and a sound, above a sea bed of Bézier patches.
import { fileURLToPath } from 'node:url';
import { invert } from '../../dist/core/math/matrix.js';
import { MATERIAL_ANIMATION } from '../../dist/formats/totemtech/document/records/material.js';
import { SOUND } from '../../dist/formats/totemtech/document/records/media.js';
import { SURFACE } from '../../dist/formats/totemtech/document/records/mesh.js';
import { headerAround } from '../../dist/formats/totemtech/from-scene/meshes.js';
import { hashName, readDgc, readNgc, writeDgc, writeNgc } from '../../dist/formats/totemtech/index.js';
import { save } from '../../dist/index.js';
import { writeFiles } from '../../dist/node/index.js';
import { mergePrimitives } from '../../dist/scene/geometry/vertices.js';
import * as create from '../../dist/scene/index.js';
import { buildInfluences, withNormals, worldMatrices } from '../../dist/scene/index.js';

const { abs, cos, exp, floor, hypot, max, min, PI, round, sin } = Math;
const TENTACLES = 5;
const LINKS = 3;
const LINK_LENGTH = 0.55;
const range = (count) => [...new Array(count).keys()];

/** Sixteen shades from one colour to another, which make a bitmap with a 4-bit palette. */
function material(name, dark, light, shadeAt) {
  const data = Uint8Array.from(
    range(64 * 64).flatMap((at) => {
      const shade = round(15 * max(0, min(1, shadeAt((at % 64) / 64, floor(at / 64) / 64)))) / 15;
      return [...dark.map((low, channel) => 17 * round(low + (light[channel] - low) * shade)), 255];
    }),
  );
  const image = create.imageFromPixels(name, { width: 64, height: 64, data });
  return create.createMaterial(name, { textures: { baseColor: create.createTexture(image) } });
}

const spots = material('SPOTS', [3, 3, 11], [9, 13, 15], (u, v) => {
  const [across, down] = [((u * 5 + floor(v * 5) / 2) % 1) - 0.5, ((v * 5) % 1) - 0.5];
  return v > 0.2 && v < 0.6 ? 5 * hypot(across * 1.3, down) - 1 : 1 - 0.45 * v * abs(sin(u * PI * 10));
});
const sand = material(
  'SAND',
  [11, 9, 6],
  [15, 14, 10],
  (u, v) => 0.6 + 0.4 * sin(2 * PI * v * 4 + 1.6 * sin(2 * PI * u)),
);
const coral = material('CORAL', [9, 1, 3], [15, 8, 5], (u, v) => 0.95 - v + 0.15 * sin(u * PI * 12));

/** Turns a profile of [radius, height], from the top down, about an upright axis through (x, z). */
function lathe(profile, sides, surface, x = 0, z = 0) {
  const cells = range(profile.length * (sides + 1)).map((at) => [at % (sides + 1), floor(at / (sides + 1))]);
  const positions = cells.flatMap(([side, ring]) => {
    const [[radius, y], angle] = [profile[ring], (2 * PI * (side % sides)) / sides];
    return [x + radius * sin(angle), y, z + radius * cos(angle)];
  });
  const uvs = [
    Float32Array.from(cells.flatMap(([side, ring]) => [side / sides, (0.98 * ring) / (profile.length - 1)])),
  ];
  const indices = cells.flatMap(([side, ring], at) =>
    side > 0 && ring > 0 ? [at - 1, at, at - sides - 1, at - 1, at - sides - 1, at - sides - 2] : [],
  );
  return withNormals(
    create.createPrimitive(new Float32Array(positions), new Uint32Array(indices), { uvs, material: surface }),
  );
}

function weighted(primitive, weightsAt) {
  const count = primitive.positions.length / 3;
  const influences = buildInfluences(count, (add) => {
    for (const vertex of range(count)) {
      for (const [joint, weight] of weightsAt(primitive.positions[vertex * 3 + 1])) add(vertex, joint, weight);
    }
  });
  return { ...primitive, influences };
}

const bell = create.createNode('BELL');
const body = create.createNode('BODY', { children: [bell] });
const joints = [body, bell];
const dome = [
  ...range(7).map((ring) => [sin(ring * 0.29) + 0.001, 0.85 * cos(ring * 0.29) + 0.1]),
  [0.8, -0.16],
  [0.001, 0.1],
];
const parts = [weighted(lathe(dome, 16, spots), () => [[1, 1]])];
const around = (tentacle) => [sin((2 * PI * tentacle) / TENTACLES), cos((2 * PI * tentacle) / TENTACLES)];
for (const tentacle of range(TENTACLES)) {
  const [[x, z], first] = [around(tentacle).map((value) => value / 2), joints.length];
  for (const link of range(LINKS)) {
    const joint = create.createNode(`ARM${tentacle}_${link}`, { translation: link ? [0, -LINK_LENGTH, 0] : [x, 0, z] });
    (link ? joints.at(-1) : body).children.push(joint);
    joints.push(joint);
  }
  const profile = range(7).map((ring) => [0.13 * (1 - (ring / 6) ** 3) + 0.001, 0.05 - ring * 0.3]);
  const linkAt = (y) => max(0, min(LINKS - 1, -y / LINK_LENGTH - 0.5));
  parts.push(
    weighted(lathe(profile, 6, spots, x, z), (y) =>
      range(LINKS).map((link) => [first + link, 1 - abs(linkAt(y) - link)]),
    ),
  );
}
const rests = worldMatrices(create.createScene('', { roots: [body] }));
const skin = { name: 'JELLY', joints, inverseBindMatrices: joints.map((joint) => invert(rests.get(joint))) };

/** `rise`, `squeeze` and `spin` are functions of the phase; `flare` also of the link. */
function clip(name, frames, { rise, squeeze, spin, flare }) {
  const times = Float32Array.from(range(13), (key) => (key * frames) / 12 / 60);
  const keyed = (node, path, valueAt) => {
    const values = Float32Array.from(range(13).flatMap((key) => valueAt((key * PI) / 6)));
    return { node, path, interpolation: 'linear', times, values };
  };
  const turn = (axis, angle) => [...axis.map((value) => value * sin(angle / 2)), cos(angle / 2)];
  const arms = joints.slice(2).map((joint, index) => {
    const [x, z] = around(floor(index / LINKS));
    return keyed(joint, 'rotation', (phase) => turn([-z, 0, x], flare(phase, index % LINKS)));
  });
  const channels = [
    keyed(body, 'translation', (phase) => [0, rise(phase), 0]),
    keyed(body, 'rotation', (phase) => turn([0, 1, 0], spin(phase))),
    keyed(bell, 'scale', (phase) => [1 - squeeze(phase), 1 + squeeze(phase), 1 - squeeze(phase)]),
  ];
  return { name, channels: [...channels, ...arms] };
}

const duneHeight = (x, z) => 0.3 * sin(x * 1.3 + 1) * cos(z * 1.1);
const tube = [
  [0.001, 0.5],
  [0.17, 1],
  [0.27, 0.98],
  [0.22, 0.6],
  [0.15, 0.2],
  [0.22, -0.3],
];
const tubes = { name: 'CORAL', primitives: [lathe(tube, 8, coral)] };
const corals = [
  [-1.7, -1.2, 1.5],
  [-1.2, -1.6, 1],
  [-1.9, -0.6, 0.8],
  [1.7, 0.3, 1.1],
  [1.4, 0.8, 0.7],
].map(([x, z, size], index) =>
  create.createNode(`CORAL${index}`, { mesh: tubes, translation: [x, duneHeight(x, z), z], scale: [size, size, size] }),
);
const jelly = create.createNode('JELLY', {
  translation: [0, 2.5, 0],
  children: [body, create.createNode('JELLY', { mesh: { name: 'JELLY', primitives: [mergePrimitives(parts)] }, skin })],
});
// A scene has no patches, so the bed is a stand-in here, for the sake of its node and its material.
const bed = create.createNode('BED', { mesh: { name: 'BED', primitives: [lathe(tube, 3, sand)] } });
const scene = create.createScene('REEF', {
  roots: [jelly, bed, ...corals],
  clips: [
    clip('JfPump', 96, {
      rise: (phase) => -0.2 * cos(phase),
      squeeze: (phase) => 0.16 * sin(phase),
      spin: () => 0,
      flare: (phase, link) => 0.1 - 0.35 * sin(phase - link),
    }),
    clip('Alerted', 72, {
      rise: (phase) => 0.3 * (1 - cos(phase)),
      squeeze: (phase) => -0.1 * (1 - cos(phase)),
      spin: (phase) => phase - sin(phase),
      flare: (phase) => 0.3 * (1 - cos(phase)),
    }),
  ],
});

/** Two by two patches on a lattice of 7 × 7 points, of which those on the patches' edges are used. */
function seaBed(materialAnimation) {
  const place = (index) => [((index % 7) - 3) * 0.85, (floor(index / 7) - 3) * 0.85];
  const points = Float32Array.from(
    range(49)
      .map(place)
      .flatMap(([x, z]) => [x, duneHeight(x, z), z]),
  );
  const surface = {
    ...SURFACE.blank(),
    header: { ...headerAround(points, 'MESH', 0), kind: 1 },
    points,
    normals: Float32Array.of(0, 1, 0),
  };
  const edge = (from, step) =>
    surface.edges.push({ from, fromHandle: from + step, toHandle: from + 2 * step, to: from + 3 * step }) - 1;
  surface.patches = [0, 3, 21, 24].map((corner) => ({
    uvs: [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ],
    unknownVectors: range(4).map(() => [1, 1, 1]),
    normals: [0, 0, 0, 0],
    edges: [edge(corner, 1), edge(corner + 3, 7), edge(corner + 24, -1), edge(corner + 21, -7)],
    flags: 0,
    unknown: new Uint8Array(36),
    materialAnimation,
  }));
  return surface;
}

/** A rising blip. Without prediction, a frame is a scale and 14 samples of 4 bits. */
function blip() {
  const [sampleRate, frameCount] = [16_000, 288];
  const sampleAt = (index) => 20_000 * min(1, index / 80) * exp(-index / 900) * sin(index * 0.1 + index ** 2 * 4e-5);
  const frames = range(frameCount).flatMap((frame) => {
    const samples = range(14).map((index) => sampleAt(frame * 14 + index));
    const shift = max(0, Math.ceil(Math.log2(max(...samples.map(abs)) / 7)));
    const nibbles = samples.map((sample) => round(sample / 2 ** shift) & 15);
    return [shift, ...range(7).map((pair) => (nibbles[2 * pair] << 4) | nibbles[2 * pair + 1])];
  });
  return {
    ...SOUND.blank(),
    sampleRate,
    dataSize: frames.length,
    nibbles: frames.length * 2,
    frames: Uint8Array.from(frames),
  };
}

const { files } = await save(scene, fileURLToPath(new URL('../totemtech/REEF.DGC', import.meta.url)));
const [archive, names] = [readDgc(files[0].bytes), readNgc(files[1].bytes)];
const idOf = (leaf) => hashName(`DB:>REEF>${leaf}`);
const resources = archive.chunks
  .flatMap((chunk) => chunk.resources)
  .filter(({ id }) => id !== idOf('BED.TLOD') && id !== idOf('BED.TMESH'));
const dataOf = (leaf) => resources.find(({ id }) => id === idOf(leaf)).data;

function add(type, stem, data) {
  const [, id, shortId] = [type, `DB:>REEF>${stem}.T${type}`, stem].map((name) => {
    if (!names.entries.some((entry) => entry.name === name)) names.entries.push({ id: hashName(name), name });
    return hashName(name);
  });
  resources.push({ type, id, shortId, data });
  return id;
}

const sandAnimation = add('MATERIALANIM', 'SAND', { ...MATERIAL_ANIMATION.blank(), material: idOf('SAND.TMATERIAL') });
Object.assign(dataOf('BED.T3DNODE'), { resource: add('SURFACE', 'BED', seaBed(sandAnimation)), instance: undefined });
dataOf('JELLY.TLOD').sounds.push({ symbol: 0, id: add('SOUND', 'BLIP', blip()) });
Object.assign(dataOf('JELLY.TLOD').slots, {
  sphere2: { center: [0, 0.2, 0], radius: 1 },
  cylinder3: { base: [0, -1.75, 0], height: 1.75, axis: [0, 1, 0], junk: 0, radius: 0.65 },
});
archive.chunks = [{ resources, junk: new Uint8Array() }];
[files[0].bytes, files[1].bytes] = [writeDgc(archive), writeNgc(names)];
await writeFiles(files, { force: true });
