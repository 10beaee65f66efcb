// Switches and wormholes name what they lead to. A stage has numbers in place of those names.
import { groupBy } from '../../../../core/collections.js';
import { quote, type Reporter } from '../../../../core/diagnostics.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { STATES } from '../../../../formats/gma/stage/document/layout-second.js';
import type { StageGroup, StageSwitch, StageWormhole } from '../../../../formats/gma/stage/document/types.js';
import type { SceneNode } from '../../../../scene/types.js';
import { hasMovingKeys, PAUSED } from '../rules/clocks.js';
import type { PlacedNode } from './build-context.js';
import type { GroupNodes, GroupPlan } from './groups.js';

type Named = Pick<PlacedNode, 'node' | 'kept'>;

/** Each record of a kind, with the node that it was made from. */
function withMembers<Item>(
  plans: GroupPlan[],
  lists: (Item[] | undefined)[],
  role: string,
): (PlacedNode & { record: Item })[] {
  return plans.flatMap(({ members }, number) =>
    members
      .filter((member) => member.role === role)
      .map((member, i) => ({ ...member, record: (lists[number] as Item[])[i] })),
  );
}

/** Finds a node by its name, or by the one that it was given. What was copied together with `from` comes first. */
function finder<Item extends Named>(items: Item[]): (name: string, from?: SceneNode) => Item | undefined {
  const byName = groupBy(items, ({ node }) => node.name);
  const byLabel = groupBy(items, ({ kept }) => kept.label);
  return (name, from) => {
    const suffix = /\.\d{3,}$/.exec(from?.name ?? '')?.[0] ?? '';
    return (byName.get(name + suffix) ?? byName.get(name) ?? byLabel.get(name))?.[0];
  };
}

export function linkSwitches(groups: StageGroup[], plans: GroupPlan[], groupNodes: GroupNodes, report: Reporter): void {
  const numbers = new Map(plans.slice(1).map(({ node }, i) => [node, i + 1]));
  const find = finder(
    [...groupNodes].flatMap(([node, groupNode]) => {
      const number = numbers.get(groupNode);
      return node && number ? { node, number, kept: node === groupNode ? plans[number].kept : {} } : [];
    }),
  );
  const switches = withMembers<StageSwitch>(
    plans,
    groups.map((group) => group.switches),
    'switches',
  );
  const used = new Set([
    ...groups.map(({ id }) => id),
    ...switches.flatMap(({ given, kept }) => [given.linkedId, kept.id]),
  ]);
  const newId = (): number => {
    let id = 1;
    while (used.has(id)) id++;
    used.add(id);
    return id;
  };
  for (const { node, given, kept, record } of switches) {
    const names = given.linkedObject ? [given.linkedObject] : given.linkedId === undefined ? (kept.targets ?? []) : [];
    const targets = names.flatMap(
      (name) => groups[find(name, given.linkedObject ? undefined : node)?.number ?? -1] ?? [],
    );
    const stated = given.linkedId ?? (given.linkedObject ? undefined : kept.id);
    if (targets.length > 0 && targets.some(({ id }) => id !== stated)) {
      record.id = targets.find(({ id }) => id)?.id ?? newId();
      for (const group of targets) group.id ||= record.id;
      if (targets.some(({ id }) => id !== record.id))
        report.add(STAGE.EDIT_IGNORED, `The groups of ${quote(node.name)} have different ids, and the first counts.`);
    } else {
      // A switch with no link must not act on all the groups that have no id.
      record.id = (stated ?? (record.id || newId())) & 0xffff;
    }
  }
  const ids = new Set(groups.slice(1).map(({ id }) => id));
  for (const { node, record } of switches)
    if (!ids.has(record.id)) report.add(STAGE.SWITCH_WITHOUT_GROUP, `${quote(node.name)} is linked to no group.`);

  // A new group that switches can only start has to wait for them.
  const byId = groupBy(switches, ({ record }) => record.id);
  for (const [number, { former, given, kept }] of plans.entries()) {
    const group = groups[number];
    const isStarted = byId.get(group.id as number)?.every(({ record }) => STATES[record.flags] === 'play');
    if (isStarted && !former && given.initPlaying === undefined && !kept.state && hasMovingKeys(group))
      group.state = PAUSED;
  }
}

/** `formers` are the wormholes that the stage had, through which the `to` of an untouched record counts. */
export function linkWormholes(
  groups: StageGroup[],
  plans: GroupPlan[],
  formers: StageWormhole[],
  report: Reporter,
): void {
  const all = withMembers<StageWormhole>(
    plans,
    groups.map((group) => group.wormholes),
    'wormholes',
  );
  type End = (typeof all)[number];
  const find = finder(all);
  const endOf = ({ node, given, kept, record }: End): End | undefined => {
    const named = given.linkedObject ? find(given.linkedObject) : undefined;
    if (named || given.linkedId !== undefined) return named ?? all.find((other) => other.given.whId === given.linkedId);
    if (given.linkedObject) return undefined;
    if (kept.to !== undefined) return find(kept.to, node);
    const former = formers[record.to ?? -1];
    return former && all.find((other) => String(other.record.position) === String(former.position));
  };
  const ends = all.map(endOf);
  // Two new wormholes with no links are a pair, and one with no link leads back to the one that leads to it.
  const isUnlinked = ({ given, kept }: End, i: number): boolean =>
    !ends[i] && !given.linkedObject && given.linkedId === undefined && kept.role === undefined;
  const unlinked = all.filter(isUnlinked);
  const alone = unlinked.filter((each) => !ends.includes(each));
  for (const [i, each] of all.entries()) {
    const partner =
      alone.length === 2 && alone.includes(each) ? alone.find((other) => other !== each) : all[ends.indexOf(each)];
    const end = ends[i] ?? (unlinked.includes(each) ? partner : undefined);
    if (!end)
      report.add(
        STAGE.WORMHOLE_WITHOUT_END,
        `${quote(each.node.name)} is linked to no wormhole, and so leads to itself.`,
      );
    each.record.to = end ? all.indexOf(end) : i;
  }
}
