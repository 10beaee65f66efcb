import type { FileCodec, WrittenFiles } from '../../format.js';
import { toExtractedFolder } from '../../manifest.js';
import { TPL } from '../codes.js';
import { describeTexture, isFilled, TplDecoder } from './decode.js';
import { extractTpl, packTpl } from './folder.js';
import { readTpl } from './read.js';
import type { TplDocument } from './types.js';
import { writeTpl } from './write.js';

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
