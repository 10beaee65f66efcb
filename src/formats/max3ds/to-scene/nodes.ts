// The keyframer's tree of nodes, and their tracks.
import { nodesUnder } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { checkDepth } from '../../../core/limits.js';
import type { Vec3 } from '../../../core/math/vector.js';
import { linearChannel } from '../../../scene/animation/shear.js';
import { createNode } from '../../../scene/create.js';
import type { Channel, ChannelPath, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { MAX3DS } from '../codes.js';
import { DUMMY, firstOf, type KeyframerNode, NO_PARENT, type Outline } from '../rules/outline.js';
import { type Curve, sampleCurve, turnCurve, vectorCurve } from './splines.js';

const HIDDEN = 0x800;
const UNUSED_TRACKS = ['fovTrack', 'colorTrack', 'morphTrack', 'hideTrack'] as const;

export const upright = ([x, y, z]: ArrayLike<number> & Iterable<number>): Vec3 => [x, z, 0 - y];

const SCENE_VALUES: Record<ChannelPath, (value: number[]) => number[]> = {
  translation: upright,
  rotation: (value) => [...upright(value), value[3]],
  scale: ([x, y, z]) => [x, z, y],
};

export interface Tree {
  roots: SceneNode[];
  nodes: Map<KeyframerNode, SceneNode>;
  parents: Map<SceneNode, SceneNode>;
  /** Each node's keys, from frame 0 on. */
  channels: Map<SceneNode, Channel[]>;
  frameRate: number;
}

function nodeOf({ header, chunks }: KeyframerNode, file: Outline, { report }: Job): SceneNode {
  const instance = firstOf(chunks, 'instanceName');
  const name = file.decode(
    header.name === DUMMY ? instance || 'dummy' : instance ? `${header.name}.${instance}` : header.name,
  );
  for (const tag of UNUSED_TRACKS) {
    const isUsed = (firstOf(chunks, tag)?.keys.length ?? 0) > (tag === 'hideTrack' ? 0 : 1);
    if (isUsed) report.add(MAX3DS.DATA_IGNORED, `${quote(name)} has ${tag.replace('Track', ' keys')}.`);
  }
  if (!(header.flags & HIDDEN)) return createNode(name);
  report.add(MAX3DS.DATA_IGNORED, `${quote(name)} is hidden in the editor, and drawn here as the engines do.`);
  return createNode(name, { extras: { max3ds: { hidden: true } } });
}

/** Also puts the node in the pose of frame 0. */
function channelsOf({ chunks }: KeyframerNode, node: SceneNode, frameRate: number, { budget }: Job): Channel[] {
  const channelOf = <Value extends number[]>(path: ChannelPath, curve: Curve<Value>): Channel[] => {
    const { frames, values } = sampleCurve(curve, budget);
    if (frames.length === 0) return [];
    Object.assign(node, { [path]: SCENE_VALUES[path](values[0]) });
    return [
      linearChannel(
        node,
        path,
        Float32Array.from(frames, (frame) => frame / frameRate),
        values.map(SCENE_VALUES[path]),
      ),
    ];
  };
  return [
    ...channelOf('translation', vectorCurve(firstOf(chunks, 'positionTrack')?.keys ?? [])),
    ...channelOf('rotation', turnCurve(firstOf(chunks, 'rotationTrack')?.keys ?? [])),
    ...channelOf('scale', vectorCurve(firstOf(chunks, 'scaleTrack')?.keys ?? [])),
  ];
}

/** A parent may come after its child. A node whose parent is lacking, or is below it, becomes a root. */
function link(nodes: Tree['nodes'], { report, limits }: Job): Pick<Tree, 'roots' | 'parents'> {
  const byId = new Map([...nodes].reverse().map(([{ id }, node]) => [id, node]));
  const parents: Tree['parents'] = new Map();
  const roots: SceneNode[] = [];
  for (const [{ header }, node] of nodes) {
    const parent = header.parent === NO_PARENT ? undefined : byId.get(header.parent);
    let above = parent;
    for (let depth = 1; above && above !== node; above = parents.get(above)) checkDepth(depth++, limits);
    if (parent && !above) {
      parents.set(node, parent);
      parent.children.push(node);
      continue;
    }
    roots.push(node);
    if (header.parent !== NO_PARENT)
      report.add(MAX3DS.REFERENCE_IGNORED, `${quote(node.name)} cannot have the parent ${header.parent}.`);
  }
  const depths = new Map<SceneNode | undefined, number>();
  for (const node of nodesUnder(roots)) depths.set(node, (depths.get(parents.get(node)) ?? 0) + 1);
  for (const depth of depths.values()) checkDepth(depth, limits);
  return { roots, parents };
}

export function treeOf(file: Outline, frameRate: number, job: Job): Tree {
  const placed = file.nodes.filter(({ tag }) => tag !== 'ambientNode');
  const nodes = new Map(placed.map((stored) => [stored, nodeOf(stored, file, job)]));
  const channels = new Map([...nodes].map(([stored, node]) => [node, channelsOf(stored, node, frameRate, job)]));
  return { ...link(nodes, job), nodes, channels, frameRate };
}
