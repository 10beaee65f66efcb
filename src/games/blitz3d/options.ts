import type { OptionSpecs, OptionType } from '../../core/options.js';
import { filePath, integerIn, oneOf, toggle, toNumber } from '../../core/options.js';
import type { Job } from '../../formats/format.js';

const NINE_NUMBERS: OptionType<number[]> = {
  wanted: 'nine numbers',
  accepts: (value): value is number[] => Array.isArray(value) && value.length === 9 && value.every(Number.isFinite),
  parse: (text) => text.split(',').map(toNumber),
  schema: { type: 'array', items: { type: 'number' }, minItems: 9, maxItems: 9 },
};

/** For the formats that Blitz3D loads. */
export const BLITZ3D_OPTIONS = {
  /** Read as Blitz3D's LoadMesh or LoadAnimMesh does. */
  blitz3d: {
    type: oneOf(['mesh', 'anim']),
    on: 'load',
    argument: 'command',
    needsScene: true,
    help: "load as Blitz3D's LoadMesh or LoadAnimMesh",
  },
  /** Blitz3D: the nine numbers of LoaderMatrix. */
  loaderMatrix: {
    type: NINE_NUMBERS,
    on: 'load',
    argument: 'numbers',
    needs: 'blitz3d',
    help: 'LoaderMatrix, as xx,xy,xz,yx,yy,yz,zx,zy,zz',
  },
  /** Blitz3D: EntityFX flags for every entity. */
  entityFx: {
    type: integerIn(0),
    on: 'load',
    argument: 'flags',
    needs: 'blitz3d',
    help: 'EntityFX for every entity; 2 shows vertex colours',
  },
  /** Blitz3D: the second place to look for textures. */
  programFolder: {
    type: filePath,
    on: 'load',
    argument: 'folder',
    needs: 'blitz3d',
    help: 'the second place in which Blitz3D looks for textures',
  },
  /** Blitz3D: drop both normals and UVs when the count of either is wrong. */
  strictCounts: {
    type: toggle,
    on: 'load',
    needs: 'blitz3d',
    help: 'drop both normals and UVs when the count of either is wrong',
  },
} as const satisfies OptionSpecs;

export type Blitz3dJob = Job<typeof BLITZ3D_OPTIONS>;
