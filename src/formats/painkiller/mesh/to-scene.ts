import { stemOf } from '../../../core/paths.js';
import { createScene } from '../../../scene/create.js';
import type { Extras, Scene } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { type Home, layoutOf } from '../game/layout.js';
import { findLevel } from '../game/level-file.js';
import { withGameArchives } from '../game/neighbours.js';
import { TextureSearch } from '../game/texture-search.js';
import { SlotMaterials } from './to-materials.js';
import { meshesToNodes, type SourceMesh } from './to-nodes.js';

const OVERBRIGHT_FACTOR = 2;

/** The scene of a file's meshes, with the textures and level settings that the game would find for it. */
export async function sceneOfMeshes(meshes: SourceMesh[], job: Job, homes: Home[], own: Extras = {}): Promise<Scene> {
  const layout = layoutOf(job.path, homes);
  const { data, home } = layout;
  const found =
    home === 'Maps' ? await findLevel(await withGameArchives(job, data, 'Levels'), data, job.path) : undefined;
  const textures = await TextureSearch.open(job, layout);
  // The editor's tutorial recommends it, so a map without its level file is taken to be lit for it.
  const isOverbright = found?.overbright ?? true;
  const maker = new SlotMaterials(textures, job.report, isOverbright ? OVERBRIGHT_FACTOR : 1);
  return createScene(stemOf(job.path), {
    roots: await meshesToNodes(meshes, maker, job.report),
    extras: { painkiller: { ...own, level: found?.level, scale: found?.scale, overbright: found?.overbright } },
  });
}
