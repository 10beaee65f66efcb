import { sceneExtrasOf } from '../../formats/gma/extras.js';
import type { Presentation } from '../../scene/presentation.js';
import type { Scene } from '../../scene/types.js';

/** For a stage, or an assembled monkey. */
export async function present(scene: Scene): Promise<Presentation | undefined> {
  if (scene.extras?.stage) return (await import('./stage/presentation.js')).presentStage(scene);
  return sceneExtrasOf(scene).character === undefined ? undefined : { front: [0, 0, -1] };
}
