// What users rely on from one release to the next. Add to these; never change or regenerate them.
// stored-v1.zip has the examples as version 1 of the extras and the manifests stored them.
// stored-v1-additions.zip has a recipe of version 1, and the keys for B3D, stages, parts, glows and reserved names.
// stored-v1-levels.zip has the keys for looks, frames, whole levels, the second game's stages and LODs, and for recipes' maps.
// stored-ledger-v1.zip has a batch's output folder, with a ledger of version 1.
// Keys that none of those has are spelt out in the tests, as version 1 stores them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { Reporter } from '../src/core/diagnostics.js';
import { readGma, readLz } from '../src/formats/gma/index.js';
import { readPak } from '../src/formats/painkiller/index.js';
import { entityExtras } from '../src/games/painkiller/level/extras.js';
import {
  convert,
  decodeImage,
  extract,
  load,
  memoryFiles,
  openRun,
  pack,
  readRecipe,
  save,
  variantsOf,
} from '../src/index.js';
import { diskFiles, diskTarget } from '../src/node/index.js';
import {
  allMaterials,
  allNodes,
  allPrimitives,
  clipDuration,
  createNode,
  createScene,
  pixelsOf,
} from '../src/scene/index.js';
import { removeLook } from '../src/scene/look/remove.js';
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

test('a recipe keeps rules to an archive, and from variants', async () => {
  const text = `{ "version": 1, "rules": [
    { "match": "**/carp.x", "as": "big", "scale": 2 },
    { "match": "**/carp.x", "archive": "pond.zip", "nearest": true },
    { "match": "**/carp.x", "archive": false, "variants": false, "lightmaps": "bake" } ] }`;
  const carp = STORED['pond/models/carp.x'];
  const game = memoryFiles({ 'loose/carp.x': carp, 'pond.zip': zipSync({ 'packed/carp.x': carp }) });
  const assets = await openRun({ files: game, recipe: readRecipe(Buffer.from(text), 'recipe.json') }).assets();
  expect(assets.map(({ path, variant, options }) => [path, variant, options.nearest, options.lightmaps])).toEqual([
    ['loose/carp.x', undefined, undefined, 'bake'],
    ['loose/carp.x', 'big', undefined, undefined],
    ['pond.zip', undefined, true, undefined],
    ['pond.zip', 'big', true, undefined],
  ]);
});

test('a recipe may hide surfaces, fit a model, and mark only some options as game data', async () => {
  const text = `{ "version": 1, "rules": [ { "match": "**", "fromGame": ["transform"], "surfaces": [false, null],
    "addClips": { "end": { "start": 40, "end": 88, "source": "timeline" } },
    "transform": [{ "rotate": [0, 90, 0] }, { "axes": [1, 0, 0, 0, 0, 1, 0, 1, 0] },
      { "fit": [[0, 0, 0], [1, 1, 1]], "uniform": true }] } ] }`;
  const [{ options }] = variantsOf(readRecipe(Buffer.from(text), 'recipe.json'), 'levels/carp.glb');
  const { scene } = await load('levels/carp.glb', { ...options, files });
  expect([options.fromGame, allMaterials(scene)[0].baseColor[3]]).toEqual([['transform'], 0]);
  expect([scene.clips.at(-1).name, Object.keys(scene.roots[0].extras)]).toEqual(['end', ['look']]);
});

test('a recipe may change an image with effects', async () => {
  const text = `{ "version": 1, "rules": [ { "match": "**", "texture": ["media/carp.png", { "mask": "media/carp_gold.png" },
    { "crop": [0, 0, 0, 0] }, { "flip": "x" }, { "rotate": 90 }, { "multiply": [0, 0, 0, 0], "add": [1, 0, 0.2, 1] }] } ] }`;
  const [{ options }] = variantsOf(readRecipe(Buffer.from(text), 'levels/aquarium/recipe.json'), 'levels/carp.glb');
  const { scene, diagnostics } = await load('levels/carp.glb', { ...options, files });
  const { data } = await pixelsOf(allMaterials(scene)[0].textures.baseColor.image);
  expect([[...data], diagnostics]).toEqual([[255, 0, 51, 255], []]);
});

/** The stored files, with more extras on the scene, nodes or materials of one GLB, by their names. */
function withExtras(path: string, added: Record<string, object>, generator = 'relicmesh', given = STORED[path]) {
  const glb = Buffer.from(given);
  const json = glbJson(glb);
  json.asset.generator = generator;
  for (const part of [...json.scenes, ...(json.materials ?? []), ...json.nodes]) {
    const own = JSON.parse(part.extras?.relicmesh ?? '{"version":1}');
    for (const [key, value] of Object.entries(added[part === json.scenes[0] ? 'scene' : part.name] ?? {}))
      own[key] = own[key] ? { ...own[key], ...value } : value;
    part.extras = { relicmesh: JSON.stringify(own) };
  }
  const text = JSON.stringify(json);
  const padded = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const bytes = Buffer.concat([glb.subarray(0, 20), padded, glb.subarray(20 + glb.readUInt32LE(12))]);
  bytes.writeUInt32LE(bytes.length, 8);
  bytes.writeUInt32LE(padded.length, 12);
  return { files: memoryFiles({ ...STORED, [path]: new Uint8Array(bytes) }) };
}

const sceneWith = async (...args: Parameters<typeof withExtras>) => (await load(args[0], withExtras(...args))).scene;

test.each([
  [true, 1.25],
  [false, 1],
])('frames.sampled of %s tells whether Blender may have cut a clip short', async (sampled, seconds) => {
  const node = createNode('fin');
  const keys = { times: Float32Array.of(0, 0.5, 1), values: Float32Array.of(0, 0, 0, 1, 0, 0, 3, 0, 0) };
  const clips = [{ name: 'swim', channels: [{ node, path: 'translation', interpolation: 'linear', ...keys }] }];
  const [{ bytes }] = (await save(createScene('a', { roots: [node], clips }), 'a.glb')).files;
  const frames = { clips: [{ name: 'swim', rate: 4, last: 5 }], sampled };
  const scene = await sceneWith('a.glb', { scene: { frames } }, 'Khronos glTF Blender I/O v4.2.0', bytes);
  expect(clipDuration(scene.clips[0])).toBe(seconds);
});

test('leftOut keeps a file from losing what an option took out', async () => {
  const native = 'levels/aquarium/media/carp.b3d';
  const stored = withExtras('levels/weed.glb', { scene: { leftOut: ['clip'] } });
  await expect(convert('levels/weed.glb', native, stored)).rejects.toThrow(/timeline/);
});

test('a material gets its name, its stored names and its layers back', async () => {
  const storedAs = { format: 'b3d', name: 'art\\sky.png', file: 'sky.png', hash: '1-0' };
  const leaf = {
    renamed: { from: 'petal', to: 'leaf' },
    missingTextures: { specular: 'shine.png' },
    layers: [{ role: 'reflection-multiply', image: 'weed.bmp', storedAs }],
  };
  expect(allMaterials(await sceneWith('levels/weed.glb', { leaf }))).toMatchObject([
    {
      name: 'petal',
      textures: { specular: { image: { name: 'shine.png' } } },
      layers: [{ role: 'reflection-multiply', storedAs }],
    },
  ]);
});

test('surfaces keep their order and their empty places', async () => {
  const added = { ground: { surfaces: { order: 1 } }, walls: { surfaces: { order: 0, empty: [0] } } };
  const stored = withExtras('levels/chapel.glb', added);
  const { scene } = await load('levels/chapel.glb', { ...stored, surfaces: [null, false, null] });
  const isHidden = ({ material }) => material.alphaMode === 'mask' && material.baseColor[3] === 0;
  const hidden = scene.roots.filter(({ mesh }) => mesh?.primitives.some(isHidden));
  expect(hidden.map(({ name }) => name)).toEqual(['walls']);
});

test("a look gives back the file's own material and the names of its clips", async () => {
  const own = {
    baseColor: [0.5, 0.25, 0, 1],
    emissive: [0, 0, 1],
    specular: [1, 0, 0],
    physicalSpecular: true,
    roughness: 0.25,
    alphaMode: 'mask',
    alphaCutoff: 0.75,
  };
  const texture = {
    image: { name: 'own.png', alpha: 'cutout' },
    uvSet: 0,
    wrapU: 'clamp',
    wrapV: 'mirror',
    nearest: true,
    transform: { offset: [0, 1], rotation: 1, scale: [2, 2] },
    storedAs: { format: 'b3d', name: 'art/own.png', file: 'own.png', hash: '1-0' },
  };
  const scene = await sceneWith('levels/carp.glb', {
    scene: { look: { clips: ['swim'], renamed: [{ from: 'swim', to: 'leap' }] } },
    scales: { look: { own, textures: { baseColor: texture } } },
  });
  removeLook(scene, new Reporter());
  expect(allMaterials(scene)).toMatchObject([{ ...own, textures: { baseColor: texture } }]);
  expect(scene.clips.map(({ name }) => name)).toEqual(['timeline', 'swim']);
});

test('a look gives back the order of the roots, one material for a group, and a mesh with no UVs', async () => {
  const look = { group: 0, addedUvs: true, textures: { baseColor: null } };
  const scene = await sceneWith('levels/weed.glb', { bearing: { look: { places: [1] } }, leaf: { look } });
  const [part] = allPrimitives(scene);
  part.uvs[0].fill(0);
  const twin = { ...part, material: structuredClone(part.material) };
  allNodes(scene)[1].mesh.primitives.push(twin);
  scene.roots.push({ ...scene.roots[0], name: 'beside', children: [], extras: undefined });
  removeLook(scene, new Reporter());
  expect([scene.roots[1].name, allMaterials(scene).length, twin.uvs]).toEqual(['lily', 1, []]);
});

test("a stage's seesaw, conveyor, scrolling, mirror and fog go into its files", async () => {
  const added = {
    scene: { stage: { fog: { type: 'reverseSquared', start: 8, end: 64, color: [1, 0, 1] } } },
    stage_group_2: { stage: { playback: 'seesaw', seesaw: { sensitivity: 1, friction: 0.5, spring: 0.25 } } },
    stage_group_1: { stage: { conveyor: [0.5, 0, 0], scroll: [0.25, 0] } },
    SHORE: { stage: { mirror: true } },
  };
  const native = 'levels/monkey-ball-2/STAGE400.lz';
  const made = await convert('levels/stage.glb', native, withExtras('levels/stage.glb', added));
  const written = Object.fromEntries(made.files.map(({ path, bytes }) => [path, bytes]));
  const { scene } = await load(native, { files: memoryFiles({ ...STORED, ...written }) });
  const nodes = Object.fromEntries(allNodes(scene).map(({ name, extras }) => [name, extras]));
  expect({ ...nodes, scene: scene.extras }).toMatchObject(added);
});

test('keys that programs read are kept from glTF to glTF', async () => {
  const added = {
    lily: { stage: { tilts: true }, rmesh: { intensity: 2, range: 300 }, painkiller: { point: 3 } },
    leaf: { stage: { scrolls: true } },
  };
  const { files: made } = await convert('levels/weed.glb', 'again.glb', withExtras('levels/weed.glb', added));
  const { scene } = await load(made[0].bytes);
  const lily = allNodes(scene)[1];
  expect({ lily: lily.extras, leaf: allMaterials(scene)[0].extras }).toMatchObject(added);
  expect(entityExtras(lily).point).toBe(3);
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

test.each([
  [
    '',
    'AlphaUse Archive Asset AssetResult ConvertOptions Diagnostic DiagnosticKind DocumentOptions Feature FieldPath FileContent FileSource FormatInfo Input Inspection Limits LoadOptions LoadResult LoadedAsset Mat4 NodeSummary OutputFile OutputTarget Place Quat RangedFile Recipe RecipeRule RgbaImage Run RunCheckOptions RunConvertOptions RunOptions RunProgress RunResult SaveOptions SaveResult SceneSummary Severity SourceOptions TextEncoding Tracer Transform Variant Vec2 Vec3 Vec4 WritableImageFormat',
  ],
  ['three/', 'RelicmeshResult ThreeModel'],
  ['node/', 'UndoResult WriteOptions'],
  ['games/blitz3d/', 'Blitz3DOptions EntitySceneOptions'],
  [
    'formats/painkiller/',
    'AniDocument AniTrack BodyMaterial Container ContainerObject DatAntiPortal DatContent DatDocument DatPortal DatWorldMesh DatZone EntityAssignment EntityDocument EntityTable EntityValue MeshBody MpkDocument MpkMaterial MpkMesh PakDocument PakEntry PkmdlBone PkmdlDocument PkmdlMesh PkmdlModel PkmdlSkin Slot SlotName Slots StoredName UnknownContent Vertices',
  ],
])('src/%sindex.ts names the types that it has promised', (folder, names) => {
  const lists = readFileSync(join(ROOT, 'src', folder, 'index.ts'), 'utf8').matchAll(/export (type )?\{([^}]*)\}/g);
  const types = [...lists].flatMap(([, areTypes, list]) => list.match(areTypes ? /\w+/g : /(?<=type )\w+/g) ?? []);
  expect(types.sort()).toEqual(names.split(' '));
});
