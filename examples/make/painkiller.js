// Makes examples/painkiller: a ruined chapel as a PKM, with a baked lightmap, blended ground, a grate and two helpers.
import { fileURLToPath } from 'node:url';
import { add, dot, lengthOf, normalized, scaled, subtract } from '../../dist/core/math/vector.js';
import { memoryFiles, pack, save } from '../../dist/index.js';
import { writeFiles } from '../../dist/node/index.js';
import { mergePrimitives } from '../../dist/scene/geometry/vertices.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
} from '../../dist/scene/index.js';

const { abs, ceil, floor, hypot, max, min, sin } = Math;
const ATLAS = 256;
const TEXELS_PER_UNIT = 2.2;
const UNITS_PER_TILE = 4;
const GROUND = 18;

// A box is its least corner, then its greatest.
const box = (x, z, halfX, halfZ, bottom, top) => [
  [x - halfX, bottom, z - halfZ],
  [x + halfX, top, z + halfZ],
];
const pillar = (x, z, height) => [
  box(x, z, 0.9, 0.9, 0, 0.6),
  box(x, z, 0.6, 0.6, 0.6, height),
  ...(height === 7 ? [box(x, z, 0.9, 0.9, 7, 7.5)] : []),
];
const BRAZIERS = [
  [-3, -7.5],
  [3, -7.5],
  [-2.5, 10],
];
const SOLIDS = {
  walls: [
    box(-5.5, -11.5, 3.5, 0.5, 0, 9),
    box(5.5, -11.5, 3.5, 0.5, 0, 9),
    box(0, -11.5, 2, 0.5, 0, 3),
    box(0, -11.5, 2, 0.5, 8, 9),
    box(0, -11.5, 6, 0.5, 9, 10.5),
    box(0, -11.5, 3, 0.5, 10.5, 12),
    box(-8.5, -8, 0.5, 3, 0, 8),
    box(-8.5, -2.5, 0.5, 2.5, 0, 5),
    box(-8.5, 3, 0.5, 3, 0, 2.5),
    box(8.5, -9.5, 0.5, 1.5, 0, 5),
    box(8.5, -5.5, 0.5, 2.5, 0, 1.5),
  ],
  pillars: [
    ...pillar(-5, -4, 7),
    ...pillar(-5, 1, 7),
    ...pillar(-5, 6, 7),
    box(-5, 1, 0.7, 5.9, 7.5, 8.4),
    ...pillar(5, -4, 7),
    ...pillar(5, 1, 3.5),
    ...pillar(5, 6, 1.8),
    box(9, 4, 2, 0.6, 0, 1.2),
  ],
  altar: [box(0, -8.5, 5, 2.5, 0, 0.4), box(0, -9.25, 2.2, 1.75, 0.4, 0.8), box(0, -9.3, 1.4, 0.7, 0.8, 2)],
  braziers: BRAZIERS.map(([x, z]) => box(x, z, 0.35, 0.35, 0, 1.5)),
};
const LIGHTS = [
  { at: [40, 70, 25], color: [0.3, 0.36, 0.52], reach: Infinity },
  { at: [0, 4, -9], color: [0.25, 0.9, 0.8], reach: 2.5 },
  ...BRAZIERS.map(([x, z]) => ({ at: [x, 2.6, z + 0.2], color: [1.5, 0.72, 0.22], reach: 3.2 })),
];
const AMBIENT = [0.13, 0.14, 0.21];

function isBlocked(from, to) {
  const ray = subtract(to, from);
  return Object.values(SOLIDS)
    .flat()
    .some(([low, high]) => {
      const hits = [0, 1, 2].map((axis) => [low, high].map((corner) => (corner[axis] - from[axis]) / ray[axis]));
      return max(0, ...hits.map((pair) => min(...pair))) < min(1, ...hits.map((pair) => max(...pair)));
    });
}

function lightAt(point, normal) {
  const from = add(point, scaled(normal, 0.02));
  return LIGHTS.reduce((sum, { at, color, reach }) => {
    const ray = subtract(at, point);
    const strength = max(0, dot(normal, normalized(ray))) / (1 + (lengthOf(ray) / reach) ** 2);
    return strength > 0.005 && !isBlocked(from, at) ? add(sum, scaled(color, strength)) : sum;
  }, AMBIENT);
}

function paint(name, size, colorAt) {
  const data = new Uint8ClampedArray(size * size * 4);
  for (let at = 0; at < size * size; at++) data.set([...colorAt(at % size, floor(at / size)), 255].slice(0, 4), at * 4);
  return imageFromPixels(name, { width: size, height: size, data: new Uint8Array(data) });
}

const noise = (x, y) => abs(sin(x * 127.1 + y * 311.7) * 43758.5) % 1;

function masonry(color, width, height) {
  return (x, y) => {
    const shifted = (x + (floor(y / height) % 2) * (width / 2)) % 128;
    const isJoint = shifted % width < 2 || y % height < 2;
    const block = noise(floor(shifted / width), floor(y / height));
    return scaled(color, (isJoint ? 0.5 : 0.8 + 0.25 * block) + 0.12 * noise(x >> 1, y >> 1));
  };
}

const lightmap = paint('chapel_light', ATLAS, () => scaled(AMBIENT, 255));
const shelf = { x: 0, y: 0, height: 0 };

/** Finds room in the lightmap for a rectangle, lights it, and returns the UVs of its corners. */
function bake(origin, across, up, normal) {
  const [width, height] = [across, up].map((side) => 4 * ceil((lengthOf(side) * TEXELS_PER_UNIT + 1) / 4));
  if (shelf.x + width > ATLAS) Object.assign(shelf, { x: 0, y: shelf.y + shelf.height, height: 0 });
  const { x, y } = shelf;
  Object.assign(shelf, { x: x + width, height: max(shelf.height, height) });
  if (y + height > ATLAS) throw new Error('The lightmap is full.');
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const point = add(origin, add(scaled(across, (column + 0.5) / width), scaled(up, (row + 0.5) / height)));
      const color = lightAt(point, normal).map((value) => min(255, value * 255));
      lightmap.pixels.data.set(color, ((y + row) * ATLAS + x + column) * 4);
    }
  }
  const [left, right, top, bottom] = [x + 0.5, x + width - 0.5, y + 0.5, y + height - 0.5].map((at) => at / ATLAS);
  return [left, top, right, top, right, bottom, left, bottom];
}

/** The side of a box that faces along an axis, forwards (1) or backwards (-1). */
function face([low, high], axis, sign, isLit) {
  const [u, v] = sign > 0 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
  const along = (which, length) => [0, 1, 2].map((k) => (k === which ? length : 0));
  const origin = low.map((value, k) => (k === axis && sign > 0 ? high[k] : value));
  const [across, up, normal] = [along(u, high[u] - low[u]), along(v, high[v] - low[v]), along(axis, sign)];
  const corners = [origin, add(origin, across), add(add(origin, across), up), add(origin, up)];
  const tiled = corners.flatMap(([x, y, z]) =>
    [axis === 0 ? z : x, axis === 1 ? z : -y].map((at) => at / UNITS_PER_TILE),
  );
  return createPrimitive(new Float32Array(corners.flat()), Uint32Array.of(0, 1, 2, 0, 2, 3), {
    normals: new Float32Array(corners.flatMap(() => normal)),
    uvs: [tiled, ...(isLit ? [bake(origin, across, up, normal)] : [])].map((set) => new Float32Array(set)),
  });
}

const sidesOf = (solid, isLit) => [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => face(solid, axis, sign, isLit)));
const meshNode = (name, faces, material) =>
  createNode(name, { mesh: { name, primitives: [{ ...mergePrimitives(faces), material }] } });
const litMaterial = (image, parts) =>
  createMaterial(image.name, {
    textures: { baseColor: createTexture(image), occlusion: createTexture(lightmap, { uvSet: 1 }) },
    ...parts,
  });

const groundFace = face(box(0, 0, GROUND, GROUND, -1, 0), 1, 1, true);
// The mask shares the lightmap's UVs, and the ground has the lightmap's first corner.
const mask = paint('chapel_mask', ATLAS / 2, (column, row) => {
  const [z, x] = [column, row].map((at) => (at / (ATLAS / 2) / groundFace.uvs[1][4] - 0.5) * 2 * GROUND);
  const beyondFloor = min(hypot(max(0, abs(x) - 5), max(0, abs(z + 2) - 8)), max(0, abs(x) - 0.5) + max(0, -z));
  const grass = beyondFloor > 5 ? 1 : beyondFloor / 2 - 0.8 + noise(column, row);
  return [255, 255, 255].map((white) => white * grass);
});
const brick = litMaterial(paint('brick', 128, masonry([172, 150, 132], 32, 16)));
const stone = litMaterial(paint('stone', 128, masonry([178, 176, 168], 64, 32)));
const grass = paint('grass', 64, (x, y) =>
  scaled([96, 132, 62], 0.65 + 0.3 * noise(x, y >> 2) + 0.2 * noise(x >> 3, y >> 3)),
);
const ground = litMaterial(paint('flagstones', 128, masonry([160, 154, 146], 32, 32)), {
  layers: [
    { ...createTexture(grass), role: 'blend' },
    { ...createTexture(mask, { uvSet: 1 }), role: 'blend-mask' },
  ],
});
const bars = paint('grate', 64, (x, y) => ((x + y) % 16 < 3 || (x - y + 64) % 16 < 3 ? [70, 62, 56] : [0, 0, 0, 0]));
const scene = createScene('chapel', {
  roots: [
    meshNode('ground', [groundFace], ground),
    ...Object.entries(SOLIDS).map(([name, solids]) =>
      meshNode(
        name,
        solids.flatMap((solid) => sidesOf(solid, true)),
        name === 'walls' ? brick : stone,
      ),
    ),
    meshNode('window_atest_2sided', [face(box(0, -11.5, 2, 0, 3, 8), 2, 1, true)], litMaterial(bars)),
    meshNode('zone_chapel', sidesOf(box(0, 0, GROUND, GROUND, -1, 14))),
    meshNode('window_barrier', sidesOf(box(0, -11.5, 2, 0.5, 3, 8))),
  ],
});

const level = [
  'o.BaseObj = "CLevel"',
  'o.Name = "Chapel"',
  'o.Map = "chapel.mpk"',
  'o.Scale = 1',
  'o.Overbright = true',
];
const { files } = await save(scene, 'Data/Maps/chapel.mpk');
const data = memoryFiles([
  ...files.map(({ path, bytes }) => [path, bytes]),
  ['Data/Levels/Chapel/Chapel.CLevel', new TextEncoder().encode(`${level.join('\r\n')}\r\n`)],
]);
const archive = await pack('Data', fileURLToPath(new URL('../painkiller/chapel.pkm', import.meta.url)), {
  files: data,
});
await writeFiles(archive.files, { force: true });
