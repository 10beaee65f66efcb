// What users rely on from one release to the next. Add to these; never change or regenerate them.
// stored-v1.zip has the examples as version 1 of the extras and the manifests stored them.
// stored-v1-additions.zip has a recipe of version 1, and the keys for B3D, stages, parts, glows and reserved names.
// stored-v1-levels.zip has the keys for looks, frames, whole levels, the second game's stages and LODs, and for recipes' maps.
// stored-ledger-v1.zip has a batch's output folder, with a ledger of version 1.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readGma, readLz } from '../src/formats/gma/index.js';
import { readPak } from '../src/formats/painkiller/index.js';
import {
  convert,
  decodeImage,
  extract,
  load,
  memoryFiles,
  openRun,
  pack,
  readRecipe,
  variantsOf,
} from '../src/index.js';
import { diskFiles, diskTarget } from '../src/node/index.js';
import { allMaterials, clipDuration, pixelsOf } from '../src/scene/index.js';
import { filesIn, ROOT, scratchFolder } from './support/command.js';
import { glbJson } from './support/gltf.js';
import { sourceOf } from './support/scenes.js';

const unzipped = (name: string) => unzipSync(readFileSync(new URL(`fixtures/${name}.zip`, import.meta.url)));
const STORED = { ...unzipped('stored-v1'), ...unzipped('stored-v1-additions'), ...unzipped('stored-v1-levels') };
const files = memoryFiles(STORED);

/** The game's own settings on each material and node, by its name. */
function settingsIn(glb: Uint8Array, family: string) {
  const { materials, nodes, scenes } = glbJson(glb);
  // "resource" tells what a TotemTech node was read from, and patches are written back as meshes.
  const withoutSource = (key: string, value: unknown) => (key === 'resource' ? undefined : value);
  const settingsOf = (part) => JSON.parse(part.extras?.relicmesh ?? '{}', withoutSource)[family];
  const named = [...materials, ...nodes].map((part) => [part.name, settingsOf(part)]).filter(([, found]) => found);
  return family === 'directx' ? settingsOf(scenes[0]) : Object.fromEntries(named);
}

test.each([
  ['koi.glb', 'koi.x', 'directx'],
  ['chapel.glb', 'chapel.mpk', 'painkiller'],
  ['islet.glb', 'islet.gma', 'gma'],
  ['reef.glb', 'REEF.DGC', 'totemtech'],
  ['jellyfish.glb', 'jellyfish.b3d', 'b3d'],
])('a stored %s keeps its settings on the way to %s', async (stored, native, family) => {
  const made = await convert(stored, native, { files });
  const again = await convert(native, 'again.glb', { files: sourceOf(made.files) });
  const settings = settingsIn(STORED[stored], family);
  expect(Object.keys(settings)).not.toEqual([]);
  expect(settingsIn(again.files[0].bytes, family)).toMatchObject(settings);
});

test.each([
  ['chapel', 'chapel.pkm'],
  ['islet', 'islet.tpl'],
  ['reef', 'REEF.DGC'],
])('the stored folder %s packs whole', async (folder, archive) => {
  const packed = await pack(folder, archive, { files });
  const again = sourceOf((await extract(archive, folder, { files: sourceOf(packed.files) })).files);
  const paths = Object.keys(STORED).filter((path) => path.startsWith(`${folder}/`));
  expect([packed.diagnostics, paths.length > 2]).toEqual([[], true]);
  // A PNG's bytes depend on the version of zlib, and so do a GLB's, and their checksums in the manifest.
  for (const path of paths.filter((name) => !/\.glb$|relicmesh\.json$/.test(name))) {
    const contentOf = async (bytes) => (path.endsWith('.png') ? (await decodeImage(bytes)).data : bytes);
    expect(await contentOf(await again.read(path))).toEqualBytes(await contentOf(STORED[path]));
  }
});

test('a stored stage gives back its definition', async () => {
  const [made] = (await convert('ferry.glb', 'game/STAGE201.lz', { files })).files;
  expect(readLz(made.bytes).content).toEqualBytes(readLz(STORED['game/STAGE201.lz']).content);
});

test('a stored part of a GMA goes back among the others', async () => {
  const [made] = (await convert('part.glb', 'game/islet.gma', { files })).files;
  const namesIn = (bytes) => readGma(bytes).entries.map((entry) => entry?.name);
  expect(namesIn(made.bytes)).toEqual(namesIn(STORED['game/islet.gma']));
});

test('a stored glow gives back its texture', async () => {
  const [{ additive, textures }] = allMaterials((await load('glow.glb', { files })).scene);
  expect(additive).toBe(true);
  expect((await pixelsOf(textures.baseColor.image)).data).toEqualBytes(
    (await decodeImage(STORED['game/koi.png'])).data,
  );
});

test('a stored folder packs a name that Windows refuses', async () => {
  const [{ bytes }] = (await pack('reserved', 'a.pkm', { files })).files;
  expect(readPak(bytes).entries).toContainEqual({ name: 'tex/aux.txt', data: Uint8Array.of(1, 2, 3) });
});

test.each([
  ['carp.glb', 'aquarium/media/carp.b3d'],
  ['weed.glb', 'aquarium/media/weed.x'],
  ['stage.glb', 'monkey-ball-2/STAGE400.lz'],
  ['jelly.glb', 'totemtech/REEF.DGC'],
  ['chapel.glb', 'chapel.pkm'],
])('a stored %s, unedited, leaves %s and its neighbours as they are', async (stored, native) => {
  const made = await convert(`levels/${stored}`, `levels/${native}`, { files });
  expect(made.files[0].path).toBe(`levels/${native}`);
  for (const { path, bytes } of made.files) expect(bytes).toEqualBytes(STORED[path]);
});

test('a stored recipe gives its maps, bearing and added clips', async () => {
  const [path, model] = ['levels/aquarium/recipe.json', 'levels/aquarium/media/carp.b3d'];
  const [{ options }] = variantsOf(readRecipe(STORED[path], path), model);
  const { scene } = await load(model, { ...options, files });
  const [{ textures, alphaMode }] = allMaterials(scene);
  expect([Object.keys(textures).sort(), alphaMode]).toEqual([['baseColor', 'emissive', 'normal', 'specular'], 'blend']);
  expect([scene.clips.length, clipDuration(scene.clips[1]), scene.roots[0].name]).toEqual([2, 2, 'bearing']);
});

test('a stored ledger lets its run update and remove its outputs', async () => {
  const folder = scratchFolder({ ...unzipped('stored-ledger-v1'), 'game/models/carp.x': STORED['pond/models/carp.x'] });
  const run = openRun({ files: diskFiles(folder), root: 'game', options: { scale: 2 } });
  const { results } = await run.convert({ target: diskTarget(folder), output: 'out' });
  expect(results.map(({ outputs }) => outputs)).toEqual([['out/models/carp.glb']]);
  expect(filesIn(join(folder, 'out'))).toEqual(['models/carp.glb']);
});

test('a stored recipe gives its variants, with their clips and images', async () => {
  const recipe = readRecipe(STORED['pond/recipe.json'], 'pond/recipe.json');
  const made = [];
  for (const { as, options } of variantsOf(recipe, 'pond/models/carp.x')) {
    const { scene } = await load('pond/models/carp.x', { ...options, files });
    made.push([as, scene.clips.map(({ name }) => name), allMaterials(scene)[0].textures.baseColor.image.name]);
  }
  expect(made).toEqual([
    [undefined, ['swim', 'leap'], 'carp.png'],
    ['golden_carp', ['swim', 'leap'], 'carp_gold.png'],
  ]);
});

test.each([
  [
    '',
    'DEFAULT_LIMITS OutputPlan RelicmeshError Reporter check convert decodeImage detect encodeImage extract formats inspect load loadDocument memoryFiles openArchive openRun pack readRecipe save unmatchedRules variantsOf withCachedListings',
  ],
  [
    'scene/',
    'addClipsByName allImages allMaterials allMeshes allNodes allPrimitives allSkins buildInfluences clipDuration cloneScene createMaterial createNode createPrimitive createScene createTexture flattenScene helperNodes imageFromPixels isMissing nodesUnder pixelsOf poseAt summarizeScene texturesOf triangleCount vertexCount weightsAt withNormals worldMatrices',
  ],
  ['node/', 'diskFiles diskTarget undo writeFiles'],
  ['three/', 'RelicmeshLoader sceneToThree'],
  ['games/blitz3d/', 'Blitz3D entityToScene'],
  ['formats/b3d/', 'readB3d writeB3d'],
  ['formats/directx/', 'readX writeX'],
  ['formats/gma/', 'readArc readGma readLz readStage readTpl writeArc writeGma writeLz writeStage writeTpl'],
  [
    'formats/painkiller/',
    'readAni readDat readEntity readMpk readPak readPkmdl writeAni writeDat writeEntity writeMpk writePak writePkmdl',
  ],
  ['formats/totemtech/', 'ANIMATION_SYMBOLS hashName readDgc readNgc writeDgc writeNgc'],
])('src/%sindex.ts exports what it has promised', async (folder, names) => {
  expect(Object.keys(await import(join(ROOT, 'src', folder, 'index.ts'))).sort()).toEqual(names.split(' '));
});
