import type { TickClip, Track } from '../../../scene/animation/timeline.js';
import { LEFT_HANDED_VALUES } from '../../../scene/geometry/handedness.js';
import type { ChannelPath, SceneNode } from '../../../scene/types.js';
import { createObject } from '../document/objects.js';
import { KEY_PATHS, KEY_WIDTHS } from '../document/templates.js';
import type { XObject } from '../document/types.js';

function keyObject({ ticks, values }: Track, keyType: number): XObject {
  const stored = LEFT_HANDED_VALUES[KEY_PATHS[keyType]];
  const width = KEY_WIDTHS[keyType];
  const keys = new Float64Array(ticks.length * (2 + width));
  for (let key = 0, at = 0; key < ticks.length; key++) {
    keys[at++] = ticks[key];
    keys[at++] = width;
    const value = stored(values[key]);
    for (let i = 0; i < width; i++) keys[at++] = value[i];
  }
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
