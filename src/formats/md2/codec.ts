import type { ModelCodec } from '../format.js';
import { type Md2Document, readMd2 } from './document.js';
import { md2ToScene } from './to-scene/index.js';

export const md2Codec: ModelCodec<Md2Document> = {
  read: readMd2,
  toScene: md2ToScene,
  describe: async ({ header, frames }) => ({
    frames: frames.length,
    skinSize: `${header.skinWidth} x ${header.skinHeight}`,
  }),
};
