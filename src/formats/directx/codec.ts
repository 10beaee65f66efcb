import { CORE } from '../../core/codes.js';
import { quote, RelicmeshError } from '../../core/diagnostics.js';
import { findNamedFile } from '../../core/files/boundary.js';
import type { FoundFile } from '../../core/files/file-source.js';
import type { ModelCodec, WrapperCodec } from '../format.js';
import { redirectOf } from './document/header.js';
import { readX } from './document/read.js';
import type { XDocument } from './document/types.js';
import { xToScene } from './to-scene/index.js';

export const xCodec: ModelCodec<XDocument> = {
  read: (bytes, { limits, report, options }) => readX(bytes, { limits, report, textEncoding: options.textEncoding }),
  toScene: xToScene,
  rewrite: async (document, job) => {
    const [{ reencode }, { writeX }] = await Promise.all([import('./rules/rewrite.js'), import('./document/write.js')]);
    return [{ path: job.path, bytes: writeX(reencode(document, job), job) }];
  },
  fromScene: async (scene, job) => (await import('./from-scene/index.js')).sceneToX(scene, job),
  describe: async ({ items, ...header }) => ({
    ...header,
    templates: items.filter((item) => item.kind === 'template').length,
  }),
};

export const redirectCodec: WrapperCodec<string> = {
  read: (bytes) => redirectOf(bytes) ?? '',
  async unwrap(target, job): Promise<FoundFile> {
    const file = await findNamedFile(job, target);
    if (!file)
      throw new RelicmeshError(
        CORE.FILE_NOT_FOUND,
        `The file only points to ${quote(target)}, which is not there, or is too far from the input.`,
      );
    return file;
  },
};
