import { createContext } from '../../../src/core/context.js';
import { TplDecoder } from '../../../src/formats/gma/document/tpl-decode.js';
import { readGma, readTpl } from '../../../src/formats/gma/index.js';
import { load, memoryFiles, save } from '../../../src/index.js';
import { forEachWeight } from '../../../src/scene/geometry/influences.js';
import { codesOf, sourceOf } from '../../support/scenes.js';
import { gmaOf, TPL } from './fixtures.js';

/** One model in a GMA, with the fixture TPL beside it. */
export async function loadModel(model: Uint8Array, options = {}) {
  const files = memoryFiles({ 'a.gma': gmaOf(model), 'a.tpl': TPL });
  const { scene, diagnostics } = await load('a.gma', { files, ...options });
  const codes = codesOf(diagnostics).filter((code) => code !== 'GMA_TEXTURES_UNUSED');
  return { scene, codes, node: scene.roots[0], primitives: scene.roots[0].mesh?.primitives };
}

export async function throughGlb(scene) {
  const { files } = await save(scene, 'a.glb');
  return (await load('a.glb', { files: sourceOf(files) })).scene;
}

export async function saveGma(scene, options = {}, path = 'out/b.gma') {
  const { files, diagnostics } = await save(scene, path, options);
  const document = readGma(files[0].bytes);
  const model = document.entries.find((entry) => entry.model)?.model;
  return { files, document, model, tpl: files[1] && readTpl(files[1].bytes), codes: codesOf(diagnostics) };
}

/** For each vertex, its weights by joint. */
export function weightsOf({ positions, influences }) {
  const weights = Array.from({ length: positions.length / 3 }, () => ({}));
  forEachWeight(influences, (vertex, joint, weight) => Object.assign(weights[vertex], { [joint]: weight }));
  return weights;
}

export const texturePixels = (tpl, slot: number) => new TplDecoder(tpl, createContext()).decode(slot);

export function paint(width: number, height: number, colorAt: (x: number, y: number) => number[]) {
  const pixels = Array.from({ length: width * height }, (_, i) => colorAt(i % width, Math.floor(i / width)));
  return { width, height, data: Uint8Array.from(pixels.flat()) };
}

/**
 * Draws a GMA's skin model as the games do, straight from its bytes and with none of relicmesh's code. `pose` gives
 * each bone's matrix by columns; without it the file's own serve.
 */
export function evaluateSkin(file: Uint8Array, pose?: number[][], slot = 0) {
  const view = new DataView(file.buffer, file.byteOffset);
  const floats = (at: number, count: number) => Array.from({ length: count }, (_, i) => view.getFloat32(at + 4 * i));
  const model = view.getUint32(4) + view.getUint32(8 + 8 * slot);
  const matrices = model + 0x40 + 0x20 * view.getUint16(model + 0x18);
  const base = model + view.getUint32(model + 0x20);
  const [count, weightsAt, poolAt, stripsAt, parentsAt] = [0, 4, 8, 12, 16].map((at) => view.getUint32(base + at));
  const rowOf = (bone: number, row: number) =>
    pose ? [0, 4, 8, 12].map((column) => pose[bone][column + row]) : floats(matrices + 0x30 * bone + 16 * row, 4);

  let record = base + weightsAt;
  const vertices = Array.from({ length: count }, (_, vertex) => {
    const [position, normal] = [
      [0, 0, 0],
      [0, 0, 0],
    ];
    for (let left = file[base + poolAt + 0x40 * vertex + 0x34]; left > 0; left--, record += 0x20) {
      const [x, y, z, i, j, k] = floats(record, 6);
      for (const axis of [0, 1, 2]) {
        const [a, b, c, d] = rowOf(view.getUint16(record + 0x18), axis);
        position[axis] += view.getFloat32(record + 0x1c) * (a * x + b * y + c * z + d);
        normal[axis] += a * i + b * j + c * k;
      }
    }
    return { position, normal };
  });

  const triangles = [];
  let at = base + stripsAt;
  for (let shape = 0; shape < view.getUint16(model + 0x1a) + view.getUint16(model + 0x1c); shape++) {
    for (const list of [0, 1]) {
      for (
        const end = at + 4 * view.getUint32(base + 0x20 + 0x60 * shape + 0x28 + 4 * list);
        at < end;
        at += 4 + 4 * view.getUint32(at)
      ) {
        const corner = (k: number) => vertices[view.getUint32(at + 4 + 4 * k) / 0x40];
        for (let k = 0; k + 2 < view.getUint32(at); k++)
          triangles.push(((k + list) % 2 ? [k + 1, k, k + 2] : [k, k + 1, k + 2]).map(corner));
      }
    }
  }
  const parents = Array.from({ length: file[model + 0x1e] }, (_, bone) => view.getInt16(base + parentsAt + 2 * bone));
  return { triangles, parents, spareRecords: (base + parentsAt - record) / 0x20 };
}

/** Triangles as lists of corner positions, in an order that does not depend on how they were stored. */
export function canonicalTriangles(triangles: number[][][], rest = triangles) {
  const keyOf = (corner: number[]) => corner.map((value) => Math.round(value * 997 + 0.123)).join();
  return rest
    .map((corners, i) => {
      const keys = corners.map(keyOf);
      const first = keys.indexOf(keys.toSorted()[0]);
      const order = [0, 1, 2].map((k) => (first + k) % 3);
      return { key: order.map((k) => keys[k]).join(' '), values: order.flatMap((k) => triangles[i][k]) };
    })
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .flatMap(({ values }) => values);
}

export function trianglesOf(primitives) {
  return primitives.flatMap(({ positions, indices }) =>
    Array.from({ length: indices.length / 3 }, (_, i) =>
      [0, 1, 2].map((k) => [...positions.subarray(indices[3 * i + k] * 3).subarray(0, 3)]),
    ),
  );
}
