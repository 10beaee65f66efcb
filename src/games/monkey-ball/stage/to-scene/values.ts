// What a stage's records say beyond their places, as plain data for the extras.
import { groupBy, isRecord } from '../../../../core/collections.js';
import { LAYER_FLAG } from '../../../../formats/gma/document/layout.js';
import { PLAYBACKS, STATES } from '../../../../formats/gma/stage/document/layout-second.js';
import type {
  StageDocument,
  StageGroup,
  StageSwitch,
  StageWormhole,
} from '../../../../formats/gma/stage/document/types.js';
import { allMaterials } from '../../../../scene/traverse.js';
import type { Scene } from '../../../../scene/types.js';
import type { NodeExtras } from '../extras.js';
import { clockOf, SEESAW } from '../rules/clocks.js';

export function valuesOfGroup(group: StageGroup, stage: StageDocument): NodeExtras {
  const conveyor = group.conveyor.some(Boolean) ? group.conveyor : undefined;
  if (!stage.smb2) return { conveyor };
  const { firstSecond, lastSecond } = clockOf(group, stage);
  const [sensitivity, friction, spring] = group.seesaw ?? [0, 0, 0];
  return {
    id: group.id,
    playback: PLAYBACKS[group.flags],
    state: STATES[group.state ?? 0],
    loop: [firstSecond, lastSecond],
    seesaw: group.flags === SEESAW ? { sensitivity, friction, spring } : undefined,
    conveyor,
    scroll: group.scroll,
  };
}

/** `extrasOf` gives those of a record's node, whose `label` is that node's name. */
export function addLinks(
  { groups }: StageDocument,
  extrasOf: (record: StageGroup | StageSwitch | StageWormhole) => NodeExtras,
): void {
  const byId = groupBy(groups.slice(1), ({ id }) => id);
  for (const each of groups.flatMap(({ switches = [] }) => switches)) {
    const targets = (byId.get(each.id) ?? []).map((group) => extrasOf(group).label);
    Object.assign(extrasOf(each), { id: each.id, targets });
  }
  const wormholes = groups.flatMap((group) => group.wormholes ?? []);
  for (const each of wormholes) if (each.to !== undefined) extrasOf(each).to = extrasOf(wormholes[each.to]).label;
}

/** Marks the materials that a group's or a piece of scenery's `scroll` moves. */
export function markScrolling(scene: Scene): void {
  for (const material of allMaterials(scene)) {
    const layers = isRecord(material.extras?.gma) ? material.extras.gma.layers : undefined;
    const scrolls = (layer: unknown): boolean => isRecord(layer) && (Number(layer.flags) & LAYER_FLAG.SCROLLS) !== 0;
    if (Array.isArray(layers) && layers.some(scrolls))
      material.extras = { ...material.extras, stage: { scrolls: true } };
  }
}
