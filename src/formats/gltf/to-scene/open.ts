// The one module that hands a file to glTF-Transform, with the buffers and images that it holds or points to.
import { type Document, Logger, type GLTF as Schema, WebIO } from '@gltf-transform/core';
import * as extensions from '@gltf-transform/extensions';
import { CORE } from '../../../core/codes.js';
import { aboutFile, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { findNamedFile } from '../../../core/files/boundary.js';
import { refuseFailedDownload } from '../../../core/files/failed-downloads.js';
import { describePath } from '../../../core/files/file-source.js';
import { decodeUriPath } from '../../../core/files/paths.js';
import { missingImage } from '../../../scene/create.js';
import type { SceneImage } from '../../../scene/types.js';
import { findTexture, imageFromFile } from '../../../textures/finder.js';
import type { Job } from '../../format.js';
import { GLTF } from '../codes.js';
import { MESHOPT_EXTENSIONS, meshoptOf, unpackViews } from '../document/meshopt.js';
import { checkAccessors, checkLists, checkNodes, damaged } from '../document/precheck.js';
import { chooseSources, IMAGE_KIND_EXTENSIONS } from '../document/texture-sources.js';
import type { GltfDocument } from '../document/types.js';
import { checkUnpacked, createDracoDecoder, DRACO_EXTENSION, dracoAccessorsOf } from './draco.js';
import { type AccessorData, readKeyAccessors } from './key-accessors.js';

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
  for (const [i, buffer] of (json.buffers ?? []).entries()) {
    const { uri } = buffer;
    // A fallback is for readers without meshopt, and is seldom handed on with the file.
    if (meshoptOf(buffer)?.fallback) buffers.push(new Uint8Array());
    else if (typeof uri !== 'string') buffers.push(binary ?? new Uint8Array());
    else if (uri.startsWith('data:')) buffers.push(decodeDataUri(uri, `buffers[${i}].uri`));
    else {
      const path = decodeUriPath(uri);
      const file = await findNamedFile(job, path);
      if (!file) {
        const message = `The buffer ${quote(path)} is not beside the glTF, or is too far from it.`;
        const error = new RelicmeshError(CORE.FILE_NOT_FOUND, message);
        error.diagnostic.subjects = [path];
        throw error;
      }
      aboutFile(describePath(job.files, file.path), () => refuseFailedDownload(file.bytes));
      buffers.push(new Uint8Array(file.bytes));
    }
  }
  return buffers;
}

async function loadImages(
  json: Schema.IGLTF,
  buffers: Uint8Array[],
  spare: Set<number>,
  job: Job,
): Promise<SceneImage[]> {
  const images: SceneImage[] = [];
  for (const [i, { name: given, uri, bufferView }] of (json.images ?? []).entries()) {
    if (spare.has(i)) {
      images.push(missingImage(''));
      continue;
    }
    if (typeof uri === 'string' && !uri.startsWith('data:')) {
      const found = await findTexture(job, decodeUriPath(uri), true);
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

const KNOWN = new Set([
  ...DECODED.map(({ EXTENSION_NAME }) => EXTENSION_NAME),
  DRACO_EXTENSION,
  ...MESHOPT_EXTENSIONS,
  ...IMAGE_KIND_EXTENSIONS,
]);

/** Material extensions only refine a look, so a file that requires one is still read. */
function checkExtensions({ extensionsUsed, extensionsRequired }: GltfDocument['json'], job: Job): void {
  const isUnknown = (name: string): boolean => !KNOWN.has(name);
  const needed = extensionsRequired?.find((name) => isUnknown(name) && !name.startsWith('KHR_materials_'));
  if (needed !== undefined)
    throw new RelicmeshError(GLTF.EXTENSION_REQUIRED, `The file requires the extension ${quote(needed)}.`);
  for (const name of extensionsUsed?.filter(isUnknown) ?? [])
    job.report.add(GLTF.NOT_CARRIED, `The extension ${quote(name)} is ignored.`);
}

/** glTF-Transform gives an accessor's offset to those of its sparse indices and values that state none. */
function withSparseOffsets(accessor: Schema.IAccessor): Schema.IAccessor {
  const { sparse } = accessor;
  if (!sparse) return accessor;
  const indices = { ...sparse.indices, byteOffset: sparse.indices.byteOffset ?? 0 };
  const values = { ...sparse.values, byteOffset: sparse.values.byteOffset ?? 0 };
  return { ...accessor, sparse: { ...sparse, indices, values } };
}

export interface OpenedGltf {
  /** Without the clips, which `readClip` takes from the JSON. */
  document: Document;
  /** In the order of the document's textures. */
  images: SceneImage[];
  /** All of the file's, by their numbers. */
  accessors: AccessorData[];
}

export async function openGltf(source: GltfDocument, job: Job): Promise<OpenedGltf> {
  checkLists(source.json);
  checkExtensions(source.json, job);
  checkNodes(source.json, job.limits);
  const buffers = await loadBuffers(source, job);
  const { textures, spare } = chooseSources(source.json);
  const json = { ...source.json, textures, bufferViews: await unpackViews(source.json, buffers, job) };
  const packed = dracoAccessorsOf(json);
  checkAccessors(json, buffers, packed, job.limits);
  const images = await loadImages(json, buffers, spare, job);
  const keys = readKeyAccessors(json, buffers);

  const resolved = {
    ...json,
    asset: { version: '2.0' },
    accessors: json.accessors?.slice(0, json.accessors.length - keys.length).map(withSparseOffsets),
    animations: [],
    extensionsUsed: [...(json.extensionsUsed ?? []), DRACO_EXTENSION],
    extensionsRequired: [],
    buffers: buffers.map(({ byteLength }, i) => ({ uri: `${i}.bin`, byteLength })),
    images: images.map(() => ({ uri: 'image.png' })),
  };
  const resources = Object.fromEntries([
    ...buffers.map((buffer, i) => [`${i}.bin`, buffer]),
    ['image.png', new Uint8Array(1)],
  ]);
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(DECODED);
  if (packed.size > 0) {
    io.registerExtensions([extensions.KHRDracoMeshCompression]);
    io.registerDependencies({ 'draco3d.decoder': await createDracoDecoder() });
  }
  const document = await io.readJSON({ json: resolved, resources }).catch((error: Error) => {
    throw new RelicmeshError(GLTF.DAMAGED, `A part is missing, damaged or of the wrong type (${error.message}).`);
  });
  checkUnpacked(document, packed);
  return { document, images, accessors: [...document.getRoot().listAccessors(), ...keys] };
}
