// The buffers and images that a glTF holds or points to.

import type { GLTF as Schema } from '@gltf-transform/core';
import { CORE } from '../../core/codes.js';
import { quote, RelicmeshError } from '../../core/diagnostics.js';
import { findFile } from '../../core/file-source.js';
import { fileNameOf, folderOf, isAbsolutePath } from '../../core/paths.js';
import { decodeUriPath } from '../../core/uri.js';
import { missingImage } from '../../scene/create.js';
import { findTexture, imageFromFile } from '../../scene/texture-finder.js';
import type { SceneImage } from '../../scene/types.js';
import type { Job } from '../format.js';
import { damaged } from './precheck.js';
import type { GltfDocument } from './types.js';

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
      images.push(await findTexture(job, decodeUriPath(uri)));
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
