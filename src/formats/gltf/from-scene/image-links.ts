import { CORE } from '../../../core/codes.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/files/file-source.js';
import { encodeUriPath, folderOf, joinPath, relativePath, safeFileName } from '../../../core/files/paths.js';
import { UniqueNames } from '../../../core/text/names.js';
import { splitImageName } from '../../../textures/output.js';

/** The images of one glTF as files in a folder. The pipeline then fits their names to what else is in that folder. */
export class ImageLinks {
  readonly files: OutputFile[] = [];
  readonly #names = new UniqueNames();
  readonly #fromModel: string;

  constructor(
    modelPath: string,
    private readonly folder: string,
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
    if (file) this.files.push({ path: joinPath(this.folder, fileName), bytes: file.bytes });
    return encodeUriPath(joinPath(this.#fromModel, fileName));
  }
}
