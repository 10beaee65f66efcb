// The folders and archives in the whole of which textures are looked for.

import { CORE } from '../core/codes.js';
import { aboutFile, quote, RelicmeshError } from '../core/diagnostics.js';
import type { CachedFiles } from '../core/files/cached-files.js';
import { baseNameOf, isListed, listFolder, type NameFilter } from '../core/files/file-source.js';
import { fileNameOf, folderOf, isBelow, joinPath, pathSegments, withoutExtension } from '../core/files/paths.js';
import { IMAGE_EXTENSIONS, isImage } from '../image/formats.js';
import { type ImageFile, TextureIndex, type TextureMatch } from './image-index.js';

/** The entries of an archive, which stand below `folder` in `inside`. */
export interface MountedEntries {
  /** Of the archive's own file. */
  path: string;
  folder: string;
  inside: CachedFiles;
  /** Their paths from `folder`. */
  entries: string[];
}

/** What a search is given, beside its job's options. */
export interface SearchInputs {
  /** The files around the model, without the archive that it may be in. */
  files: CachedFiles;
  /** Undefined if there is no file at `path`. */
  mount?(path: string, textEncoding?: string): Promise<MountedEntries | undefined>;
  /** The run's output folder. An image there is taken only if the rest of the game has none of its name. */
  outputFolder?: string;
}

export interface RootsContext {
  /** Of the model. */
  path?: string;
  options?: { root?: string; texturePaths?: string[]; textEncoding?: string };
  archive?: MountedEntries;
}

/** Folders or archives whose images are ranked together. */
export interface RootGroup {
  kind: 'texture paths' | 'archive' | 'root';
  paths: string[];
}

export interface RootMatch extends TextureMatch {
  group: RootGroup;
}

/** On a tie the earlier group wins. */
export function rootGroupsOf({ options: { root, texturePaths = [] } = {}, archive }: RootsContext): RootGroup[] {
  const groups: RootGroup[] = [
    { kind: 'texture paths', paths: [...new Set(texturePaths.map((path) => joinPath(path)))] },
    { kind: 'archive', paths: archive ? [archive.path] : [] },
    { kind: 'root', paths: root === undefined ? [] : [joinPath(root)] },
  ];
  return groups.filter(({ paths }) => paths.length > 0);
}

/** The shallowest first. */
async function imagesBelow(files: CachedFiles, folder: string, filter: NameFilter): Promise<string[]> {
  const images = (await files.below(folder, filter)).filter(isImage).sort();
  return images.sort((a, b) => pathSegments(a).length - pathSegments(b).length);
}

export class TextureRoots {
  constructor(readonly inputs: SearchInputs) {}

  /** Raises for a root or a texture path that is neither a folder nor an archive. */
  async check(context: RootsContext): Promise<void> {
    for (const { kind, paths } of rootGroupsOf(context)) {
      for (const path of kind === 'archive' ? [] : paths) await this.#archiveAt(path, context);
    }
  }

  /** The images whose paths share the longest end with a name. */
  async match(name: string, context: RootsContext): Promise<RootMatch | undefined> {
    let best: RootMatch | undefined;
    for (const group of rootGroupsOf(context)) {
      const match = (await this.#indexOf(group, baseNameOf(name), context)).match(name);
      if (match && match.sharedFolders > (best?.sharedFolders ?? -1)) best = { ...match, group };
    }
    return best;
  }

  /** Those of all images, in lower case. */
  async stems(context: RootsContext): Promise<string[]> {
    const indexes = rootGroupsOf(context).map((group) => this.#indexOf(group, [...IMAGE_EXTENSIONS.keys()], context));
    return (await Promise.all(indexes)).flatMap(({ stems }) => stems);
  }

  #indexOf(group: RootGroup, filter: NameFilter, context: RootsContext): Promise<TextureIndex> {
    const { files, outputFolder } = this.inputs;
    const avoided = outputFolder !== undefined && !isBelow(outputFolder, context.path ?? '') && outputFolder;
    return files.cache.once(['images', group, filter, avoided, context.options?.textEncoding], async () => {
      const found = new Map<string, ImageFile>();
      for (const path of group.paths) {
        for (const image of await this.#imagesIn(group.kind, path, filter, context)) found.set(image.path, image);
      }
      const images = [...found.values()];
      const others = images.filter(({ path }) => !avoided || !isBelow(avoided, path));
      return new TextureIndex(others.length > 0 ? others : images);
    });
  }

  async #imagesIn(
    kind: RootGroup['kind'],
    path: string,
    filter: NameFilter,
    context: RootsContext,
  ): Promise<ImageFile[]> {
    const own = kind === 'archive' ? context.archive : undefined;
    const archive = own ?? (await this.#archiveAt(path, context));
    const { inside, folder } = archive ?? { inside: this.inputs.files, folder: path };
    const names = await imagesBelow(inside, folder, filter);
    if (own || !archive) return names.map((name) => ({ path: joinPath(folder, name) }));
    // The entries of another archive stand below its own path, where they cannot be taken for other files.
    return names.map((name) => ({
      path: joinPath(path, name),
      read: () => inside.read(joinPath(folder, name)),
      folder: joinPath(withoutExtension(path), folderOf(name)),
    }));
  }

  /** Undefined for a folder. */
  #archiveAt(path: string, { options: { textEncoding } = {} }: RootsContext): Promise<MountedEntries | undefined> {
    const { files, mount } = this.inputs;
    return files.cache.once(['texture root', path, textEncoding], async () => {
      const shown = files.describe(path);
      const archive = await aboutFile(shown, async () => mount?.(path, textEncoding));
      // Only a source with entries, such as the disk, tells an empty folder from none.
      if (archive || !files.entries || fileNameOf(path) === '' || (await isListed(files, path))) return archive;
      if ((await listFolder(files, path)).length > 0) return undefined;
      throw new RelicmeshError(
        CORE.FILE_NOT_FOUND,
        `There is no folder or archive ${quote(shown)} to find textures in.`,
      );
    });
  }
}
