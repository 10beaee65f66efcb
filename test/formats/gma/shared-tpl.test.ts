import { expect, test } from 'vitest';
import { readTpl } from '../../../src/formats/gma/index.js';
import { load, memoryFiles, save } from '../../../src/index.js';
import { pixelsOf } from '../../../src/scene/materials/images.js';
import { allImages } from '../../../src/scene/traverse.js';
import { gmaOf, layer, layeredModel, TPL } from './fixtures.js';
import { paint, throughGlb } from './support.js';

const showing = (slot: number) => gmaOf(layeredModel([layer(0x14, slot, 0)]), 'body');

/** The colours of both models, and the TPL's number of new slots, once car.gma's texture is painted green. */
async function afterEdit(others) {
  const game = { 'car.gma': showing(0), 'car.tpl': TPL, ...others };
  const scene = await throughGlb((await load('car.gma', { files: memoryFiles(game) })).scene);
  Object.assign(allImages(scene)[0], { bytes: undefined, pixels: paint(8, 8, () => [0, 255, 0, 255]) });
  for (const { path, bytes } of (await save(scene, 'car.gma', { files: memoryFiles(game) })).files) game[path] = bytes;
  const colorOf = async (path: string) => {
    const [image] = allImages((await load(path, { files: memoryFiles(game) })).scene);
    return String((await pixelsOf(image)).data.subarray(0, 3));
  };
  const added = readTpl(game['car.tpl']).entries.length - readTpl(TPL).entries.length;
  return [await colorOf('car.gma'), await colorOf('car_02.gma'), added];
}

test('an edit gets a new slot if another GMA shows the old one', async () => {
  expect(await afterEdit({ 'car_02.gma': showing(0) })).toEqual(['0,255,0', '255,0,0', 1]);
});

test('an edit keeps its slot if the other GMA shows another, or has a TPL of its own', async () => {
  expect(await afterEdit({ 'car_02.gma': showing(3) })).toEqual(['0,255,0', '0,0,255', 0]);
  expect(await afterEdit({ 'car_02.gma': showing(0), 'car_02.tpl': TPL })).toEqual(['0,255,0', '255,0,0', 0]);
});

test('an edit keeps its slot where colour variants must have the same slots', async () => {
  expect(await afterEdit({ 'car_02.gma': showing(0), 'car_cv1.tpl': TPL })).toEqual(['0,255,0', '0,255,0', 0]);
});
