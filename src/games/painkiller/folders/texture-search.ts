import { getOrCreate } from '../../../core/collections.js';
import { type DiagnosticKind, quote } from '../../../core/diagnostics.js';
import { baseNameOf, describePath, type FileSource, listFolder, spellingsOf } from '../../../core/files/file-source.js';
import { folderOf, withoutExtension } from '../../../core/files/paths.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import { IMAGE_EXTENSIONS } from '../../../image/formats.js';
import { SCENE } from '../../../scene/codes.js';
import { imageFromPixels } from '../../../scene/create.js';
import { isMissing } from '../../../scene/materials/images.js';
import { readablePixelsOf } from '../../../scene/materials/unreadable-images.js';
import type { SceneImage } from '../../../scene/types.js';
import { searchAt } from '../../../textures/finder.js';
import type { TexturePlace } from '../../../textures/places.js';
import { GAME_EXTENSIONS, type GameLayout, gameFoldersFor, pathInName, spellFolder, textureStemOf } from './layout.js';
import { withGameArchives } from './neighbours.js';

const EXTENSIONS = [...new Set([...GAME_EXTENSIONS, ...IMAGE_EXTENSIONS.keys()])];

/** The job for a file that is read or written as a part of a whole level. */
export interface LevelJob extends Job {
  level?: {
    /** The job's files, with the textures of every archive that the level can draw on. */
    textures: FileSource;
    overbright?: boolean;
  };
}

interface SearchFolder {
  folder: string;
  isGames: boolean;
}

/** Finds textures as the game does; failing that, beside the model and in the user's folders, and last anywhere in the root. */
export class TextureSearch {
  readonly #images = new Map<string, Promise<SceneImage>>();
  readonly #folders = new Map<string, Promise<SearchFolder[]>>();

  private constructor(
    /** With the game's archives of textures among its files. */
    readonly job: Job,
    private readonly layout: GameLayout,
  ) {}

  static async open(job: LevelJob, layout: GameLayout): Promise<TextureSearch> {
    const files = job.level?.textures ?? (await withGameArchives(job, layout.data, 'Textures'));
    return new TextureSearch({ ...job, files }, layout);
  }

  find(name: string, whenMissing: DiagnosticKind = SCENE.TEXTURE_MISSING): Promise<SceneImage> {
    return getOrCreate(this.#images, name.toLowerCase(), () => this.#search(name, whenMissing));
  }

  /** Decoders take an alpha of zero throughout for unused. A blend texture has it on purpose, to fade a surface out. */
  async findWithTrueAlpha(name: string): Promise<SceneImage> {
    const image = await this.find(name);
    const pixels = image.alpha === 'opaque' ? await readablePixelsOf(image, this.job) : undefined;
    if (!pixels?.wasClear) return image;
    const data = pixels.data.map((value, at) => (at % 4 === 3 ? 0 : value));
    return Object.assign(image, imageFromPixels(image.name, { width: pixels.width, height: pixels.height, data }));
  }

  async #search(name: string, whenMissing: DiagnosticKind): Promise<SceneImage> {
    const { files, report } = this.job;
    const path = pathInName(name);
    const folders = await getOrCreate(this.#folders, path.toLowerCase(), () => this.#listFolders(path));
    const [reachable, others] = await this.#placesOf(textureStemOf(name), folders);
    const search = {
      ...searchAt([...reachable, ...others]),
      folders: folders.map(({ folder }) => folder),
      whenMissing,
    };
    const inGame = { ...this.job, textureFolders: [this.layout.data] };
    const image = await this.job.textures.find(inGame, name, search);
    if (reachable.length === 0 && this.layout.isInGame && !isMissing(image)) {
      const home = quote(describePath(files, folders[0].folder));
      report.add(PAINKILLER.TEXTURE_OUT_OF_REACH, `The game looks for ${quote(name)} in ${home}.`);
    }
    return image;
  }

  /** The files that could be meant: those that the game would find, and the rest. */
  async #placesOf(stem: string, folders: SearchFolder[]): Promise<TexturePlace[][]> {
    const reachable: TexturePlace[] = [];
    const others: TexturePlace[] = [];
    const stems = new Set([stem, withoutExtension(stem)]);
    for (const { folder, isGames } of folders) {
      for (const tried of stems) {
        if (this.job.files.list && (await listFolder(this.job.files, folder, baseNameOf(tried))).length === 0) continue;
        for (const extension of EXTENSIONS) {
          const [relative] = await spellingsOf(this.job.files, folder, tried + extension);
          if (relative)
            (isGames && GAME_EXTENSIONS.includes(extension) ? reachable : others).push({ folder, relative });
        }
      }
    }
    return [reachable, others];
  }

  /** A level has hundreds of names and few folders, so each folder is looked up once. */
  async #listFolders(path: string): Promise<SearchFolder[]> {
    const { files, options } = this.job;
    const found = new Map<string, SearchFolder>();
    const add = async (root: string, relative: string, isGames: boolean): Promise<void> => {
      for (const folder of await spellFolder(files, root, relative)) {
        getOrCreate(found, folder, () => ({ folder, isGames }));
      }
    };
    for (const relative of gameFoldersFor(path, this.layout)) await add(this.layout.data, relative, true);
    for (const root of [folderOf(this.job.path), ...(options.texturePaths ?? [])]) {
      for (const relative of new Set([path, ''])) await add(root, relative, false);
    }
    return [...found.values()];
  }
}
