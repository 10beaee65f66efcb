import type { Codec } from '../../format.js';
import { TPL } from '../codes.js';
import { describeTexture, isFilled, TplDecoder } from './decode.js';
import { extractTpl, packTpl } from './folder.js';
import { readTpl } from './read.js';
import type { TplDocument } from './types.js';
import { writeTpl } from './write.js';

export const tplCodec: Codec<TplDocument> = {
  read: readTpl,
  rewrite: async (document, { path }) => [{ path, bytes: writeTpl(document) }],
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
