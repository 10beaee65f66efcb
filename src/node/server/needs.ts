import { RelicmeshError } from '../../core/diagnostics.js';
import type { FileSource } from '../../core/file-source.js';
import type { LoadOptions } from '../../formats/table.js';
import { openModel } from '../../pipeline/archive.js';
import { modelNamesOf } from '../../pipeline/inspect.js';
import { sceneOf } from '../../pipeline/load.js';
import { openInput } from '../../pipeline/open.js';
import { allImages, allMaterials } from '../../scene/traverse.js';
import type { Scene } from '../../scene/types.js';
import { diskFiles } from '../disk.js';

export interface Trace {
  /** Every file that was read. A model can name any file, so being here proves nothing about one. */
  read: Set<string>;
  /** The files that decoded as images and that a material uses, on the disk or in an archive. */
  textures: Map<string, Uint8Array>;
  lightmapScale?: number;
}

async function sceneUnlessRefused(path: string, options: LoadOptions, files: FileSource): Promise<Scene | undefined> {
  try {
    const file = await openInput(path, { ...options, files });
    await modelNamesOf(file);
    return await sceneOf(await openModel(file));
  } catch (error) {
    // The page will meet the same fault, and tell the user.
    if (error instanceof RelicmeshError) return undefined;
    throw error;
  }
}

/** Loads a model from the disk, to learn which files that takes. */
export async function traceModel(path: string, options: LoadOptions): Promise<Trace> {
  const disk = diskFiles('.', options);
  const read = new Set<string>();
  const scene = await sceneUnlessRefused(path, options, {
    ...disk,
    async read(wanted): Promise<Uint8Array | undefined> {
      const bytes = await disk.read(wanted);
      if (bytes) read.add(wanted);
      return bytes;
    },
  });
  if (!scene) return { read, textures: new Map() };
  return {
    read,
    textures: new Map(allImages(scene).flatMap(({ path, bytes }) => (path && bytes ? [[path, bytes]] : []))),
    lightmapScale: allMaterials(scene).find((material) => material.lightmapScale !== undefined)?.lightmapScale,
  };
}
