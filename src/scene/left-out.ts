// What options took out of a scene as it was read. A file that has it must not lose it when the scene is written back.

import { nodesUnder } from '../core/collections.js';
import { allMaterials, allNodes } from './traverse.js';
import type { Scene } from './types.js';

const NAMES_OF = {
  helper: (scene: Scene): string[] =>
    nodesUnder(allNodes(scene).filter(({ helper }) => helper)).flatMap(({ name, mesh }) => (mesh ? name : [])),
  clip: (scene: Scene): string[] => scene.clips.map(({ name }) => name),
  lightmap: (scene: Scene): string[] => [
    ...new Set(
      allMaterials(scene).flatMap(({ lightmapScale, textures: { occlusion } }) =>
        occlusion && lightmapScale !== undefined ? occlusion.image.name : [],
      ),
    ),
  ],
};

type Kind = keyof typeof NAMES_OF;

const KINDS = Object.keys(NAMES_OF) as Kind[];

function kindsLeftOut({ extras: { leftOut } = {} }: Scene): Kind[] {
  return Array.isArray(leftOut) ? KINDS.filter((kind) => leftOut.includes(kind)) : [];
}

/** Runs `edit`, and records in the scene's extras each kind of thing that it took all of. */
export async function recordingLeftOut(scene: Scene, edit: () => Promise<void>): Promise<void> {
  const had = KINDS.filter((kind) => NAMES_OF[kind](scene).length > 0);
  await edit();
  const leftOut = had.filter((kind) => NAMES_OF[kind](scene).length === 0);
  if (leftOut.length > 0)
    scene.extras = { ...scene.extras, leftOut: [...new Set([...kindsLeftOut(scene), ...leftOut])] };
}

/** Whether that kind was left out; or any, if none is given. */
export const hasLeftOut = (scene: Scene, kind?: Kind): boolean =>
  kindsLeftOut(scene).some((each) => each === (kind ?? each));

/**
 * For each kind that was left out of `scene`, the names of those that a file has `before` it is written and not
 * `after`. If any is still there, the writer has kept that kind by itself, and what is gone went with an edit.
 */
export function namesLeftOut(scene: Scene, before: Scene, after: Scene): [kind: Kind, names: string[]][] {
  return kindsLeftOut(scene).map((kind) => {
    const [names, present] = [NAMES_OF[kind](before), new Set(NAMES_OF[kind](after))];
    return [kind, names.some((name) => present.has(name)) ? [] : names];
  });
}
