// A TPL as a folder of PNGs. The file itself goes along, since a PNG holds neither mipmaps nor the exact texels.
import * as v from 'valibot';
import { CORE } from '../../../core/codes.js';
import { aboutFile, quote, RelicmeshError, Reporter } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/files/file-source.js';
import { extensionOf, stemOf } from '../../../core/files/paths.js';
import { checkJson } from '../../../core/json.js';
import { decodeImage, encodeImage } from '../../../image/codec.js';
import { IMAGE_EXTENSIONS } from '../../../image/formats.js';
import type { TexelFormat } from '../../../image/gamecube.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { equalPixels } from '../../../scene/materials/images.js';
import type { ExtractedFolder, FileCodec, Job, WrittenFiles } from '../../format.js';
import { MANIFEST_NAME, manifestFile, toExtractedFolder } from '../../manifest.js';
import { TPL } from '../codes.js';
import { readTpl, type TplDocument, type TplEntry, writeTpl } from '../document/tpl.js';
import {
  describeTexture,
  isFilled,
  isTexelFormat,
  slotName,
  TplDecoder,
  texelFormatOf,
} from '../document/tpl-decode.js';
import { encodeTexture, formatFor, isPowerOfTwo, withEntries } from '../document/tpl-encode.js';
import { fileForGame, LZ_VARIANTS, variantAt, withGame } from '../rules/lz.js';

const ORIGINAL_NAME = 'original.bin';

/** A slot in the manifest. Without a file, it stays as it is in the original. */
const SLOT_ROW = v.object({
  file: v.optional(v.string()),
  format: v.optional(v.custom<TexelFormat>(isTexelFormat, 'the name of a texel format')),
  mipmaps: v.optional(v.boolean()),
});

const MANIFEST = v.object({
  platform: v.optional(v.picklist(['gamecube', 'xbox']), 'gamecube'),
  lz: v.optional(v.picklist(LZ_VARIANTS)),
  textures: v.optional(v.array(v.nullable(SLOT_ROW)), []),
});

type SlotRow = v.InferOutput<typeof SLOT_ROW>;

async function extractTpl(document: TplDocument, job: Job): Promise<OutputFile[]> {
  const decoder = new TplDecoder(document, job);
  const files: OutputFile[] = [];
  const textures: (SlotRow | null)[] = [];
  for (const [slot, entry] of document.entries.entries()) {
    const image = decoder.decode(slot);
    const file = image && `${slotName(slot)}.png`;
    if (image && file) files.push({ path: file, bytes: await encodeImage(image, 'png') });
    textures.push(isFilled(entry) ? { file, format: texelFormatOf(entry), mipmaps: entry.levels > 1 } : null);
  }
  // With no image to show, the first texture's fault is the result.
  if (files.length === 0) decoder.decode(document.entries.findIndex(isFilled), TPL.UNDECODABLE);
  const manifest = manifestFile('tpl', { platform: document.platform, lz: await variantAt(job), textures });
  return [...files, { path: ORIGINAL_NAME, bytes: writeTpl(document) }, manifest];
}

/** An image that the manifest does not list takes the slot that its name gives, if that is free; else a new one. */
function addUnlisted(rows: (SlotRow | null)[], paths: string[], report: Reporter): void {
  const listed = new Set([ORIGINAL_NAME, ...rows.map((row) => row?.file?.toLowerCase())]);
  const homeless: SlotRow[] = [];
  for (const file of paths.filter((path) => !listed.has(path.toLowerCase()))) {
    const slot = /^\d{1,4}$/.test(stemOf(file)) ? Number(stemOf(file)) : undefined;
    if (!IMAGE_EXTENSIONS.has(extensionOf(file))) report.add(TPL.FILE_IGNORED, `${quote(file)} is no image.`);
    else if (slot !== undefined && !rows[slot]) rows[slot] = { file };
    else homeless.push({ file });
  }
  for (const row of homeless) rows.push(row);
}

class TplPacker {
  readonly #originals: TplDecoder;
  readonly #files: ExtractedFolder['files'];

  constructor(
    files: ExtractedFolder['files'],
    private readonly original: TplDocument,
    private readonly job: Job,
  ) {
    this.#originals = new TplDecoder(original, { ...job, report: new Reporter() });
    this.#files = new Map([...files].map(([path, read]) => [path.toLowerCase(), read]));
  }

  async entryFor(row: SlotRow | null | undefined, slot: number): Promise<TplEntry | undefined> {
    const { original, job } = this;
    const before: TplEntry | undefined = original.entries[slot];
    if (!row) return isFilled(before) ? undefined : before;
    if (row.file === undefined) return before;
    const image = await this.#readImage(row.file);
    const formatBefore = isFilled(before) ? texelFormatOf(before) : undefined;
    const asked = job.options.textureFormat ?? (row.format === formatBefore ? undefined : row.format);
    const { mipmaps: hasMipmaps } = row;
    const isAskedAlike = before && (asked ?? formatBefore) === formatBefore && hasMipmaps !== before.levels <= 1;
    const imageBefore = isAskedAlike && this.#originals.decode(slot);
    if (imageBefore && equalPixels(image, imageBefore)) return before;
    // How a layer wraps is not known here, so a size that could repeat stays one that can.
    const needsPowerOfTwo = isFilled(before) && isPowerOfTwo(before);
    const format = asked ?? formatFor(image, formatBefore);
    return encodeTexture({ name: row.file, image, format, hasMipmaps, needsPowerOfTwo }, original.platform, job.report);
  }

  async #readImage(file: string): Promise<RgbaImage> {
    const read = this.#files.get(file.toLowerCase());
    if (!read)
      throw new RelicmeshError(CORE.FILE_NOT_FOUND, `${MANIFEST_NAME} lists ${quote(file)}, which is not there.`);
    return aboutFile(file, async () => decodeImage(await read(), this.job.limits));
  }
}

async function packTpl({ files, manifest = {} }: ExtractedFolder, job: Job): Promise<WrittenFiles> {
  const { platform, textures: rows, lz } = checkJson(MANIFEST, manifest, MANIFEST_NAME);
  addUnlisted(rows, [...files.keys()], job.report);
  const stored = await files.get(ORIGINAL_NAME)?.();
  const kept = stored && readTpl(stored, job);
  const original: TplDocument = kept?.platform === platform ? kept : { platform, entries: [] };
  const packer = new TplPacker(files, original, job);
  const entries: (TplEntry | undefined)[] = [];
  for (const [slot, row] of rows.entries()) entries.push(await packer.entryFor(row, slot));
  return [fileForGame(await withGame(job, lz), writeTpl(withEntries(original, entries)))];
}

export const tplCodec: FileCodec<TplDocument> = {
  read: readTpl,
  // Another texel format is what extracting and packing give.
  async rewrite(document, job, source): Promise<WrittenFiles> {
    if (job.options.textureFormat === undefined) return [{ path: job.path, bytes: writeTpl(document) }];
    const files = await extractTpl(document, source);
    return packTpl(await toExtractedFolder(files.map(({ path, bytes }) => [path, async () => bytes])), job);
  },
  describe: async ({ platform, entries }) => ({
    platform,
    slots: entries.length,
    textures: entries.flatMap((entry, slot) => (isFilled(entry) ? `${slot}: ${describeTexture(entry)}` : [])),
  }),
  async check(document, job): Promise<void> {
    const decoder = new TplDecoder(document, job);
    for (const slot of document.entries.keys()) decoder.decode(slot, TPL.UNDECODABLE);
  },
  extract: extractTpl,
  pack: packTpl,
};
