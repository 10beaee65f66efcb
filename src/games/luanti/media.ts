// Luanti finds models and images by their bare names, in the media folders of any mod.

import { groupBy } from '../../core/collections.js';
import { fileNameOf } from '../../core/files/paths.js';
import { nearest } from './mods.js';

const IN_MEDIA_FOLDER = /(^|\/)(models|textures|media)\//i;

/** Gives the path of the file of that name which is nearest to the script at `from`. */
export type MediaFinder = (name: string, from: string) => string | undefined;

export function mediaFinder(paths: readonly string[]): MediaFinder {
  const media = paths.filter((path) => IN_MEDIA_FOLDER.test(path));
  const byName = groupBy(media, (path) => fileNameOf(path).toLowerCase());
  return (name, from) => {
    const found = byName.get(name.toLowerCase()) ?? [];
    const exact = found.filter((path) => fileNameOf(path) === name);
    return nearest(exact.length > 0 ? exact : found, (path) => path, from);
  };
}
