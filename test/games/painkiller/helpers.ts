import { convert, load, memoryFiles, type Scene } from '../../../src/index.js';
import { createNode, createPrimitive, createScene } from '../../../src/scene/create.js';
import { allNodes } from '../../../src/scene/traverse.js';
import { expectValidGlb } from '../../support/gltf.js';
import { SQUARE } from './fixtures.js';

export type Files = Record<string, Uint8Array>;

export const loadFrom = (files: Files, path = Object.keys(files)[0], options = {}) =>
  load(path, { files: memoryFiles(files), ...options });
export const nodeNamed = (scene: Scene, name: string) => allNodes(scene).find((node) => node.name === name);
export const materialOf = (scene: Scene, name: string, index = 0) =>
  nodeNamed(scene, name).mesh.primitives[index].material;
export const pathsOf = (files: { path: string }[]) => files.map(({ path }) => path);

/** Converts the first file to a valid GLB, and that to `output` among the same files. */
export async function throughGlb(files: Files, output = Object.keys(files)[0]) {
  const source = memoryFiles(files);
  const [glb] = (await convert(Object.keys(files)[0], 'between.glb', { files: source })).files;
  await expectValidGlb(glb.bytes);
  return convert(glb.bytes, output, { files: source });
}

export function square(parts = {}) {
  const normals = new Float32Array(12).map((_, at) => (at % 3 === 2 ? 1 : 0));
  const uvs = [Float32Array.of(0, 0, 1, 0, 1, 1, 0, 1)];
  return createPrimitive(new Float32Array(SQUARE.positions), new Uint32Array(SQUARE.counterClockwise), {
    normals,
    uvs,
    ...parts,
  });
}

export const meshNode = (name: string, primitives = [square()], parts = {}) =>
  createNode(name, { mesh: { name, primitives }, ...parts });
export const sceneWith = (...roots) => createScene('scene', { roots });

/** A flat grid of twice `columns` × `rows` triangles. */
export function grid(columns: number, rows: number, parts = {}) {
  const width = columns + 1;
  const positions = new Float32Array(width * (rows + 1) * 3);
  for (let vertex = 0; vertex < positions.length / 3; vertex++)
    positions.set([vertex % width, Math.floor(vertex / width)], vertex * 3);
  const indices = new Uint32Array(columns * rows * 6);
  for (let cell = 0; cell < columns * rows; cell++) {
    const at = cell + Math.floor(cell / columns);
    indices.set([at, at + 1, at + width, at + 1, at + width + 1, at + width], cell * 6);
  }
  return createPrimitive(positions, indices, { normals: positions.map((_, at) => (at % 3 === 2 ? 1 : 0)), ...parts });
}
