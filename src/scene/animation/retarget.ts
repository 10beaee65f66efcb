import { plural, quote, Reporter } from '../../core/diagnostics.js';
import { UniqueNames } from '../../core/text/names.js';
import { SCENE } from '../codes.js';
import { nodesByName } from '../traverse.js';
import type { Clip, MorphChannel, Scene } from '../types.js';
import { innerNodeOf, shearFreeChannel } from './shear.js';

/** Adds another scene's clips, moving the nodes that have the same names. */
export function addClipsByName(scene: Scene, clips: Clip[], report = new Reporter()): void {
  const nodes = nodesByName(scene);
  const names = new UniqueNames();
  for (const clip of scene.clips) names.take(clip.name);
  for (const clip of clips) {
    const missing = new Set<string>();
    const retarget = <Keys extends MorphChannel>(channel: Keys): Keys[] => {
      const node = nodes.get(channel.node.name);
      if (!node) missing.add(channel.node.name);
      return node ? [{ ...channel, node }] : [];
    };
    const channels = clip.channels.flatMap(retarget);
    const morphs = clip.morphs?.flatMap(retarget);
    const moved = new Set(channels.map((channel) => channel.node));
    for (const inner of [...moved].map(innerNodeOf))
      if (inner && !moved.has(inner)) channels.push(shearFreeChannel(inner));
    if (missing.size > 0) {
      const message = `${quote(clip.name)} moves ${plural(missing.size, 'node')} that the model lacks, such as`;
      report.add(SCENE.CLIP_TARGET_MISSING, `${message} ${quote([...missing][0])}.`, { count: missing.size });
    }
    scene.clips.push({ ...clip, name: names.take(clip.name), channels, ...(morphs && { morphs }) });
  }
}
