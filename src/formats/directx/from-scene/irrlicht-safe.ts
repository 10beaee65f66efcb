// What a scene needs so that Irrlicht's reading of it, and so Luanti's, is the right one.
import { CORE } from '../../../core/codes.js';
import { defineCodes, RelicmeshError } from '../../../core/diagnostics.js';
import { bindInOnePose, blendsJoints } from '../../../scene/animation/rig.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Scene } from '../../../scene/types.js';
import { isCompressed } from '../document/header.js';
import type { XJob } from '../options.js';

export const IRRLICHT = defineCodes('X', {
  IRRLICHT_FRAMES: [
    'info',
    'Irrlicht and Luanti play one range of frames, so the clips stand end to end.',
    'Give the frames and the rate to setFrameLoop and setAnimationSpeed, or to set_animation.',
  ],
});

/** Its indices have 16 bits. */
export const BUFFER_LIMITS = { maxVertices: 65_535 };

/** Irrlicht counts a tick as a frame, so only the usual rates of frames suit it. */
export const FRAME_RATES = [30, 24, 25, 60, 50];

export function prepareForIrrlicht(scene: Scene, { options: { encoding } }: XJob): void {
  if (encoding && isCompressed(encoding))
    throw new RelicmeshError(CORE.BAD_OPTION, `Irrlicht reads text and binary .x, but not ${encoding}.`);
  // It has one offset matrix for each bone, and draws a skin without clips as it is stored.
  bindInOnePose(scene, scene.clips.length > 0 ? allNodes(scene).filter(blendsJoints) : []);
}
