import type { ArchiveCodec, Format, ModelCodec } from '../../formats/format.js';
import { SHARED_OPTIONS } from '../../formats/options.js';
import {
  looksLikeAni,
  looksLikeLargePak,
  looksLikeMpk,
  looksLikePak,
  namesClass,
} from '../../formats/painkiller/document/sniff.js';
import type { Feature } from '../../scene/features.js';
import type { Game } from '../game.js';

const { select, imageFormat, merge } = SHARED_OPTIONS;
const EQUALS_SIGN = 0x3d;
const MESH_HOLDS: Feature[] = ['singleSided', 'doubleSided', 'opaqueAlpha', 'softMask'];
const LEVEL_HOLDS: Feature[] = [...MESH_HOLDS, 'helpers', 'secondUvSet'];
const WHOLE_LEVEL_HOLDS: Feature[] = [...LEVEL_HOLDS, 'lights'];

const ARCHIVE = {
  kind: 'archive' as const,
  options: { select },
  sniff: looksLikePak,
  sniffLarge: looksLikeLargePak,
  load: async (): Promise<ArchiveCodec> => (await import('./pak.js')).pakCodec,
};

const FORMATS = [
  {
    id: 'mpk',
    title: 'Painkiller level (MPK)',
    kind: 'model',
    extensions: ['.mpk'],
    options: { imageFormat },
    holds: LEVEL_HOLDS,
    async reframeExtras(scene, change): Promise<void> {
      if (scene.extras?.painkiller) (await import('./extras.js')).reframeMatrices(scene, change);
    },
    sniff: looksLikeMpk,
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).mpkCodec,
  },
  {
    id: 'clevel',
    title: 'Painkiller level with its entities (CLevel)',
    kind: 'model',
    extensions: ['.clevel'],
    needsExtension: true,
    assembles: true,
    options: { imageFormat, merge },
    holds: WHOLE_LEVEL_HOLDS,
    async reframeExtras(scene, change): Promise<void> {
      if (scene.extras?.painkiller) (await import('./level/extras.js')).reframeView(scene, change);
    },
    sniff: (bytes) => bytes.subarray(0, 4096).includes(EQUALS_SIGN),
    load: async (): Promise<ModelCodec> => (await import('./level/codec.js')).levelCodec,
  },
  {
    id: 'pkmdl',
    title: 'Painkiller model (PKMDL)',
    kind: 'model',
    extensions: ['.pkmdl'],
    options: { imageFormat },
    holds: [...MESH_HOLDS, 'skins', 'clips'],
    sniff: (bytes) => namesClass(bytes, ['AnimatedMesh']),
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).pkmdlCodec,
  },
  {
    id: 'dat',
    title: 'Painkiller item (DAT)',
    kind: 'model',
    extensions: ['.dat'],
    sharesExtension: true,
    options: { imageFormat },
    holds: LEVEL_HOLDS,
    sniff: (bytes) => namesClass(bytes, ['WorldMesh', 'Zone', 'Portal', 'AntiPortal']),
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).datCodec,
  },
  {
    id: 'ani',
    title: 'Painkiller clip (ANI)',
    kind: 'companion',
    extensions: ['.ani'],
    // With the animated cursors of Windows.
    sharesExtension: true,
    holds: ['clips'],
    sniff: looksLikeAni,
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).aniCodec,
  },
  { id: 'pak', title: 'Painkiller archive (PAK)', extensions: ['.pak'], sharesExtension: true, ...ARCHIVE },
  {
    id: 'pkm',
    title: 'Painkiller mod archive (PKM)',
    extensions: ['.pkm'],
    ...ARCHIVE,
    options: { select, imageFormat, merge },
    holds: WHOLE_LEVEL_HOLDS,
  },
] as const satisfies Format[];

export const PAINKILLER_GAME = {
  formats: FORMATS,
  folderAround: async (path) =>
    /\.clevel$/i.test(path) ? (await import('./level/folders/level-folder.js')).placeOfLevel(path).data : undefined,
  editor: async () => (await import('./level/editor.js')).levelEditor,
  present: async (scene) =>
    scene.extras?.painkiller ? (await import('./level/presentation.js')).presentLevel(scene) : undefined,
} as const satisfies Game;
