// What a scene needs so that Irrlicht's reading of it, and so Luanti's, is the right one.
import * as v from 'valibot';
import { CORE } from '../../../core/codes.js';
import { defineCodes, RelicmeshError } from '../../../core/diagnostics.js';
import { extrasReader } from '../../../core/json.js';
import type { Budget } from '../../../core/limits.js';
import { bindInOnePose, blendsJoints } from '../../../scene/animation/rig.js';
import { withoutStart } from '../../../scene/animation/timeline.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Clip, Scene } from '../../../scene/types.js';
import { isCompressed } from '../document/header.js';
import type { XJob } from '../options.js';

export const IRRLICHT = defineCodes('X', {
  IRRLICHT_FRAMES: [
    'info',
    'Irrlicht and Luanti play one range of frames, so the clips stand end to end.',
    'Give the frames and the rate to setFrameLoop and setAnimationSpeed, or to set_animation.',
    { isImportant: true },
  ],
});

/** Its indices have 16 bits. */
export const BUFFER_LIMITS = { maxVertices: 65_535 };

/** Irrlicht counts a tick as a frame, so only the usual rates of frames suit it. */
export const FRAME_RATES = [30, 24, 25, 60, 50];

const b3dExtras = extrasReader('b3d', { timeline: v.optional(v.object({ clip: v.string() })) });

/** Irrlicht's frame 0 is key 1 of a B3D, but tick 0 of a .x. So the timeline of a B3D moves one frame forward. */
export function fromIrrlichtsFirstFrame(clip: Clip, scene: Scene, budget: Budget): Clip {
  const isTimeline = clip.name === b3dExtras(scene).timeline?.clip;
  return isTimeline && clip.frameRate ? withoutStart(clip, 1 / clip.frameRate, budget) : clip;
}

export function prepareForIrrlicht(scene: Scene, { options: { encoding } }: XJob): void {
  if (encoding && isCompressed(encoding))
    throw new RelicmeshError(CORE.BAD_OPTION, `Irrlicht reads text and binary .x, but not ${encoding}.`);
  // It has one offset matrix for each bone, and draws a skin without clips as it is stored.
  bindInOnePose(scene, scene.clips.length > 0 ? allNodes(scene).filter(blendsJoints) : []);
}
