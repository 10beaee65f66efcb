// Makes examples/pond: a game's folder as porters find one. The koi has one timeline and names no texture; the lily
// names an image on its author's disk, whose magenta is meant to be clear.
import { fileURLToPath } from 'node:url';
import { encodeImage, load, save } from 'relicmesh';
import { diskFiles, writeFiles } from 'relicmesh/node';
import {
  allMaterials,
  clipDuration,
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  pixelsOf,
} from 'relicmesh/scene';

const RATE = 30;
const LEAF_SIZE = 32;

const pathOf = (name) => fileURLToPath(new URL(`../pond/${name}`, import.meta.url));
const imageFile = async (name, pixels) => ({ path: pathOf(name), bytes: await encodeImage(pixels, name.slice(-3)) });

const { scene: koi } = await load(pathOf('../directx/koi.x'), { files: diskFiles() });
const [scales] = allMaterials(koi);
const skin = await pixelsOf(scales.textures.baseColor.image);
const GOLD = [1, 0.72, 0.12, 1];
const gold = {
  ...skin,
  data: skin.data.map((value, at) => (at % 4 === 3 ? value : skin.data[at & ~3] * GOLD[at % 4])),
};
scales.textures = {};

const [swim, leap] = koi.clips;
const leapStart = clipDuration(swim) + 4 / RATE;
const channels = swim.channels.map((first) => {
  const second = leap.channels.find(({ node, path }) => node === first.node && path === first.path);
  const times = Float32Array.of(...first.times, ...second.times.map((time) => time + leapStart));
  return { ...first, times, values: Float32Array.of(...first.values, ...second.values) };
});
koi.clips = [{ name: 'timeline', channels }];

const leaf = { width: LEAF_SIZE, height: LEAF_SIZE, data: new Uint8Array(LEAF_SIZE * LEAF_SIZE * 4) };
for (let pixel = 0; pixel < LEAF_SIZE * LEAF_SIZE; pixel++) {
  const x = (pixel % LEAF_SIZE) - (LEAF_SIZE - 1) / 2;
  const y = Math.floor(pixel / LEAF_SIZE) - (LEAF_SIZE - 1) / 2;
  const angle = Math.atan2(y, x);
  const isLeaf = Math.hypot(x, y) < LEAF_SIZE / 2 - 1 && Math.abs(angle) > 0.25;
  leaf.data.set(isLeaf ? [40, 135 + 25 * Math.cos(angle * 9), 60, 255] : [255, 0, 255, 255], pixel * 4);
}
const image = { name: 'lily.tga', alpha: 'opaque' };
const pad = createPrimitive(Float32Array.of(-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1), Uint32Array.of(0, 1, 2, 0, 2, 3), {
  normals: Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0),
  uvs: [Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0)],
  material: createMaterial('leaf', { textures: { baseColor: createTexture(image) } }),
});
const lily = createScene('lily', { roots: [createNode('lily', { mesh: { name: 'pad', primitives: [pad] } })] });
const [lilyFile] = (await save(lily, pathOf('models/plants/lily.x'))).files;
const lilyText = new TextDecoder().decode(lilyFile.bytes).replace('lily.tga', 'C:\\work\\pond\\art\\plants\\lily.tga');

const files = [
  (await save(koi, pathOf('models/carp.x'), { ticksPerSecond: RATE, encoding: 'bzip' })).files[0],
  { path: lilyFile.path, bytes: new TextEncoder().encode(lilyText) },
  await imageFile('art/fish/carp.png', skin),
  await imageFile('art/fish/carp_gold.png', gold),
  await imageFile('art/plants/lily.bmp', leaf),
];
await writeFiles(files, { force: true });
