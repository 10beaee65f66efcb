import type { Clip, SceneNode } from 'relicmesh';
import { allNodes } from 'relicmesh/scene';
import type { BrowsedModel } from 'relicmesh/toolkit';
import { sceneWithOptions } from 'relicmesh/toolkit';

/** The clips that cutting took out of the scene, on its nodes, so that further ranges can be marked in them. */
export async function uncutClips({ file, scene }: BrowsedModel): Promise<Clip[]> {
  const { clips: ranges, ...options } = file.job.options;
  if (!ranges) return [];
  const whole = await sceneWithOptions(file, options);
  const nodes = allNodes(scene);
  const twins = new Map(allNodes(whole).map((node, i) => [node, nodes[i]]));
  const moved = <Keys extends { node: SceneNode }>(keys: Keys): Keys => ({ ...keys, node: twins.get(keys.node) });
  const kept = new Set(scene.clips.map(({ name }) => name).filter((name) => !Object.hasOwn(ranges, name)));
  return whole.clips
    .filter(({ name }) => !kept.has(name))
    .map((clip) => ({ ...clip, channels: clip.channels.map(moved), morphs: clip.morphs?.map(moved) }));
}
