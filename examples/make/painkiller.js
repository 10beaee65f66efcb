// Makes examples/painkiller: a ruined chapel as a whole level in a PKM. Its map has a baked lightmap, blended ground, a
// grate and two helpers; around and in it are a sky, urns, a wraith, flames and a spot light.
import { fileURLToPath } from 'node:url';
import { add, dot, lengthOf, normalized, scaled, subtract } from '../../dist/core/math/vector.js';
import { encodeImage } from '../../dist/image/codec.js';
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

const { abs, ceil, cos, floor, hypot, max, min, PI, sin } = Math;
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

/** An outline of [radius, height] pairs, turned about Y. It faces outwards if it runs upwards. */
function lathe(outline, sides = 12) {
  const ring = Array.from({ length: sides + 1 }, (_, at) => at / sides);
  const positions = outline.flatMap(([radius, y]) =>
    ring.flatMap((u) => [radius * sin(u * 2 * PI), y, radius * cos(u * 2 * PI)]),
  );
  const uvs = outline.flatMap((_, row) => ring.flatMap((u) => [u, 1 - row / (outline.length - 1)]));
  const indices = outline
    .slice(1)
    .flatMap((_, row) =>
      ring
        .slice(1)
        .flatMap((_, column) =>
          [0, 1, sides + 2, 0, sides + 2, sides + 1].map((at) => at + row * (sides + 1) + column),
        ),
    );
  return createPrimitive(new Float32Array(positions), new Uint32Array(indices), { uvs: [new Float32Array(uvs)] });
}

const pairsOf = (text) => text.split(' ').map((pair) => pair.split(',').map(Number));
const plainMaterial = (image) => createMaterial(image.name, { textures: { baseColor: createTexture(image) } });
const modelOf = (name, shape, image) =>
  createScene(name, { roots: [meshNode(name, [shape], image && plainMaterial(image))] });

const urn = modelOf(
  'urnShape',
  lathe(pairsOf('0.01,0 0.3,0 0.2,0.2 0.55,0.7 0.5,1 0.25,1.2 0.35,1.4 0.01,1.3')),
  paint('urn', 32, (x, y) => scaled(y % 8 < 2 ? [60, 40, 30] : [190, 110, 70], 0.85 + 0.15 * noise(x, y))),
);
// The game draws a model at a tenth of its size. This one faces +Z, where its texture's edges meet.
const wraith = modelOf(
  'wraithShape',
  lathe(pairsOf('9,0 6,8 5,16 6.5,21 2.5,24 3.5,26 3.5,29 0.1,33')),
  paint('wraith', 64, (x, y) => {
    const side = min(x, 63 - x);
    if (y < 9 || y > 18 || side > 7) return scaled([170, 185, 200], 0.7 + 0.3 * noise(x >> 1, 0));
    return y >= 12 && y <= 13 && side >= 2 && side <= 4 ? [255, 90, 40] : [10, 10, 14];
  }),
);
const arc = Array.from({ length: 11 }, (_, at) => ((8 - at) * PI) / 16);
const dome = modelOf(
  'dome_layer01',
  lathe(
    arc.map((angle) => [100 * cos(angle), 100 * sin(angle)]),
    24,
  ),
);
const night = paint('chapel_night', 256, (x, y) =>
  y < 230 && y > 70 && noise(x, y) > 0.997
    ? [200, 205, 230]
    : add([10, 14, 34], scaled([70, 56, 60], (1 - y / 256) ** 3)),
);
const flame = paint('chapel_flame', 32, (x, y) =>
  scaled([255, 255, 255], max(0, 1 - hypot(x - 15.5, y - 15.5) / 15) ** 1.5),
);

const SCRIPTS = {
  'Chapel.CLevel': `BaseObj = "CLevel"; Name = "Chapel"; Map = "chapel.mpk"; Scale = 1; Overbright = true;
    Pos = Vector:New(0,2,12); Ang = Vector:New(0,0,0); Fog.Mode = 3; Fog.Start = 20; Fog.End = 90; Fog.Color = Color:New(30,32,52,0);
    DirLight.Dir = Vector:New(-0.47,-0.83,-0.3); DirLight.Color = Color:New(77,92,133,0);
    SkyDome.Map = "chapel_sky.mpk"; SkyDome.Layer1.Tex1 = "chapel_night"; SkyDome.Layer1.Tex2 = "chapel_night"; SkyDome.Layer1.Tex2TileU = 4`,
  'Templates/Urn.CItem': 'Pack = "urn.dat"; Mesh = "urnShape"',
  'Templates/Wraith.CActor': 'Model = "wraith"',
  'Templates/Flame.CBillboard': 'Texture = "chapel_flame"; Size = 1.6; Alpha = 1; Color = Color:New(255,150,50,0)',
  'CItem/Urn_001.CItem': 'BaseObj = "Urn.CItem"; Pos = Vector:New(-3,0.7,3)',
  'CItem/Urn_002.CItem':
    'BaseObj = "Urn.CItem"; Pos = Vector:New(3,0.44,6); Scale = 0.8; Rot = Quaternion:New(0.707107,0,0,0.707107)',
  'CActor/Wraith_001.CActor': 'BaseObj = "Wraith.CActor"; Pos = Vector:New(1.5,0,-1); angle = -0.2',
  'CLight/Moonbeam.CLight': `BaseObj = "CLight"; Pos = Vector:New(0,8,4); Type = 3; Direction = Vector:New(0.16,-0.84,-0.52);
    ConeAngle = 18; Range = 20; StartFalloff = 10; Color = Color:New(190,220,255,0); IsDynamic = true`,
  'CEnvironment/Nave.CEnvironment':
    'BaseObj = "CEnvironment"; Pos = Vector:New(0,4,-2); Size.Width = 16; Size.Height = 8; Size.Depth = 18',
  ...Object.fromEntries(
    BRAZIERS.map(([x, z], at) => [
      `CBillboard/Flame_00${at + 1}.CBillboard`,
      `BaseObj = "Flame.CBillboard"; Pos = Vector:New(${x},1.9,${z})`,
    ]),
  ),
};

const data = new Map([
  ['Data/Textures/Skies/chapel_night.dds', await encodeImage(night.pixels, 'dds')],
  ['Data/Textures/Particles/chapel_flame.dds', await encodeImage(flame.pixels, 'dds')],
]);
const models = {
  'Maps/chapel.mpk': scene,
  'Maps/chapel_sky.mpk': dome,
  'Items/urn.dat': urn,
  'Models/wraith.pkmdl': wraith,
};
for (const [file, model] of Object.entries(models))
  for (const { path, bytes } of (await save(model, `Data/${file}`)).files) data.set(path, bytes);
for (const [file, text] of Object.entries(SCRIPTS)) {
  const lines = text.split(/;\s+/).map((line) => `o.${line}\r\n`);
  data.set(`Data/Levels/Chapel/${file}`, new TextEncoder().encode(lines.join('')));
}
const archive = await pack('Data', fileURLToPath(new URL('../painkiller/chapel.pkm', import.meta.url)), {
  files: memoryFiles(data),
});
await writeFiles(archive.files, { force: true });
