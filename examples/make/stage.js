// Makes examples/monkey-ball: a stage of two lawns, with a ferry and a turning bridge between them;
// and examples/monkey-ball-2: the same for the second game, where a switch starts the ferry and a wormhole leads home.
// It is the plain scene that docs/games/monkey-ball.md describes: meshes, keys, and empty nodes with the right names.
import { fileURLToPath } from 'node:url';
import { memoryFiles, save } from '../../dist/index.js';
import { writeFiles } from '../../dist/node/index.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
} from '../../dist/scene/index.js';

const SIZE = 32;
const THICKNESS = 0.6;

function checkered(name, light, dark) {
  const colorAt = (at) => [...(at % SIZE < SIZE / 2 === at < (SIZE * SIZE) / 2 ? light : dark), 255];
  const data = Uint8Array.from(Array.from({ length: SIZE * SIZE }, (_, at) => colorAt(at)).flat());
  const image = imageFromPixels(name, { width: SIZE, height: SIZE, data });
  return createMaterial(name, { textures: { baseColor: createTexture(image) } });
}

const lawn = checkered('lawn', [120, 205, 70], [60, 160, 60]);
const deck = checkered('deck', [90, 170, 245], [40, 110, 215]);
const rim = checkered('rim', [250, 200, 50], [250, 245, 225]);

/** Faces of a box whose top lies at height 0. Each is an axis and a side; a square of the pattern is one unit. */
function faces(material, size, sides) {
  const corners = sides.flatMap(([axis, side]) =>
    [0, 1, 2, 3].map((corner) => {
      const point = [];
      point[axis] = side / 2;
      point[(axis + 1) % 3] = ((corner & 1) - 0.5) * side;
      point[(axis + 2) % 3] = (corner >> 1) - 0.5;
      const at = point.map((share, i) => (share - (i === 1 ? 0.5 : 0)) * size[i]);
      const uv = axis === 1 ? [at[0] / 2, at[2] / 2] : [at[2 - axis] / 2, 0.25];
      return { at, uv, normal: point.map((_, i) => (i === axis ? side : 0)) };
    }),
  );
  const all = (key) => Float32Array.from(corners.flatMap((corner) => corner[key]));
  const indices = sides.flatMap((_, face) => [0, 1, 2, 2, 1, 3].map((corner) => 4 * face + corner));
  return createPrimitive(all('at'), Uint32Array.from(indices), { normals: all('normal'), uvs: [all('uv')], material });
}

function slab(name, top, [width, depth], translation, children = []) {
  const size = [width, THICKNESS, depth];
  const others = [0, 1, 2].flatMap((axis) => (axis === 1 ? [-1] : [-1, 1]).map((side) => [axis, side]));
  const primitives = [faces(top, size, [[1, 1]]), faces(rim, size, others)];
  return createNode(name, { translation, children, mesh: { name, primitives } });
}

const marker = (name, ...translation) => createNode(name, { translation });

function keys(node, path, times, values) {
  return {
    node,
    path,
    interpolation: 'linear',
    times: Float32Array.from(times),
    values: Float32Array.from(values.flat()),
  };
}

const ferry = slab('FERRY', deck, [4, 4], [0, 0, 8], [marker('banana', 0, 0.5, 0)]);
const bridge = slab('BRIDGE', deck, [2, 8], [0, 0, -6], [marker('banana_bunch', 0, 0.5, 0)]);
const roots = [
  slab('HOME', lawn, [8, 6], [0, 0, 13], [marker('start', 0, 1, 1)]),
  ferry,
  slab('ISLE', lawn, [6, 4], [0, 0, 0], [marker('bumper', -2, 0, 0), marker('bumper', 2, 0, 0)]),
  bridge,
  slab('SHORE', lawn, [8, 6], [0, 0, -13], [marker('goal', 0, 0, -1)]),
];
const quarters = [0, 1, 2, 3, 4];
const channels = [
  keys(
    ferry,
    'translation',
    [0, 1, 4, 5, 8],
    [8, 8, 4, 4, 8].map((z) => [0, 0, z]),
  ),
  keys(
    bridge,
    'rotation',
    quarters.map((quarter) => 2 * quarter),
    quarters.map((quarter) => [0, Math.sin((quarter * Math.PI) / 4), 0, Math.cos((quarter * Math.PI) / 4)]),
  ),
];

/** A tube along `pointAt(t)`, which lies in the XY plane and gives the radius as its third number. */
function tube(name, color, pointAt, turns = [0]) {
  const SIDES = 8;
  const RINGS = 13;
  const strand = (turn) =>
    Array.from({ length: SIDES * RINGS }, (_, i) => {
      const t = Math.floor(i / SIDES) / (RINGS - 1);
      const [x, y, radius] = pointAt(t);
      const [aheadX, aheadY] = pointAt(t + 0.001);
      const heading = Math.atan2(aheadY - y, aheadX - x);
      const out = radius * Math.cos((2 * Math.PI * i) / SIDES);
      const across = x - out * Math.sin(heading);
      const z = radius * Math.sin((2 * Math.PI * i) / SIDES);
      const [cosine, sine] = [Math.cos, Math.sin].map((of) => of(turn));
      return [across * cosine + z * sine, y + out * Math.cos(heading), z * cosine - across * sine];
    });
  const quads = Array.from({ length: SIDES * (RINGS - 1) }, (_, i) => {
    const next = i - (i % SIDES) + ((i + 1) % SIDES);
    return [i, next, i + SIDES, i + SIDES, next, next + SIDES];
  });
  const material = createMaterial(name, { baseColor: [...color, 1] });
  const primitives = turns.map((turn) =>
    createPrimitive(Float32Array.from(strand(turn).flat()), Uint32Array.from(quads.flat()), { material }),
  );
  return createNode(name, { mesh: { name, primitives } });
}

const YELLOW = [1, 0.75, 0.05];
const curved = (t) => [0.4 * Math.sin(2.4 * t), 0.4 * Math.cos(2.4 * t), 0.1 * Math.abs(Math.sin(Math.PI * t)) ** 0.5];
// The game knows these by their names. The goal and the bumper are the stage's own, and the bananas stand in for its.
const own = [
  tube('OUR_GOAL', [0.05, 0.2, 0.9], (t) => [1.5 * Math.cos(Math.PI * t), 3 * Math.sin(Math.PI * t), 0.18]),
  tube('OUR_BUMPER_L1', [0.9, 0.1, 0.1], (t) => [0, 0.8 * t, 0.4 * Math.abs(Math.sin(Math.PI * t)) ** 0.3]),
];
const common = [
  tube('OBJ_BANANA_01_LOD150', YELLOW, curved),
  tube('OBJ_BANANA_02_LOD100', YELLOW, curved, [0, 0.6, -0.6]),
];

/** The first game has no stage 201, and the second no 400, so neither has a background. */
async function writeExample(folder, number, game, ownModels) {
  const pathOf = (name) => fileURLToPath(new URL(`../${folder}/${name}`, import.meta.url));
  const modelsAt = async (name, models) => (await save(createScene(name, { roots: models }), pathOf(name))).files;
  const before = await modelsAt(`st${number}.gma`, ownModels);
  const scene = createScene('ferry', { roots, clips: [{ name: 'loop', channels }] });
  const { files } = await save(scene, pathOf(`STAGE${number}.lz`), {
    game,
    files: memoryFiles(before.map(({ path, bytes }) => [path, bytes])),
  });
  await writeFiles([...files, (await modelsAt('common.gma', common))[0]], { force: true });
}

await writeExample('monkey-ball', 201, 'smb1', own);

const device = (name, translation, rotation, linkedObject) =>
  createNode(name, { translation, rotation, properties: { linkedObject } });
roots.push(
  device('switch_play', [2, 0, 12], [0, 0, 0, 1], 'FERRY'),
  device('wormhole_shore', [3.5, 0, -13], [0, -Math.SQRT1_2, 0, Math.SQRT1_2], 'wormhole_home'),
  device('wormhole_home', [-3.5, 0, 13], [0, Math.SQRT1_2, 0, Math.SQRT1_2], 'wormhole_shore'),
);
await writeExample('monkey-ball-2', 400, 'smb2', [
  ...own,
  tube('OUR_BUTTON_P', [0.1, 0.8, 0.3], (t) => [0, 0.2 * t, 0.6 * Math.abs(Math.sin(Math.PI * t)) ** 0.2]),
  tube('WORMHOLE', [0.6, 0.2, 0.9], (t) => [2 * Math.cos(Math.PI * t), 4 * Math.sin(Math.PI * t), 0.15]),
]);
