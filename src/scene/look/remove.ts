// On the way to a game's format a look comes off again, since the game will put it on once more.

import { plural, type Reporter } from '../../core/diagnostics.js';
import { PORTING } from '../porting-codes.js';
import { allMaterials } from '../traverse.js';
import type { Scene, SceneImage } from '../types.js';
import { restoreClips } from './clips.js';
import { isMarked } from './extras.js';
import { restoreMaterials } from './materials.js';
import { restoreTransform } from './transform.js';

/** Returns the missing images that stand for those of the file's own that the look had replaced. */
export function removeLook(scene: Scene, report: Reporter): SceneImage[] {
  const materials = allMaterials(scene).filter(isMarked).length;
  const placeholders = restoreMaterials(scene, report);
  const clips = restoreClips(scene, report);
  const roots = restoreTransform(scene, report);
  const parts = [
    materials > 0 && `the changes to ${plural(materials, 'material')}`,
    clips > 0 && plural(clips, 'clip'),
    roots > 0 && 'a turn or scale',
  ].filter(Boolean);
  if (parts.length > 0) report.add(PORTING.LOOK_REMOVED, `Left to the game: ${parts.join('; ')}.`);
  return placeholders;
}
