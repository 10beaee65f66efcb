import { CORE } from '../../../core/codes.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { encodeUriPath, folderOf, joinPath, relativePath, safeFileName } from '../../../core/files/paths.js';
import { UniqueNames } from '../../../core/text/names.js';
import type { SceneImage } from '../../../scene/types.js';
import type { TextureWish } from '../../../textures/output.js';
import { splitImageName } from '../../../textures/output.js';

/** The images of one glTF as files in a folder. The run then fits their names to what else is in that folder. */
export class ImageLinks {
  readonly #names = new UniqueNames();
  readonly #fromModel: string;

  constructor(
    modelPath: string,
    private readonly folder: string,
    private readonly wishes: TextureWish[],
  ) {
    const way = relativePath(folderOf(modelPath), folder);
    if (way === undefined)
      throw new RelicmeshError(CORE.BAD_OPTION, `No relative path leads from ${quote(modelPath)} to ${quote(folder)}.`);
    this.#fromModel = way;
  }

  /** Returns the image's URI. A missing image has no `file`, and gets a URI all the same. */
  add(name: string, file?: { bytes: Uint8Array; mimeType: string }): string {
    const [stem, given] = splitImageName(name);
    const isJpeg = file ? file.mimeType === 'image/jpeg' : /^\.jpe?g$/i.test(given);
    const fileName = this.#names.take(safeFileName(stem || 'texture')) + (isJpeg ? '.jpg' : '.png');
    const image: SceneImage = { name, bytes: file?.bytes, alpha: 'opaque' };
    this.wishes.push({ path: joinPath(this.folder, fileName), image, content: file?.bytes, folderIs: 'shared' });
    return encodeUriPath(joinPath(this.#fromModel, fileName));
  }
}
