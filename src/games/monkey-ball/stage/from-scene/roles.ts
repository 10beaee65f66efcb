// What each node of a scene is to a stage: by its extras, or else by its name.
import type { Reporter } from '../../../../core/diagnostics.js';
import { quote } from '../../../../core/diagnostics.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { innerNodeOf } from '../../../../scene/animation/shear.js';
import { helperNodes } from '../../../../scene/geometry/helper-geometry.js';
import { allNodes, parentsOf } from '../../../../scene/traverse.js';
import type { Mesh, Scene, SceneNode } from '../../../../scene/types.js';
import { type NodeExtras, nodeExtrasOf, type Role } from '../extras.js';
import type { StageGame } from '../rules/games.js';
import { NODE_NAMES, OBJECT_KINDS, OBJECTS, type ObjectKind, wordsOf } from '../rules/objects.js';
import { type Properties, propertiesOf } from './settings.js';
import { type Tag, tagOf } from './tags.js';

/** A node that means something to the stage. */
export interface RoleNode {
  node: SceneNode;
  /** The node that places it and has its mesh: the inner one of a sheared pair. */
  frame: SceneNode;
  role: Role;
  /** Its extras. */
  kept: NodeExtras;
  /** Its custom properties. */
  given: Properties;
  /** The add-on's tag, where that gave it its role. */
  tag?: Tag;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

export const isObject = (role: Role | undefined): role is ObjectKind => role !== undefined && role in OBJECTS;

export const isDevice = (role: Role | undefined): boolean => role === 'switches' || role === 'wormholes';

/** "Goal_red.001" is a goal. With `isLoose`, so is "goal_behind_the_wall". */
function objectNamed(name: string, isLoose: boolean): ObjectKind | undefined {
  const words = wordsOf(name);
  return OBJECT_KINDS.find((kind) => {
    const { name: start, sorts = [] } = OBJECTS[kind];
    return isLoose ? words.startsWith(start) : words === start || sorts.some((sort) => words === `${start}_${sort}`);
  });
}

function otherNamed(name: string): Role | undefined {
  const words = wordsOf(name);
  return (Object.keys(NODE_NAMES) as (keyof typeof NODE_NAMES)[]).find((role) => NODE_NAMES[role] === words);
}

/** `objectMeshes` are those of known goals and the like. Any other mesh with a name such as "start_ramp" is a part. */
function ownRole(
  node: SceneNode,
  { role }: NodeExtras,
  objectMeshes: Set<Mesh | undefined>,
  target: StageGame,
): Role | undefined {
  if (role && !isObject(role)) return role;
  if (!role && node.extras?.gma) return undefined;
  const isMarker = node.mesh ? objectMeshes.has(node.mesh) : node.children.length === 0;
  const named = objectNamed(node.name, isMarker);
  // To the first game, a mesh that is named after a device of the second is a part like any other.
  if (target === 'smb1' && isDevice(named) && node.mesh && !role) return undefined;
  return named ?? role ?? otherNamed(node.name);
}

/** The add-on takes no mesh but those directly below a group, so its scenes may have others that are no part of the stage. */
function withoutLooseMeshes(nodes: RoleNode[], parents: Map<SceneNode, SceneNode>, report: Reporter): RoleNode[] {
  const isTagged = (role: Role): boolean => nodes.some((item) => item.tag && item.role === role);
  if (!isTagged('starts') || !isTagged('group')) return nodes;
  const groups = new Set(nodes.flatMap(({ role, node, frame }) => (role === 'group' ? [node, frame] : [])));
  return nodes.filter(({ role, node, kept }) => {
    if (role !== 'part' || kept.role || groups.has(node) || groups.has(parents.get(node) ?? node)) return true;
    report.add(STAGE.EDIT_IGNORED, `${quote(node.name)} was left out, since it is not directly below an [IG] group.`);
    return false;
  });
}

/** The nodes that mean something, in the order of their records. Editors sort nodes as they like. */
export function roleNodesOf(scene: Scene, target: StageGame, report: Reporter): RoleNode[] {
  const extras = new Map(allNodes(scene).map((node) => [node, nodeExtrasOf(node, report)]));
  const objectMeshes = new Set([...extras].map(([{ mesh }, { role }]) => (isObject(role) ? mesh : undefined)));
  const inner = new Set([...extras.keys()].map(innerNodeOf));
  const helpers = helperNodes(scene);
  const parents = parentsOf(scene);
  // What the meshes below a node are.
  const handedDown = new Map<SceneNode | undefined, Role | undefined>();
  const nodes: RoleNode[] = [];
  for (const [node, kept] of extras) {
    const frame = innerNodeOf(node) ?? node;
    const above = handedDown.get(parents.get(node));
    const tag = kept.role && !isObject(kept.role) ? undefined : tagOf(node.name);
    const own = inner.has(node) ? undefined : (tag?.role ?? ownRole(node, kept, objectMeshes, target));
    const below = own === 'background' ? 'scenery' : own === 'collision' ? own : above;
    handedDown.set(node, below);
    if (inner.has(node)) continue;
    const given = propertiesOf(node, report);
    const isPlain = own === undefined || own === 'part' || own === 'background' || own === 'group';
    if (own && !(own === 'part' && frame.mesh)) nodes.push({ node, frame, role: own, kept, given, tag });
    if (!isPlain || !frame.mesh) continue;
    if (!below && helpers.has(node)) report.add(STAGE.EDIT_IGNORED, `The helper ${quote(node.name)} was left out.`);
    else nodes.push({ node, frame, role: below ?? 'part', kept: own === 'part' && !below ? kept : {}, given });
  }
  const rankOf = ({ kept, role, given }: RoleNode): number =>
    (kept.role === role ? kept.number : undefined) ?? 2 ** 32 + (role === 'starts' ? (given.playerID ?? 2 ** 16) : 0);
  return withoutLooseMeshes(nodes, parents, report).sort(
    (a, b) => rankOf(a) - rankOf(b) || byName(a.node.name, b.node.name),
  );
}
