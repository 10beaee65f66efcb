// The changes that options make to a Scene, in their order. Each runs once, on the way in or on the way out.

import type { Job } from '../formats/format.js';
import { FORMATS } from '../formats/table.js';
import { removeHelpers } from '../scene/helper-geometry.js';
import type { AxisTurn } from '../scene/reframe.js';
import { reframeScene } from '../scene/reframe.js';
import { repairScene } from '../scene/repair.js';
import type { Scene } from '../scene/types.js';

/** `turn` is how the up axis is turned, if the `up` option asks for that. The scene comes out repaired. */
export async function editScene(scene: Scene, { options, report, signal }: Job, turn: AxisTurn): Promise<void> {
  signal?.throwIfAborted();
  if (options.helpers === false) removeHelpers(scene, report);
  const change = reframeScene(scene, options.scale ?? 1, options.up === 'z' ? turn : 'none');
  for (const format of FORMATS) if (change) await format.reframeExtras?.(scene, change);
  repairScene(scene, report);
}
