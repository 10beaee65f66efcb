import { readGma, readLz, readStage } from '../../../src/formats/gma/index.js';
import { load, memoryFiles, save } from '../../../src/index.js';
import { clipDuration, sampleChannel } from '../../../src/scene/animation/pose.js';
import { linearChannel } from '../../../src/scene/animation/shear.js';
import { createMaterial, createNode, createPrimitive } from '../../../src/scene/index.js';
import { allMeshes, allNodes, nodesByName } from '../../../src/scene/traverse.js';
import { throughGlb } from '../../formats/gma/support.js';
import { codesOf } from '../../support/scenes.js';
import { playStage } from './ball.js';
import { GAME, STAGE, STAGE_PATH } from './stage-fixtures.js';

export const GMA_PATH = 'game/st013/st013.gma';
export const BEFORE = readStage(STAGE);
export const SLOW = 120_000;

/** Blender's own: 2 × 2 × 2 about its origin. */
export function cube(name: string, translation: number[], parts = {}, material = createMaterial('Material')) {
  const positions = Float32Array.from({ length: 24 }, (_, at) => ((Math.floor(at / 3) >> (at % 3)) & 1) * 2 - 1);
  const quads = ['0231', '4576', '0154', '2673', '0462', '1375'];
  const indices = Uint32Array.from(quads.flatMap((quad) => [0, 1, 2, 0, 2, 3].map((corner) => Number(quad[corner]))));
  const primitives = [createPrimitive(positions, indices, { material, uvs: [new Float32Array(16)] })];
  return createNode(name, { translation, mesh: { name, primitives }, ...parts });
}

/** As Blender exports what it has imported: nodes by name, triangles in another order, and a key for each 24th of a second. */
export function asBlenderDoes(scene) {
  for (const nodes of [scene.roots, ...allNodes(scene).map(({ children }) => children)])
    nodes.sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const part of allMeshes(scene).flatMap(({ primitives }) => primitives)) {
    const { indices } = part;
    part.indices = indices.map((_, at) => indices[indices.length - 3 - (at - (at % 3)) + ((at + 1) % 3)]);
  }
  for (const clip of scene.clips) {
    const times = Float32Array.from({ length: Math.floor(clipDuration(clip) * 24) + 1 }, (_, frame) => frame / 24);
    clip.channels = clip.channels.map((keys) =>
      linearChannel(
        keys.node,
        keys.path,
        times,
        Array.from(times, (time) => sampleChannel(keys, time)),
      ),
    );
  }
  return throughGlb(scene);
}

export async function write(scene, game = GAME, path = STAGE_PATH, options = {}) {
  const { files, diagnostics } = await save(scene, path, { files: memoryFiles(game), ...options });
  const after = { ...game, ...Object.fromEntries(files.map((file) => [file.path, file.bytes])) };
  const gma = after[path.replace(/STAGE(\d+).lz/, 'st$1.gma')];
  return {
    after,
    paths: files.map((file) => file.path),
    stage: readStage(readLz(files[0].bytes).content),
    at: (seconds = 0) => playStage(files[0].bytes, seconds),
    models: gma && readGma(gma).entries.map(({ name }) => name),
    warnings: codesOf(diagnostics.filter(({ severity }) => severity === 'warning')),
  };
}

/** `edit` gets the nodes by name, and the scene. */
export async function edited(edit = (_nodes, _scene) => {}, options = {}, game = GAME) {
  const scene = await throughGlb((await load(STAGE_PATH, { files: memoryFiles(game), ...options })).scene);
  edit(Object.fromEntries(nodesByName(scene)), scene);
  return asBlenderDoes(scene);
}

export const afterEdit = async (edit, options = {}) => write(await edited(edit, options));
export const remove = (parent, ...nodes) =>
  parent.children.splice(0, Infinity, ...parent.children.filter((node) => !nodes.includes(node)));
export const markers = () => [
  createNode('Start', { translation: [0, 2, 0] }),
  createNode('goal.001', { translation: [0, 1, -1] }),
];
