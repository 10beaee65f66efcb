import type { OptionSpecs } from '../../core/options.js';
import { filePath, integerIn, listOf, toggle } from '../../core/options.js';
import type { Feature } from '../../scene/features.js';
import type { Job } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';

export const DGC_OPTIONS = {
  /** TotemTech: further archives for references. */
  with: {
    type: listOf(filePath),
    on: 'both',
    argument: 'archive',
    alsoIn: ['extract', 'pack'],
    help: 'a further archive for references',
  },
  /** TotemTech: the scene replaces the LOD of its name in the archive that is there. */
  merge: SHARED_OPTIONS.merge,
  /** TotemTech: steps along each side of a patch. */
  surfaceSteps: { type: integerIn(1, 256), on: 'load', argument: 'n', help: 'steps along each side of a patch' },
  /** TotemTech: include the sky box. */
  sky: { type: toggle, on: 'load', help: 'include the sky box' },
} as const satisfies OptionSpecs;

export type DgcJob = Job<typeof DGC_OPTIONS>;

/** What a MESH and its MATERIALs keep of a Scene. */
export const MESH_HOLDS: Feature[] = [
  'baseColor',
  'emission',
  'doubleSided',
  'additive',
  'clamp',
  'nearest',
  'opaqueAlpha',
  'softMask',
];

export const ARCHIVE_HOLDS: Feature[] = [...MESH_HOLDS, 'skins', 'clips', 'empties'];
