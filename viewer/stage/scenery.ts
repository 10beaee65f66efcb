// A stage's sky and background are many times its size. They surround what is looked at, and are not framed.
import type { Clip, Scene, SceneNode } from 'relicmesh';
import { nodesUnder } from 'relicmesh/scene';

const isScenery = ({ name }: SceneNode): boolean => name === 'scenery';

/** The roots to frame. */
export function subjectOf({ roots }: Scene): SceneNode[] {
  const subject = roots.filter((root) => !isScenery(root));
  return nodesUnder(subject).some(({ mesh }) => mesh) ? subject : roots;
}

/** Such a clip plays beside the stage's own. */
export function movesOnlyScenery(scene: Scene, { channels }: Clip): boolean {
  if (subjectOf(scene).length === scene.roots.length) return false;
  const scenery = new Set(nodesUnder(scene.roots.filter(isScenery)));
  return channels.length > 0 && channels.every(({ node }) => scenery.has(node));
}
