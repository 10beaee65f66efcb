// What users rely on from one release to the next. Add to these; never change or regenerate them.
// stored-v1.zip has the examples as version 1 of the extras and the manifests stored them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { convert, decodeImage, extract, memoryFiles, pack } from '../src/index.js';
import { ROOT } from './support/command.js';
import { glbJson } from './support/gltf.js';
import { sourceOf } from './support/scenes.js';

const STORED = unzipSync(readFileSync(new URL('fixtures/stored-v1.zip', import.meta.url)));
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

test.each([
  [
    '',
    'DEFAULT_LIMITS RelicmeshError Reporter check convert decodeImage detect encodeImage extract formats inspect load loadDocument memoryFiles openArchive pack save',
  ],
  [
    'scene/',
    'addClipsByName allImages allMaterials allMeshes allNodes allPrimitives allSkins buildInfluences clipDuration cloneScene createMaterial createNode createPrimitive createScene createTexture flattenScene helperNodes imageFromPixels isMissing nodesUnder pixelsOf poseAt summarizeScene texturesOf triangleCount vertexCount weightsAt withNormals worldMatrices',
  ],
  ['node/', 'diskFiles writeFiles'],
  ['three/', 'RelicmeshLoader sceneToThree'],
  ['blitz3d/', 'Blitz3D entityToScene'],
  ['formats/directx/', 'readX writeX'],
  ['formats/gma/', 'readArc readGma readLz readTpl writeArc writeGma writeLz writeTpl'],
  ['formats/painkiller/', 'readAni readDat readMpk readPak readPkmdl writeAni writeDat writeMpk writePak writePkmdl'],
  ['formats/totemtech/', 'ANIMATION_SYMBOLS hashName readDgc readNgc writeDgc writeNgc'],
])('src/%sindex.ts exports what it has promised', async (folder, names) => {
  expect(Object.keys(await import(join(ROOT, 'src', folder, 'index.ts'))).sort()).toEqual(names.split(' '));
});
