// The one module that hands a file to glTF-Transform.
import { type Document, Logger, WebIO } from '@gltf-transform/core';
import * as extensions from '@gltf-transform/extensions';
import { quote, RelicmeshError } from '../../core/diagnostics.js';
import type { SceneImage } from '../../scene/types.js';
import type { Job } from '../format.js';
import { GLTF } from './codes.js';
import { checkAccessors, checkLists, checkNodes } from './precheck.js';
import { loadBuffers, loadImages } from './resources.js';
import type { GltfDocument } from './types.js';

const DECODED = [
  extensions.EXTMeshGPUInstancing,
  extensions.KHRLightsPunctual,
  extensions.KHRMaterialsEmissiveStrength,
  extensions.KHRMaterialsPBRSpecularGlossiness,
  extensions.KHRMaterialsSpecular,
  extensions.KHRMaterialsUnlit,
  extensions.KHRMeshQuantization,
  extensions.KHRTextureTransform,
];

/** Material extensions only refine a look, so a file that requires one is still read. */
function checkExtensions({ extensionsUsed = [], extensionsRequired = [] }: GltfDocument['json'], job: Job): void {
  const isUnknown = (name: string): boolean => !DECODED.some((extension) => extension.EXTENSION_NAME === name);
  const needed = extensionsRequired.find((name) => isUnknown(name) && !name.startsWith('KHR_materials_'));
  if (needed !== undefined)
    throw new RelicmeshError(GLTF.EXTENSION_REQUIRED, `The file requires the extension ${quote(needed)}.`);
  for (const name of extensionsUsed.filter(isUnknown))
    job.report.add(GLTF.NOT_CARRIED, `The extension ${quote(name)} is ignored.`);
}

/** The images are in the order of the document's textures. */
export async function openGltf(source: GltfDocument, job: Job): Promise<{ document: Document; images: SceneImage[] }> {
  const { json } = source;
  checkLists(json);
  checkExtensions(json, job);
  checkNodes(json, job.limits);
  const buffers = await loadBuffers(source, job);
  checkAccessors(json, buffers, job.limits);
  const images = await loadImages(json, buffers, job);

  const resolved = {
    ...json,
    asset: { version: '2.0' },
    extensionsRequired: [],
    buffers: buffers.map(({ byteLength }, i) => ({ uri: `${i}.bin`, byteLength })),
    images: images.map(() => ({ uri: 'image.png' })),
  };
  const resources = Object.fromEntries([
    ...buffers.map((buffer, i) => [`${i}.bin`, buffer]),
    ['image.png', new Uint8Array(1)],
  ]);
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(DECODED);
  try {
    return { document: await io.readJSON({ json: resolved, resources }), images };
  } catch (error) {
    throw new RelicmeshError(GLTF.DAMAGED, `A part is missing or of the wrong type (${(error as Error).message}).`);
  }
}
