import { getOrCreate } from '../../../core/collections.js';
import { type DiagnosticKind, quote } from '../../../core/diagnostics.js';
import type { FoundFile } from '../../../core/files/file-source.js';
import { baseNameOf, listFolder } from '../../../core/files/file-source.js';
import { folderOf, joinPath, withoutExtension } from '../../../core/files/paths.js';
import { asciiName } from '../../../core/text/ascii.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import { fitImage } from '../../../image/resize.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { isMissing } from '../../../scene/materials/images.js';
import type { SceneImage } from '../../../scene/types.js';
import { TextureOutput } from '../../../textures/output.js';
import { GAME_EXTENSIONS, type GameLayout, gameFoldersFor, pathInName, spellFolder, textureStemOf } from './layout.js';
import { TextureSearch } from './texture-search.js';

const DXT_BLOCK = 4;

function withDdsSize(pixels: RgbaImage, name: string, { report }: Job): RgbaImage {
  const fitted = fitImage(pixels, { least: DXT_BLOCK });
  const message = `${quote(name)} is now ${fitted.width} × ${fitted.height} pixels.`;
  if (fitted !== pixels) report.add(PAINKILLER.TEXTURE_RESIZED, message);
  return fitted;
}

/** Whether the game would take the image file for the stored name. */
function leadsTo(stored: string, file: string): boolean {
  const stem = textureStemOf(stored).toLowerCase();
  return stem !== '' && [stem, withoutExtension(stem)].includes(textureStemOf(file).toLowerCase());
}

/** The game would take what follows a dot for an extension, and other readers take only ASCII. */
function newStemOf(name: string): string {
  return asciiName(textureStemOf(name)).replaceAll('.', '_');
}

/**
 * Writes the textures of a model where the game looks for them, or beside the model when it is elsewhere.
 *
 * Say that Data/Maps/yard.mpk stored "wall.tga", and the game drew Textures/Levels/yard/wall.dds for it. If the image
 * comes back with the same pixels, nothing is written and the name stays "wall.tga". If it was painted on, wall.dds is
 * written in the level's folder, and the name stays too. A new image gets a new file, and its stem as the name.
 */
export class TextureStore {
  readonly #renamed = new Map<SceneImage, SceneImage>();

  private constructor(
    private readonly output: TextureOutput,
    private readonly search: TextureSearch,
    private readonly layout: GameLayout,
    /** Those of the game's texture folders whose archives are to be looked into. */
    private readonly packedFolders: string[],
  ) {}

  /** `storedNames` are those that the model had in the game. What they lead to is left alone unless it was edited. */
  static async open(job: Job, layout: GameLayout, storedNames: string[]): Promise<TextureStore> {
    const search = await TextureSearch.open(job, layout);
    const { files } = search.job;
    const paths = new Set(['', ...storedNames.map(pathInName)]);
    const folders: string[] = [];
    for (const relative of new Set(layout.isInGame ? [...paths].flatMap((path) => gameFoldersFor(path, layout)) : [])) {
      folders.push(...(await spellFolder(files, layout.data, relative)));
    }
    const [folder = folderOf(job.path), ...others] = folders;
    const format = job.options.imageFormat ?? 'dds';
    const output = new TextureOutput(search.job, {
      folder,
      format,
      alsoFoundIn: { folders: others, extensions: GAME_EXTENSIONS },
      folderIs: layout.isInGame && layout.home === 'Maps' ? 'private' : undefined,
      root: layout.isInGame ? layout.data : undefined,
      prepare: (pixels, { name }) => (format === 'dds' ? withDdsSize(pixels, name, job) : pixels),
    });
    return new TextureStore(output, search, layout, files === job.files ? [] : [folder, ...others]);
  }

  /** The name by which the game finds the image: `stored`, as long as that still leads to it. */
  async nameOf(image: SceneImage, stored: string, whenMissing?: DiagnosticKind): Promise<string> {
    const isKnown = leadsTo(stored, image.name);
    if (isMissing(image)) {
      const name = isKnown ? stored : textureStemOf(image.name);
      // Nothing can be written, so the search is only to warn if the game will not find it either.
      await this.search.find(name, whenMissing);
      return name;
    }
    const rename = (): SceneImage => (isKnown ? image : { ...image, name: newStemOf(image.name) });
    const renamed = getOrCreate(this.#renamed, image, rename);
    const file = this.output.add(renamed, await this.#namesakesOf(renamed));
    return leadsTo(stored, file) && !this.#leadsPast(stored, renamed) ? stored : textureStemOf(file);
  }

  async #namesakesOf({ name }: SceneImage): Promise<FoundFile[] | undefined> {
    const { files } = this.search.job;
    const found: FoundFile[] = [];
    for (const folder of this.packedFolders) {
      for (const namesake of await listFolder(files, folder, baseNameOf(name))) {
        const bytes = await files.read(joinPath(folder, namesake));
        if (bytes) found.push({ path: joinPath(folder, namesake), bytes });
      }
    }
    return found.length > 0 ? found : undefined;
  }

  /** A name with a path would lead the game to another folder than the one in which the file was just written. */
  #leadsPast(stored: string, image: SceneImage): boolean {
    const { isInGame, textureFolders } = this.layout;
    const path = pathInName(stored);
    if (!isInGame || path === '' || joinPath('Textures', path).toLowerCase() === textureFolders[0].toLowerCase())
      return false;
    return this.output.isWritten(image);
  }
}
