import type { FileCodec, Format, ModelCodec } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';
import { ARCHIVE_EXTENSIONS, looksLikeArchive, NAME_TABLE_EXTENSIONS } from './document/container.js';
import { looksLikeNameTable } from './document/ngc.js';
import { ARCHIVE_HOLDS, DGC_OPTIONS } from './options.js';

export const TOTEMTECH_FORMATS = [
  {
    id: 'dgc',
    title: 'TotemTech archive',
    kind: 'model',
    extensions: ARCHIVE_EXTENSIONS,
    sharesExtension: true,
    options: { select: SHARED_OPTIONS.select, textureFormat: SHARED_OPTIONS.textureFormat, ...DGC_OPTIONS },
    holds: ARCHIVE_HOLDS,
    sharesMeshes: true,
    nameSeparator: '>',
    async reframeExtras(scene, change): Promise<void> {
      if (scene.extras?.totemtech) (await import('./extras.js')).reframeExtras(scene, change);
    },
    sniff: looksLikeArchive,
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).dgcCodec,
  },
  {
    id: 'ngc',
    title: 'TotemTech name table',
    kind: 'companion',
    extensions: NAME_TABLE_EXTENSIONS,
    needsExtension: true,
    sharesExtension: true,
    sniff: looksLikeNameTable,
    load: async (): Promise<FileCodec> => (await import('./codec.js')).ngcCodec,
  },
] as const satisfies Format[];
