import type { ModelCodec } from '../format.js';
import { readGltf } from './document/read.js';
import type { GltfDocument } from './document/types.js';
import { writeGlb, writeGltf } from './document/write.js';
import { sceneToGltf } from './from-scene/index.js';

const reading: ModelCodec<GltfDocument> = {
  read: readGltf,
  // glTF-Transform takes long to load, and writing does not need it.
  toScene: async (document, job) => (await import('./to-scene/index.js')).gltfToScene(document, job),
};

export const glbCodec: ModelCodec<GltfDocument> = {
  ...reading,
  fromScene: async (scene, job) => [{ path: job.path, bytes: writeGlb(await sceneToGltf(scene, job)) }],
};

export const gltfCodec: ModelCodec<GltfDocument> = {
  ...reading,
  fromScene: async (scene, job) => writeGltf(await sceneToGltf(scene, job), job.path),
};
