// The GLB files of an extracted archive.
import { aboutFile } from '../core/diagnostics.js';
import type { Job } from '../formats/format.js';
import { readGltf } from '../formats/gltf/document/read.js';
import { writeGlb } from '../formats/gltf/document/write.js';
import { sceneToGltf } from '../formats/gltf/from-scene/index.js';
import { cloneScene } from '../scene/clone.js';
import { repairScene } from '../scene/repair/index.js';
import type { Scene } from '../scene/types.js';

export async function toGlb(scene: Scene, job: Job): Promise<Uint8Array> {
  const copy = cloneScene(scene);
  repairScene(copy, job.report);
  return writeGlb(await sceneToGltf(copy, job));
}

export async function fromGlb(bytes: Uint8Array, path: string, job: Job): Promise<Scene> {
  const { gltfToScene } = await import('../formats/gltf/to-scene/index.js');
  const report = job.report.forFile(path);
  const scene = await aboutFile(path, () => gltfToScene(readGltf(bytes), { ...job, path, report }));
  repairScene(scene, report);
  return scene;
}
