// What the game, and other programs, need of new files.

import { expect, test } from 'vitest';
import { readAni, readMpk, readPkmdl, writeMpk, writePkmdl } from '../../../src/formats/painkiller/index.js';
import { convert, load, memoryFiles, pack, save, withCachedListings } from '../../../src/index.js';
import { allImages, createNode, createPrimitive, createScene } from '../../../src/scene/index.js';
import { sceneWith } from '../../support/features.js';
import { codesOf, sourceOf } from '../../support/scenes.js';

const mainOf = async (scene, path: string) => (await save(scene, path)).files[0].bytes;
const throughGlb = async (bytes: Uint8Array, path: string, options = {}) => {
  const { files } = await convert(bytes, 'a.glb', { path });
  return (await convert(files[0].bytes, path, options)).files[0].bytes;
};

test('a new name becomes ASCII, with a note, and one from the game stays', async () => {
  const scene = sceneWith('singleSided');
  scene.roots[0].name = 'Würfel 猫';
  const { files, diagnostics } = await save(scene, 'a.mpk');
  const level = readMpk(files[0].bytes);
  expect([level.meshes[0].name, codesOf(diagnostics)]).toEqual(['Wurfel _', ['PK_NAME_CHANGED']]);
  level.meshes[0].name = 'Würfel';
  expect(readMpk(await throughGlb(writeMpk(level), 'a.mpk')).meshes[0].name).toBe('Würfel');
});

test('a new model has the root ROOOT, and one from the game keeps its own', async () => {
  const model = readPkmdl(await mainOf(sceneWith('skins'), 'a.pkmdl'));
  const bonesOf = ({ objects }) => objects[0].content.bones;
  expect(bonesOf(model).map(({ name }) => name)).toEqual(['ROOOT', 'joint']);
  bonesOf(model)[0].name = 'pelvis';
  const again = readPkmdl(await throughGlb(writePkmdl(model), 'a.pkmdl'));
  expect(bonesOf(again).map(({ name }) => name)).toEqual(['pelvis', 'joint']);
});

test('a new MPK mesh has at most 65,535 indices, and a longer one from the game stays whole', async () => {
  const indices = new Uint32Array(66_000).map((_, at) => at % 3);
  const mesh = { name: 'heap', primitives: [createPrimitive(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0), indices)] };
  const level = readMpk(await mainOf(createScene('a', { roots: [createNode('heap', { mesh })] }), 'a.mpk'));
  const lengthsOf = ({ meshes }) => meshes.map((one) => one.indices.length);
  expect(lengthsOf(level)).toEqual([65_535, 465]);
  const [first] = level.meshes;
  first.indices = Uint16Array.from(indices);
  first.materials[0].triangleCount = 22_000;
  expect(lengthsOf(readMpk(await throughGlb(writeMpk({ meshes: [first] }), 'a.mpk')))).toEqual([66_000]);
});

test('stepped keys hold their value until the last frame before the next', async () => {
  const scene = sceneWith('clips');
  Object.assign(scene.clips[0].channels[0], { interpolation: 'step', times: Float32Array.of(0, 0.1) });
  const { files, diagnostics } = await save(scene, 'a.ani');
  const { matrices } = readAni(files[0].bytes).tracks[0];
  expect([...matrices.filter((_, at) => at % 16 === 12)]).toEqual([0, 0, 0, 1]);
  expect(codesOf(diagnostics)).toContain('PK_KEYS_RESAMPLED');
});

test('scale reaches the matrix that a mesh keeps', async () => {
  const level = readMpk(await mainOf(sceneWith('singleSided'), 'a.mpk'));
  level.meshes[0].matrix.set([1, 2, 3], 12);
  const { matrix } = readMpk(await throughGlb(writeMpk(level), 'a.mpk', { scale: 2 })).meshes[0];
  expect([...matrix]).toEqual([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 4, 6, 1]);
});

test('the models of one run read Textures.pak once', async () => {
  const [model, texture] = (await save(sceneWith('skins'), 'Data/Models/a.pkmdl')).files;
  const [archive] = (await pack('Data/Textures', 'Data/Textures.pak', { files: sourceOf([texture]) })).files;
  let reads = 0;
  const countedArchive = () => {
    reads++;
    return archive.bytes;
  };
  const files = withCachedListings(
    memoryFiles({ [archive.path]: countedArchive, [model.path]: model.bytes, 'Data/Models/b.pkmdl': model.bytes }),
  );
  for (const name of ['a', 'b']) {
    const { scene } = await load(`Data/Models/${name}.pkmdl`, { files });
    expect(allImages(scene)[0].bytes).toEqualBytes(texture.bytes);
  }
  expect(reads).toBe(1);
});
