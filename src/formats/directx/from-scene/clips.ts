import type { TickClip, Track } from '../../../scene/animation/timeline.js';
import { LEFT_HANDED_VALUES } from '../../../scene/geometry/handedness.js';
import type { ChannelPath, SceneNode } from '../../../scene/types.js';
import { createObject } from '../document/objects.js';
import { KEY_PATHS } from '../document/templates.js';
import type { XObject } from '../document/types.js';

function keyObject({ ticks, values }: Track, keyType: number): XObject {
  const stored = LEFT_HANDED_VALUES[KEY_PATHS[keyType]];
  const keys = ticks.flatMap((tick, key) => [tick, values[key].length, ...stored(values[key])]);
  return createObject('AnimationKey', { keyType, keys });
}

/**
 * D3DX takes a kind of key that is absent for the identity, so a node that moves gets all three. The reference comes
 * before the keys, since Blitz3D drops those that it has no frame for yet.
 */
export function animationSet({ name, nodes }: TickClip, names: Map<SceneNode, string>): XObject {
  const keysOf = (tracks: Record<ChannelPath, Track>): XObject[] =>
    KEY_PATHS.map((path, keyType) => keyObject(tracks[path], keyType));
  const animations = [...nodes].map(([node, tracks]) =>
    createObject('Animation', {}, [{ kind: 'reference', name: names.get(node) }, ...keysOf(tracks)]),
  );
  return createObject('AnimationSet', {}, animations, name);
}
