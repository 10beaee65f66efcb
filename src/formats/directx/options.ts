import type { OptionSpecs } from '../../core/options.js';
import { oneOf, toggle } from '../../core/options.js';
import type { Job } from '../format.js';
import type { XEncoding } from './document/types.js';

export const X_OPTIONS = {
  /** .x: text by default, or as the source was. */
  encoding: {
    type: oneOf<XEncoding>(['text', 'binary', 'tzip', 'bzip']),
    on: 'save',
    argument: 'encoding',
    help: 'the encoding',
  },
  /** .x: the width of floats. Binary has 32 unless its source was binary with 64. */
  float: { type: oneOf([32, 64]), on: 'save', argument: 'bits', help: 'the width of floats' },
  /** .x: write only what Blitz3D reads rightly. */
  blitz3dSafe: { type: toggle, on: 'save', needsScene: true, help: 'write only what Blitz3D reads rightly' },
  /** .x: write for Irrlicht and Luanti: 16-bit meshes, one bind pose, and the clips end to end in frames. */
  irrlichtSafe: { type: toggle, on: 'save', needsScene: true, help: 'write what Irrlicht and Luanti read rightly' },
} as const satisfies OptionSpecs;

export type XJob = Job<typeof X_OPTIONS>;
