// The sound files that are mutated. A sample is { input, target, files }: `target` is changed, and `input` is opened.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import jpeg from 'jpeg-js';
import { makeScene } from '../../bench/scene.js';
import { encodeImage } from '../../dist/image/codec.js';
import { detectImageFormat } from '../../dist/image/formats.js';
import { extract, memoryFiles, pack, save } from '../../dist/index.js';
import { detectFormat } from '../../dist/pipeline/detect.js';
import { allPrimitives, createTexture, imageFromPixels } from '../../dist/scene/index.js';

const LARGEST_FILE = 300_000;
const PIXELS = { width: 8, height: 8, data: Uint8Array.from({ length: 256 }, (_, at) => at * 37) };

const OUTPUTS = [
  ['a.glb'],
  ['a.gltf'],
  ...['text', 'binary', 'tzip', 'bzip'].map((encoding) => [`${encoding}.x`, { encoding }]),
  ['a.mpk'],
  ['a.dat'],
  ['a.pkmdl'],
  ['a.gml'],
  ['a.gma.lz'],
  ...['basic', 'stitching', 'skin', 'effective'].map((gmaModel) => [`${gmaModel}.gma`, { gmaModel }]),
  ['a.dgc'],
];
const ARCHIVES = [
  ['a.mpk', 'a.pak'],
  ['a.mpk', 'a.pkm'],
  ['basic.gma', 'a.arc'],
];

function smallScene() {
  const scene = makeScene({ units: 1, side: 3, bones: 2 });
  scene.roots[0].children.length = 2;
  scene.clips = scene.clips.slice(0, 1);
  for (const channel of scene.clips[0].channels) {
    Object.assign(channel, {
      values: channel.values.slice(0, (channel.values.length / channel.times.length) * 2),
      times: channel.times.slice(0, 2),
    });
  }
  const [first] = allPrimitives(scene);
  const image = imageFromPixels('paint.png', PIXELS);
  first.material.textures = { baseColor: createTexture(image), occlusion: createTexture(image, { uvSet: 1 }) };
  first.uvs.push(first.uvs[0]);
  first.colors.push(new Float32Array(first.uvs[0].length * 2).fill(0.5));
  return scene;
}

const toMap = (files) => new Map(files.map(({ path, bytes }) => [path, bytes]));
const isImage = (bytes) => detectImageFormat(bytes) !== undefined && detectFormat(bytes) === undefined;

/** Our own files: one small scene in every format, its archives, and their extracted folders. */
async function madeSamples() {
  const sets = new Map();
  for (const [path, options] of OUTPUTS) sets.set(path, toMap((await save(smallScene(), path, options)).files));
  for (const [content, path] of ARCHIVES) {
    const files = memoryFiles([...sets.get(content)].map(([name, bytes]) => [`in/${name}`, bytes]));
    sets.set(path, toMap((await pack('in', path, { files })).files));
  }
  const samples = [...sets].flatMap(([input, files]) =>
    [...files].filter(([, bytes]) => !isImage(bytes)).map(([target]) => ({ input, target, files })),
  );
  for (const [set, path] of [
    ['a.pak', 'a.pak'],
    ['a.arc', 'a.arc'],
    ['basic.gma', 'basic.tpl'],
    ['a.dgc', 'a.dgc'],
  ]) {
    samples.push({ input: path, target: path, files: sets.get(set) });
    const files = toMap((await extract(path, 'folder', { files: memoryFiles(sets.get(set)) })).files);
    for (const target of files.keys()) samples.push({ input: 'folder', target, files, packsTo: path });
  }
  const images = [['a.jpg', new Uint8Array(jpeg.encode(PIXELS).data)]];
  for (const format of ['png', 'bmp', 'tga', 'dds']) images.push([`a.${format}`, await encodeImage(PIXELS, format)]);
  return [...samples, ...images.map(([target, bytes]) => ({ target, files: new Map([[target, bytes]]) }))];
}

/** Each model, archive and image below a folder. A model has its companions, but no textures, which would take most of the time. */
function samplesIn(root) {
  const paths = readdirSync(root, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .sort();
  const small = paths.filter(
    (path) => statSync(join(root, path)).isFile() && statSync(join(root, path)).size <= LARGEST_FILE,
  );
  const all = new Map(small.map((path) => [path, new Uint8Array(readFileSync(join(root, path)))]));
  const known = [...all].filter(([path, bytes]) => detectFormat(bytes, path));
  const stemOf = (path) => path.toLowerCase().replace(/\.[^/]*$/, '');
  const models = known.map(([target]) => ({
    input: target,
    target,
    files: new Map(known.filter(([other]) => stemOf(other) === stemOf(target))),
  }));
  const images = [...all]
    .filter(([, bytes]) => isImage(bytes))
    .map(([target, bytes]) => ({ target, files: new Map([[target, bytes]]) }));
  return [...models, ...images];
}

export async function collectSamples(corpus) {
  const folders = [
    fileURLToPath(new URL('../../examples', import.meta.url)),
    fileURLToPath(new URL('../fixtures', import.meta.url)),
  ];
  return [...(await madeSamples()), ...[...folders, ...(corpus ? [corpus] : [])].flatMap(samplesIn)];
}
