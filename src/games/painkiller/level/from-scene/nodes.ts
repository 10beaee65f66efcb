// Which nodes of a scene are entities, and which file each of them is.

import { nodesUnder } from '../../../../core/collections.js';
import type { Reporter } from '../../../../core/diagnostics.js';
import { quote } from '../../../../core/diagnostics.js';
import { foldPath, safeFileName } from '../../../../core/files/paths.js';
import type { Mat4 } from '../../../../core/math/matrix.js';
import { asciiName } from '../../../../core/text/ascii.js';
import { decodeLatin1 } from '../../../../core/text/text.js';
import { PAINKILLER } from '../../../../formats/painkiller/codes.js';
import { isSameAfterBlender, withoutBlenderNumber } from '../../../../scene/blender-names.js';
import { allNodes, allSkins, parentsOf, worldMatrices } from '../../../../scene/traverse.js';
import type { Light, Scene, SceneNode } from '../../../../scene/types.js';
import { showsEntity } from '../../from-scene/nodes.js';
import { type EntityExtras, entityExtras } from '../extras.js';
import { isEntityFile, type StoredEntity } from '../folders/level-folder.js';
import { classOfFile, isReservedName, knownClass, nameOfFile, SPAWN_PREFIX } from '../rules/classes.js';
import { PART_NAMES } from '../rules/placement.js';

export interface PlacedNode {
  node: SceneNode;
  world: Mat4;
  /** Its light, which may be on a child that only aims it. */
  placedLight?: { light: Light; world: Mat4 };
}

export interface EntityNode extends PlacedNode {
  name: string;
  className: string;
  /** From the level's folder. */
  file: string;
  /** For a node without a `source`, what its name tells. */
  extras: EntityExtras;
  /** The further points of an area. */
  points: PlacedNode[];
}

export interface LevelNodes {
  entities: EntityNode[];
  start?: PlacedNode;
  sun?: PlacedNode;
}

/** Templates of the game that a name can mean even where the game's scripts are not at hand. */
const COMMON_TEMPLATES = [
  `${SPAWN_PREFIX}.CArea`,
  'Teleport.CBox',
  'TeamBase.CBox',
  ...'AmmoShotgun ArmorWeak CheckPoint EndOfLevel Flag IMiniGunRL JumpPad MegaHealth Slab'
    .split(' ')
    .map((name) => `${name}.CItem`),
];

/** Of these an entity is usually made without a template. */
const PLAIN_CLASSES = ['CArea', 'CBox', 'CEnvironment', 'CAcousticEnv', 'CMusicEnv', 'CLight'];
const TEAM = /_(blue|red)(?=$|[_.\d])/i;

/** The entity that an empty node's name asks for: "JumpPad", "Flag_red.001", or with a class, "Zombie_2.CActor". */
function entityNamed(given: string, templates: Map<string, string>): EntityExtras | undefined {
  const name = withoutBlenderNumber(given);
  const className = name.includes('.') ? knownClass(name.slice(name.lastIndexOf('.') + 1)) : undefined;
  const whole = className ? name.slice(0, -className.length - 1) : name;
  const bare = whole.replace(/[_ ]\d+$/, '').replace(TEAM, '');
  const stems = [
    whole,
    bare,
    bare.replace(/\d+$/, ''),
    ...(whole.toLowerCase().startsWith(SPAWN_PREFIX.toLowerCase()) ? [SPAWN_PREFIX] : []),
  ];
  const found = stems
    .map((stem) => templates.get((className ? `${stem}.${className}` : stem).toLowerCase()))
    .find(Boolean);
  const base = found ?? (className && (PLAIN_CLASSES.includes(className) ? className : `${bare}.${className}`));
  if (!base || (className ?? classOfFile(base)) === 'CLevel') return undefined;
  const team = TEAM.exec(whole)?.[1].toLowerCase();
  const hasTeam = team && /^(PlayerRespawn|Flag|TeamBase)\./i.test(base);
  return {
    class: className ?? classOfFile(base),
    values: { BaseObj: base, ...(hasTeam && { Team: team === 'red' ? 1 : 0 }) },
  };
}

/** A name that the game can take for a variable and a file. */
function legalName({ node, className, extras }: EntityNode): string {
  const withoutClass = node.name.replace(new RegExp(`\\.${className}(?=$|\\.\\d+$)`, 'i'), '');
  const name = safeFileName(asciiName(withoutClass).replace(/\W/g, '_'));
  if (className === 'CArea' && String(extras.values?.BaseObj).toLowerCase() === `${SPAWN_PREFIX}.carea`.toLowerCase())
    return name.replace(new RegExp(`^(${SPAWN_PREFIX})?`, 'i'), (prefix) =>
      prefix ? SPAWN_PREFIX : `${SPAWN_PREFIX}_`,
    );
  return /^[a-z]\w\w/i.test(name) ? name : `${className.slice(1)}_${name}`;
}

/** The node that an entity was exported as keeps its file. Its copies, and new and renamed nodes, get new ones. */
function assignFiles(entities: EntityNode[], known: Known, report: Reporter): void {
  const claimed = new Set<string>();
  const names = new Set<string>();
  for (const isExact of [true, false]) {
    for (const entity of entities.filter(({ file }) => !file)) {
      const { node, extras, className } = entity;
      const { name, file = `${className}/${name}.${className}` } = extras;
      const isItself = name !== undefined && (isExact ? node.name === name : isSameAfterBlender(node.name, name));
      if (!isItself || !isEntityFile(file) || nameOfFile(file) !== name || claimed.has(foldPath(file))) continue;
      Object.assign(entity, { name, file });
      claimed.add(foldPath(file));
      names.add(name.toLowerCase());
    }
  }
  const others = entities.filter(({ file }) => !file).map((entity) => ({ entity, wanted: legalName(entity) }));
  const isFree = (name: string): boolean =>
    !names.has(name.toLowerCase()) && !isReservedName(name) && !known.templates.has(name.toLowerCase());
  // A name that needs no number is given first, so that no numbered one takes it.
  for (const mayNumber of [false, true]) {
    for (const { entity, wanted } of others.filter((each) => !each.entity.file && (mayNumber || isFree(each.wanted)))) {
      let name = wanted;
      for (let number = 1; !isFree(name) || (mayNumber && known.had.has(name.toLowerCase())); number++)
        name = `${wanted}_${String(number).padStart(3, '0')}`;
      names.add(name.toLowerCase());
      Object.assign(entity, { name, file: `${entity.className}/${name}.${entity.className}` });
      if (name !== entity.node.name)
        report.add(PAINKILLER.NAME_CHANGED, `${quote(entity.node.name)} became ${quote(name)}.`);
    }
  }
}

interface Known {
  /** The file names of templates, by that name and by its stem, in lower case. */
  templates: Map<string, string>;
  /** The names of the entities that the scene was made with, in lower case. */
  had: Set<string>;
}

export interface Surroundings {
  templates: string[];
  /** The files of the entities that the scene was made with. */
  had: string[];
  /** The entities of the level that is being replaced. */
  existing: StoredEntity[];
}

function placeNodes(scene: Scene): Map<SceneNode, PlacedNode> {
  const parents = parentsOf(scene);
  const placed = new Map(
    [...worldMatrices(scene)].map(([node, world]): [SceneNode, PlacedNode] => [node, { node, world }]),
  );
  for (const [node, { world }] of placed) {
    if (!node.light) continue;
    const parent = parents.get(node);
    const onlyAims =
      parent && !parent.light && [`${parent.name}_aim`, `${parent.name}_Orientation`].includes(node.name);
    (placed.get(onlyAims ? parent : node) as PlacedNode).placedLight = { light: node.light, world };
    if (onlyAims) placed.delete(node);
  }
  return placed;
}

function pointNumberOf(node: SceneNode): number | undefined {
  const inName = /_point(\d+)(\.\d+)?$/.exec(node.name)?.[1];
  return inName === undefined ? entityExtras(node).point : Number(inName);
}

export function findLevelNodes(scene: Scene, around: Surroundings, report: Reporter): LevelNodes {
  const templates = new Map<string, string>();
  for (const file of [...around.templates, ...COMMON_TEMPLATES].reverse())
    templates.set(file.toLowerCase(), file).set(nameOfFile(file).toLowerCase(), file);
  const existing = new Map(around.existing.map((entity) => [entity.name, entity]));
  const joints = new Set(allSkins(scene).flatMap((skin) => skin.joints));
  const placed = placeNodes(scene);
  const hasGeometry = (node: SceneNode): boolean => nodesUnder([node]).some((each) => each.mesh && !showsEntity(each));

  /** For a node without extras. One with an entity's name is that entity, as after an export without custom properties. */
  const guess = ({ node, placedLight }: PlacedNode): EntityExtras | undefined => {
    const namesake = existing.get(node.name) ?? existing.get(withoutBlenderNumber(node.name));
    const isEmpty = !node.camera && !joints.has(node) && !hasGeometry(node);
    const asked = placedLight
      ? { class: 'CLight', values: { BaseObj: 'CLight', IsDynamic: true } }
      : isEmpty
        ? entityNamed(node.name, templates)
        : undefined;
    if (!namesake || (placedLight ? namesake.className !== 'CLight' : !isEmpty)) return asked;
    if (namesake.name === node.name) return { name: namesake.name, class: namesake.className, file: namesake.file };
    return asked ?? { class: namesake.className, source: decodeLatin1(namesake.bytes) };
  };

  const level: LevelNodes = { entities: [] };
  const points = new Set<SceneNode>();
  for (const node of allNodes(scene)) {
    const place = placed.get(node);
    if (!place || points.has(node)) continue;
    const { entity, part } = entityExtras(node, report);
    const isPart = (kind: keyof typeof PART_NAMES): boolean =>
      !entity && (part === kind || isSameAfterBlender(node.name, PART_NAMES[kind]));
    if (isPart('start') && !hasGeometry(node)) level.start ??= place;
    else if (!level.sun && isPart('sun') && place.placedLight?.light.type === 'directional') level.sun = place;
    else if (part !== 'sky') {
      const extras = entity ?? guess(place);
      const named = extras?.class ?? classOfFile(extras?.file ?? `a.${extras?.values?.BaseObj}`);
      const className = classOfFile(`a.${named}`);
      if (!extras || !className || className === 'CLevel') continue;
      const own = className === 'CArea' ? node.children.filter((child) => pointNumberOf(child) !== undefined) : [];
      own.sort((a, b) => (pointNumberOf(a) as number) - (pointNumberOf(b) as number) || (a.name < b.name ? -1 : 1));
      for (const child of own) points.add(child);
      level.entities.push({
        ...place,
        name: '',
        file: '',
        className,
        extras,
        points: own.flatMap((child) => placed.get(child) ?? []),
      });
    }
  }
  // In a scene without the level's own directional light, the first new one is that.
  const first = level.entities.findIndex(
    ({ placedLight, extras }) => placedLight?.light.type === 'directional' && !extras.name && !extras.source,
  );
  if (!level.sun && first >= 0) [level.sun] = level.entities.splice(first, 1);
  assignFiles(
    level.entities,
    { templates, had: new Set(around.had.map((file) => nameOfFile(file).toLowerCase())) },
    report,
  );
  return level;
}
