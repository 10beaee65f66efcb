// The name under which a game's model stores a texture, which the model gets again when it is written back.

import { contentKey, hashOfFile } from '../../core/binary/bytes.js';
import { foldName } from '../../core/files/file-source.js';
import { pathSegments } from '../../core/files/paths.js';
import type { SceneImage, StoredName, Texture } from '../types.js';

/** That of pixels is not cached, since a program may paint on them in place. */
export function hashOf({ bytes, pixels }: SceneImage): string | undefined {
  return pixels ? contentKey(pixels.data) : bytes && hashOfFile(bytes);
}

/** What a reader records of the `name` that led it to an image. */
export function storedNameOf(format: string, name: string, image: SceneImage): StoredName {
  if (image.path === undefined) return { format, name };
  const named = pathSegments(name).slice(0, -1);
  const found = pathSegments(image.path).slice(0, -1).slice(-named.length);
  const isAlongName = named.every((folder, i) => foldName(folder) === foldName(found[i] ?? ''));
  return { format, name, file: [...(isAlongName ? named : []), image.name].join('/'), hash: hashOf(image) };
}

/** Whether the texture is known to have the image that its stored name led to. */
export function isUnedited({ storedAs, image }: Texture): boolean {
  return storedAs?.hash !== undefined && storedAs.hash === hashOf(image);
}

/** The texture with its image in another encoding, which is no edit. */
export function withSamePicture<Kind extends Texture>(texture: Kind, image: SceneImage): Kind {
  const { storedAs } = texture;
  if (!storedAs) return { ...texture, image };
  return { ...texture, image, storedAs: { ...storedAs, hash: isUnedited(texture) ? hashOf(image) : undefined } };
}
