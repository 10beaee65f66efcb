import type { GLTF as Schema } from '@gltf-transform/core';
import { isRecord } from '../../../core/collections.js';

/** Each gives a texture an image of another kind, beside its PNG or JPEG or instead of one. Those that decode are first. */
export const IMAGE_KIND_EXTENSIONS = ['EXT_texture_webp', 'MSFT_texture_dds', 'KHR_texture_basisu', 'EXT_texture_avif'];

function sourcesOf({ source, extensions }: Schema.ITexture): number[] {
  const others = IMAGE_KIND_EXTENSIONS.map((name) => extensions?.[name]).filter(isRecord);
  return [source, ...others.map((other) => other.source)].filter((number) => typeof number === 'number');
}

/** The textures with one plain source each, and the numbers of the images that lost to a better one. */
export function chooseSources(json: Schema.IGLTF): { textures: Schema.ITexture[]; spare: Set<number> } {
  const given = json.textures ?? [];
  const textures = given.map((texture) => ({ ...texture, source: sourcesOf(texture)[0] }));
  const spare = new Set(given.flatMap(sourcesOf));
  for (const { source } of textures) spare.delete(source);
  return { textures, spare };
}
