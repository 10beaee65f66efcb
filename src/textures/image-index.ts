// Images by name. A look-up takes about the same time however many images share that name.

import { getOrCreate, groupBy } from '../core/collections.js';
import { foldName } from '../core/files/file-source.js';
import { extensionOf, fileNameOf, folderOf, pathSegments, stemOf, withoutExtension } from '../core/files/paths.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';

export interface ImageFile {
  path: string;
  /** For an image that is not among the job's files. */
  read?(): Promise<Uint8Array | undefined>;
  /** Its folders as a name would spell them, where those are not its path's. */
  folder?: string;
}

/** The files of one folder that differ only in their extension. */
export interface Namesakes {
  folders: string[];
  files: ImageFile[];
}

export interface TextureMatch {
  /** How many folders at the end of the name its path shares. */
  sharedFolders: number;
  /** All that share as many. */
  tied: Shortlist;
}

const foldersOf = (path: string): string[] => pathSegments(foldName(path));

/** Images in their order of preference. Each way of narrowing it down is worked out once. */
export class Shortlist {
  readonly #groupings = new Map<string, Map<string | undefined, Shortlist>>();

  constructor(readonly items: Namesakes[]) {}

  /** Those with this folder at a place of their path; a negative place counts from the end. */
  withFolderAt(place: number, folder: string): Shortlist | undefined {
    return this.#grouped(String(place), ({ folders }) => [folders.at(place)]).get(folder);
  }

  /**
   * The one that shares the longest start with the model's folder, and then the most telling of its other folders:
   * for "meshes/ww2/crate", the one in "textures/ww2/crate". `extension` decides what is left. The `rivals` are those
   * that the folders do not rule out, itself among them.
   */
  nearestTo(modelFolder: string, extension: string): { nearest: Namesakes; rivals: Shortlist } {
    const wanted = foldersOf(modelFolder);
    let best: Shortlist = this;
    let shared = 0;
    for (; shared < wanted.length && best.items.length > 1; shared++) {
      const closer = best.withFolderAt(shared, wanted[shared]);
      if (!closer) break;
      best = closer;
    }
    for (const folder of wanted.slice(shared)) {
      best = best.#grouped(`after ${shared}`, ({ folders }) => folders.slice(shared)).get(folder) ?? best;
    }
    const byExtension = best.#grouped('extension', ({ files }) => files.map(({ path }) => extensionOf(path)));
    const [nearest] = (byExtension.get(extension) ?? best).items;
    // The two rules disagree if only a farther image is in a folder named as the model's.
    const own = wanted.at(-1);
    const isDisputed =
      own !== undefined &&
      !nearest.folders.includes(own) &&
      this.#grouped('last', ({ folders }) => [folders.at(-1)]).has(own);
    return { nearest, rivals: isDisputed ? this : best };
  }

  #grouped(way: string, keysOf: (item: Namesakes) => (string | undefined)[]): Map<string | undefined, Shortlist> {
    return getOrCreate(this.#groupings, way, () => {
      const groups = new Map<string | undefined, Shortlist>();
      for (const item of this.items) {
        for (const key of new Set(keysOf(item))) getOrCreate(groups, key, () => new Shortlist([])).items.push(item);
      }
      return groups;
    });
  }
}

export class TextureIndex {
  readonly #byStem: Map<string, ImageFile[]>;
  readonly #shortlists = new Map<string, Shortlist>();

  /** Of files that are otherwise equal, the earlier wins. */
  constructor(images: ImageFile[]) {
    this.#byStem = groupBy(images, ({ path }) => foldName(stemOf(path)));
  }

  /** In lower case. */
  get stems(): string[] {
    return [...this.#byStem.keys()];
  }

  /** The images whose paths share the longest end with a name from a file, in any letter case and extension. */
  match(name: string): TextureMatch | undefined {
    const file = foldName(fileNameOf(name));
    // "wall.01" is all stem, and "wall.bmp" may have become "wall.bmp.png".
    const stems = IMAGE_EXTENSIONS.has(extensionOf(file))
      ? [withoutExtension(file), file]
      : [file, withoutExtension(file)];
    const stem = stems.find((tried) => this.#byStem.has(tried));
    if (stem === undefined) return undefined;
    const match = { sharedFolders: 0, tied: getOrCreate(this.#shortlists, stem, () => this.#shortlistOf(stem)) };
    for (const folder of foldersOf(name).slice(0, -1).reverse()) {
      const longer = match.tied.withFolderAt(-1 - match.sharedFolders, folder);
      if (!longer) break;
      match.tied = longer;
      match.sharedFolders++;
    }
    return match;
  }

  #shortlistOf(stem: string): Shortlist {
    const byFolder = groupBy(this.#byStem.get(stem) ?? [], ({ path }) => folderOf(path));
    return new Shortlist(
      [...byFolder].map(([folder, files]) => ({ folders: foldersOf(files[0].folder ?? folder), files })),
    );
  }
}
