import type { Job, ModelCodec, WrittenFiles } from '../format.js';
import { readGltf } from './document/read.js';
import type { GltfDocument } from './document/types.js';
import { type PendingGltf, writeGlb, writeGltf } from './document/write.js';
import { ImageLinks } from './from-scene/image-links.js';
import { sceneToGltf } from './from-scene/index.js';
import type { GLTF_OPTIONS } from './from-scene/options.js';

const reading: ModelCodec<GltfDocument> = {
  read: readGltf,
  // glTF-Transform takes long to load, and writing does not need it.
  toScene: async (document, job) => (await import('./to-scene/index.js')).gltfToScene(document, job),
};

function codecOf(write: (gltf: PendingGltf, path: string) => WrittenFiles): ModelCodec<GltfDocument> {
  return {
    ...reading,
    async fromScene(scene, job: Job<typeof GLTF_OPTIONS>): Promise<WrittenFiles> {
      const { texturesTo } = job.options;
      const links =
        texturesTo === undefined ? undefined : new ImageLinks(job.path, texturesTo, job.textureWishes.wishes);
      return write(await sceneToGltf(scene, job, links), job.path);
    },
  };
}

export const glbCodec = codecOf((gltf, path) => [{ path, bytes: writeGlb(gltf) }]);
export const gltfCodec = codecOf(writeGltf);
