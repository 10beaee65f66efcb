import type { ModelCodec } from '../format.js';
import { sceneToGltf } from './from-scene.js';
import { readGltf } from './read.js';
import type { GltfDocument } from './types.js';
import { writeGlb, writeGltf } from './write.js';

const reading: ModelCodec<GltfDocument> = {
  read: readGltf,
  // glTF-Transform takes long to load, and writing does not need it.
  toScene: async (document, job) => (await import('./to-scene.js')).gltfToScene(document, job),
};

export const glbCodec: ModelCodec<GltfDocument> = {
  ...reading,
  fromScene: async (scene, job) => [{ path: job.path, bytes: writeGlb(await sceneToGltf(scene, job)) }],
};

export const gltfCodec: ModelCodec<GltfDocument> = {
  ...reading,
  fromScene: async (scene, job) => writeGltf(await sceneToGltf(scene, job), job.path),
};
