// The sound files that are mutated. A sample is { kind, input, target, files }: `target` is changed, and `input` is opened.
// Its kind is the id of the target's format, the name of an image format, "draco", "meshopt", "monkey",
// "stage-edit", "blitz-source", "game-data" or "folder".
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';
import jpeg from 'jpeg-js';
import { makeScene } from '../../bench/scene.js';
import { SHARED_OPTIONS } from '../../dist/formats/options.js';
import { detectImageFormat, WRITABLE_IMAGE_FORMATS } from '../../dist/image/formats.js';
import { convert, encodeImage, extract, memoryFiles, pack, save } from '../../dist/index.js';
import { detectFormat } from '../../dist/pipeline/detect.js';
import { FORMATS } from '../../dist/pipeline/table.js';
import { allPrimitives, createNode, createTexture, imageFromPixels } from '../../dist/scene/index.js';
import { cisoOf, gczOf, isoOf, rvzOf } from '../formats/disc/fixtures.js';
import { compressGlb, encodeWebp } from '../formats/gltf/compressed.js';
import { blitzSourceSamples } from '../games/blitz3d/source/fixtures.js';
import { fpsSamples } from '../games/fps-creator/fixtures.js';
import { luantiSamples } from '../games/luanti/mods.js';
import { monkeyBallSamples } from '../games/monkey-ball/game-fixtures.js';
import { SECOND_GAME, SECOND_PATH, secondGameSamples } from '../games/monkey-ball/second-fixtures.js';
import { GAME, STAGE_PATH, stageSamples } from '../games/monkey-ball/stage-fixtures.js';
import { dds, pcx, pcxPalette, ppm, twoBlockJpeg } from '../image/fixtures.js';
import { SAMPLE_FILES } from '../support/blitz3d-files.js';

const LARGEST_FILE = 300_000;
const MOST_NEIGHBOURS = 60;
const PIXELS = { width: 8, height: 8, data: Uint8Array.from({ length: 256 }, (_, at) => at * 37) };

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
  // A stage needs these.
  scene.roots.push(createNode('start'), createNode('goal'));
  return scene;
}

const toMap = (files) => new Map(files.map(({ path, bytes }) => [path, bytes]));
const isImage = (bytes) => detectImageFormat(bytes) !== undefined && detectFormat(bytes) === undefined;
const imageSample = (target, bytes) => ({ kind: detectImageFormat(bytes), target, files: new Map([[target, bytes]]) });

/** A sample for each file of a set but its images. */
function samplesOfSet(input, files, kind) {
  const kindOf = (path) => detectFormat(files.get(path), path)?.id;
  const targets = [...files.keys()].filter((path) => !isImage(files.get(path)));
  return targets.map((target) => ({ kind: kind ?? kindOf(target) ?? kindOf(input), input, target, files }));
}

/** Each format that a Scene can be saved in: plain, in each of its wrappers, and with each choice of its own options. */
function outputsOf({ id, extensions: [extension], options = {}, wrappers = [] }) {
  const own = Object.entries(options).filter(([name, { on }]) => on !== 'load' && !(name in SHARED_OPTIONS));
  return [
    [`a${extension}`, { to: id }],
    ...FORMATS.filter((format) => wrappers.includes(format.id)).map(({ extensions }) => [
      `a${extension}${extensions[0]}`,
    ]),
    ...own.flatMap(([name, { type }]) =>
      (type.choices ?? []).map((choice) => [`${choice}${extension}`, { to: id, [name]: choice }]),
    ),
  ];
}

function zipsOf(sets) {
  const mtime = new Date(2001, 0, 1);
  const zip = (files, level = 6) => zipSync(Object.fromEntries(files), { level, mtime });
  return [
    ['stored.zip', zip(sets.get('a.x'), 0)],
    ['deflated.zip', zip([...sets.get('a.gma')].map(([name, bytes]) => [`stüff/${name}`, bytes]))],
    ['mod.zip', zip(sets.get('a.pkm'))],
    ['nested.zip', zip([['inner.zip', zip(sets.get('a.x'))]], 0)],
  ];
}

/** Blocks are small and zeros are left out, so that most changes meet a header or a table. */
function discsOf(sets) {
  const iso = isoOf({ 'data/a.x': sets.get('a.x').get('a.x'), 'data/empty/': null, 'b.bin': new Uint8Array(9) });
  return [
    ['a.iso', iso],
    ['a.ciso', cisoOf(iso, 1024)],
    ['a.gcz', gczOf(iso, 4096)],
    ['stored.rvz', rvzOf(iso, { method: 0 })],
    ['zstd.rvz', rvzOf(iso)],
  ];
}

async function madeImages() {
  const levels = [...PIXELS.data.subarray(0, 24)].map((level) => level % 192);
  const row = { width: 4, height: 2, bits: 8, planeSize: 4 };
  return [
    ...(await Promise.all(WRITABLE_IMAGE_FORMATS.map((format) => encodeImage(PIXELS, format)))),
    new Uint8Array(jpeg.encode(PIXELS).data),
    twoBlockJpeg(),
    await encodeWebp(PIXELS),
    await encodeWebp(PIXELS, false),
    dds({ width: 12, flags: 0x20001, bits: 16, masks: [0xff, 0, 0, 0xff00] }, levels),
    dds({ width: 6, flags: 4, fourCc: 'DX10' }, [28, ...new Array(19).fill(0), ...levels]),
    pcx({ ...row, planes: 1 }, [0xc5, 1, 0, 1, 0], pcxPalette(...levels)),
    pcx({ ...row, planes: 3 }, levels),
    pcx({ ...row, bits: 1, planes: 4, planeSize: 2, colors: levels }, levels),
    ...['P6 4 2 255\n', 'P5\n# note\n4 3\n1000\n', 'P4 16 12\n'].map((header) => ppm(header, ...levels)),
    ppm(`P3 4 2 255 ${levels.join(' ')}\n`),
    ppm('P1 3 2 101 010'),
  ];
}

/** Our own files: one small scene in every format, its archives and their extracted folders, and images. */
async function madeSamples() {
  const sets = new Map();
  for (const [path, options] of FORMATS.filter(({ holds }) => holds).flatMap(outputsOf)) {
    sets.set(path, toMap((await save(smallScene(), path, options)).files));
  }
  for (const [path, content] of Object.entries({ 'a.pak': 'a.mpk', 'a.pkm': 'a.mpk', 'a.arc': 'basic.gma' })) {
    const files = memoryFiles([...sets.get(content)].map(([name, bytes]) => [`in/${name}`, bytes]));
    sets.set(path, toMap((await pack('in', path, { files })).files));
  }
  for (const [path, bytes] of [...zipsOf(sets), ...discsOf(sets)]) sets.set(path, new Map([[path, bytes]]));
  const samples = [...sets].flatMap(([input, files]) => samplesOfSet(input, files));
  samples.push({ kind: 'tpl', input: 'a.tpl', target: 'a.tpl', files: sets.get('a.gma') });
  const game = new Map(Object.entries(SAMPLE_FILES));
  for (const target of game.keys()) samples.push({ kind: target.split('.')[1], input: target, target, files: game });
  samples.push({ kind: 'rmesh', input: 'room.rmesh', target: 'room.rmesh', files: game, options: { props: true } });
  for (const path of ['a.pak', 'a.arc', 'a.tpl', 'a.dgc', 'a.iso']) {
    const files = toMap(
      (await extract(path, 'folder', { files: memoryFiles(sets.get(path) ?? sets.get('a.gma')) })).files,
    );
    for (const target of files.keys()) samples.push({ kind: 'folder', input: 'folder', target, files, packsTo: path });
  }
  for (const method of ['draco', 'meshopt', 'meshopt-filters']) {
    const { files } = await compressGlb(sets.get('a.glb').get('a.glb'), method);
    samples.push(...samplesOfSet('a.gltf', files, method.split('-')[0]));
  }
  return [...samples, ...(await madeImages()).map((bytes) => imageSample(`a.${detectImageFormat(bytes)}`, bytes))];
}

/** A stage's glTF on its way back into the game's folder. */
async function editedStageSamples(game, stagePath) {
  const made = await convert(stagePath, 'edit.gltf', { files: memoryFiles(game) });
  const files = new Map([...toMap(made.files), ...Object.entries(game)]);
  const targets = [...files.keys()].filter((path) => !/\/(bg|init)\/|\.png$/.test(path));
  return targets.map((target) => ({ kind: 'stage-edit', input: 'edit.gltf', target, files, convertsTo: stagePath }));
}

/** The scripts of the example's level, each read through the level; and that level's glTF on its way back. */
async function levelSamples() {
  const mod = memoryFiles([['a.pkm', readFileSync(new URL('../../examples/painkiller/chapel.pkm', import.meta.url))]]);
  const extracted = (await extract('a.pkm', 'Data', { files: mod })).files;
  const files = toMap(extracted.filter(({ path }) => !/\.dds$|chapel\.mpk$/.test(path)));
  const input = 'Data/Levels/Chapel/Chapel.CLevel';
  const handwritten =
    'Urn["Pack"] = [[urn.dat]] -- a\nUrn.Scale = -(1 + 2) / 3\no.T = {1, a = {[2] = nil}}\nfunction o:F() end\n';
  files.set('Data/Levels/Chapel/Templates/Urn.CItem', new TextEncoder().encode(`${handwritten}o.Mesh = 'urnShape'`));
  const scripts = [...files.keys()].filter((path) => path.startsWith('Data/Levels/'));
  const edited = new Map([
    ...files,
    ...toMap((await convert(input, 'edit.gltf', { files: memoryFiles(files) })).files),
  ]);
  return [
    ...scripts.map((target) => ({ kind: 'clevel', input, target, files })),
    ...['edit.gltf', ...scripts].map((target) => ({
      kind: 'level-edit',
      input: 'edit.gltf',
      target,
      files: edited,
      convertsTo: input,
    })),
  ];
}

/** Each model, archive and image below a folder. A model has its neighbours, but no images, which would take most of the time. */
function samplesIn(root) {
  const all = readdirSync(root, { recursive: true })
    .map((path) => [path.replaceAll('\\', '/'), statSync(join(root, path))])
    .filter(([, stats]) => stats.isFile() && stats.size <= LARGEST_FILE)
    .map(([path]) => path)
    .sort()
    .map((path) => [path, new Uint8Array(readFileSync(join(root, path)))]);
  const formats = new Map(all.map(([path, bytes]) => [path, detectFormat(bytes, path)]));
  const known = all.filter(([path]) => formats.get(path));
  const models = known.flatMap(([target]) => {
    const stem = target.toLowerCase().replace(/\.[^/]*$/, '');
    const folder = posix.dirname(target);
    const neighbours = [`${posix.dirname(folder)}/`, `${folder}/`, stem]
      .map((start) => known.filter(([path]) => path.toLowerCase().startsWith(start.toLowerCase())))
      .find((found, i) => found.length > 0 && (found.length <= MOST_NEIGHBOURS || i === 2));
    const { id: kind, kind: role } = formats.get(target);
    const alone = { kind, input: target, target, files: new Map(neighbours) };
    if (role !== 'companion') return alone;
    // A companion is also read through a model: one of its own name if there is one, or else as that model's clips.
    const owners = neighbours.map(([path]) => path).filter((path) => formats.get(path).kind !== 'companion');
    const namesake = owners.find((path) => path.toLowerCase().startsWith(stem));
    const input = namesake ?? owners.find((path) => path.startsWith(folder));
    return input ? [alone, { ...alone, input, options: namesake ? {} : { animations: [target] } }] : alone;
  });
  return [...models, ...all.filter(([, bytes]) => isImage(bytes)).map(([path, bytes]) => imageSample(path, bytes))];
}

export async function collectSamples(corpus) {
  const folders = [
    fileURLToPath(new URL('../../examples', import.meta.url)),
    fileURLToPath(new URL('../fixtures', import.meta.url)),
  ];
  return [
    ...(await madeSamples()),
    ...blitzSourceSamples(),
    ...fpsSamples(),
    ...luantiSamples(),
    ...monkeyBallSamples(),
    ...stageSamples(),
    ...(await levelSamples()),
    ...secondGameSamples(),
    ...(await editedStageSamples(GAME, STAGE_PATH)),
    ...(await editedStageSamples(SECOND_GAME, SECOND_PATH)),
    ...[...folders, ...(corpus ? [corpus] : [])].flatMap(samplesIn),
  ];
}
