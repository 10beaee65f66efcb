// The one module that hands a file to glTF-Transform, with the buffers and images that it holds or points to.
import { type Document, Logger, type GLTF as Schema, WebIO } from '@gltf-transform/core';
import * as extensions from '@gltf-transform/extensions';
import { CORE } from '../../../core/codes.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { findFile } from '../../../core/file-source.js';
import { decodeUriPath, fileNameOf, folderOf, isAbsolutePath } from '../../../core/paths.js';
import { missingImage } from '../../../scene/create.js';
import { findTexture, imageFromFile } from '../../../scene/texture-finder.js';
import type { SceneImage } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { GLTF } from '../codes.js';
import { checkAccessors, checkLists, checkNodes, damaged } from '../document/precheck.js';
import type { GltfDocument } from '../document/types.js';

function decodeDataUri(uri: string, field: string): Uint8Array {
  let text: string;
  try {
    text = atob(uri.slice(uri.indexOf(',') + 1));
  } catch {
    throw damaged(field, 'is not valid base64');
  }
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export async function loadBuffers({ json, binary }: GltfDocument, job: Job): Promise<Uint8Array[]> {
  const buffers: Uint8Array[] = [];
  for (const [i, { uri }] of (json.buffers ?? []).entries()) {
    if (typeof uri !== 'string') buffers.push(binary ?? new Uint8Array());
    else if (uri.startsWith('data:')) buffers.push(decodeDataUri(uri, `buffers[${i}].uri`));
    else {
      const path = decodeUriPath(uri);
      const file = await findFile(job.files, folderOf(job.path), isAbsolutePath(path) ? fileNameOf(path) : path);
      if (!file) throw new RelicmeshError(CORE.FILE_NOT_FOUND, `The buffer ${quote(path)} is not beside the glTF.`);
      buffers.push(new Uint8Array(file.bytes));
    }
  }
  return buffers;
}

export async function loadImages(json: Schema.IGLTF, buffers: Uint8Array[], job: Job): Promise<SceneImage[]> {
  const images: SceneImage[] = [];
  for (const [i, { name: given, uri, bufferView }] of (json.images ?? []).entries()) {
    if (typeof uri === 'string' && !uri.startsWith('data:')) {
      const found = await findTexture(job, decodeUriPath(uri));
      // Our extras know an image by its name, which a file that many models share may not have.
      const isOurs = json.asset.generator === 'relicmesh' && typeof given === 'string';
      images.push(isOurs ? { ...found, name: given } : found);
      continue;
    }
    const name = typeof given === 'string' && given !== '' ? given : `image${i}`;
    const view = typeof bufferView === 'number' ? json.bufferViews?.[bufferView] : undefined;
    const stored = view && buffers[view.buffer].subarray(view.byteOffset).slice(0, view.byteLength);
    const bytes = typeof uri === 'string' ? decodeDataUri(uri, `images[${i}].uri`) : stored;
    if (!bytes) throw damaged(`images[${i}]`, 'has no data');
    images.push((await imageFromFile(name, bytes, job)) ?? missingImage(name));
  }
  return images;
}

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
