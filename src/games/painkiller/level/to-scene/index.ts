// A whole level as a scene: its map, a node for each entity, and the level file's start, light and sky.
import { stemOf } from '../../../../core/files/paths.js';
import { decompose } from '../../../../core/math/decompose.js';
import { compose, invert, type Mat4, multiply } from '../../../../core/math/matrix.js';
import { axesOfQuat } from '../../../../core/math/quaternion.js';
import { scaled } from '../../../../core/math/vector.js';
import { decodeLatin1, withoutEditorEncoding } from '../../../../core/text/text.js';
import type { Job } from '../../../../formats/format.js';
import { type EntityDocument, writeEntity } from '../../../../formats/painkiller/document/entity.js';
import { isSameValue } from '../../../../formats/painkiller/document/lua-values.js';
import { createNode, createScene } from '../../../../scene/create.js';
import { allNodes } from '../../../../scene/traverse.js';
import type { Extras, Scene, SceneNode } from '../../../../scene/types.js';
import { FOG_MODES } from '../extras.js';
import { isMeshSettings } from '../folders/level-folder.js';
import { type Entity, findMap, type Level, mapToScene, openLevel } from '../folders/open-level.js';
import { defaultsOf, isBoxClass, numberAt, vectorAt } from '../rules/classes.js';
import { displayColorAt, lightOf, sunOf } from '../rules/lights.js';
import {
  halfSizeOf,
  nodeScaleOf,
  PART_NAMES,
  placeOfPoint,
  pointKeysOf,
  rotationOf,
  shiningRotation,
  startRotationOf,
  unitSizeOf,
} from '../rules/placement.js';
import { Shapes } from './shapes.js';
import { skyExtras, skyNode } from './sky.js';

/** The values of a template that a node shows. With them, an edit can be told where the templates are absent. */
const SHOWN_KEYS =
  'Pos Rot angle SpawnAngle Points Scale Size Type Color Intensity Range Radius StartFalloff Direction ConeAngle'.split(
    ' ',
  );

const textOfFile = (bytes: Uint8Array): string => decodeLatin1(withoutEditorEncoding(bytes));

function entityExtras({ name, className, file, values, base, bytes }: Entity): Extras {
  const differs = (key: string): boolean =>
    key in base.object && !isSameValue(base.object[key], defaultsOf(className)[key]);
  const inherited = Object.fromEntries(SHOWN_KEYS.filter(differs).map((key) => [key, base.object[key]]));
  return { painkiller: { entity: { name, class: className, file, values, inherited, source: textOfFile(bytes) } } };
}

/** An area stands at its first point, and the others are its children. */
function placeArea(node: SceneNode, { object }: Entity, mapScale: number): void {
  const [first, ...others] = pointKeysOf(object).map((key) => placeOfPoint(object, key, mapScale));
  Object.assign(node, first);
  const toLocal = invert(compose(node)) as Mat4;
  node.children = others.map((place, at) => {
    const { translation, rotation } = decompose(multiply(toLocal, compose({ ...place, scale: [1, 1, 1] })));
    return createNode(`${node.name}_point${at + 2}`, {
      translation,
      rotation,
      extras: { painkiller: { point: at + 2 } },
    });
  });
}

async function entityNode(entity: Entity, { mapScale }: Level, shapes: Shapes): Promise<SceneNode> {
  const { name, className, object, base } = entity;
  const mesh = await shapes.meshOf(entity);
  const size = nodeScaleOf(className, object, unitSizeOf(className, base.object, mesh !== undefined, mapScale));
  const node = createNode(name, {
    translation: scaled(vectorAt(object, 'Pos'), 1 / mapScale),
    rotation: rotationOf(className, object),
    scale: isBoxClass(className) ? halfSizeOf(object, mapScale) : [size, size, size],
    mesh,
    light: className === 'CLight' ? lightOf(object, mapScale) : undefined,
    helper: isBoxClass(className) || undefined,
    extras: entityExtras(entity),
  });
  if (className === 'CArea') placeArea(node, entity, mapScale);
  return node;
}

/** A mesh remembers its name where a file goes by it, or where Blender would tell it from another node's by a number. */
function rememberNames(map: Scene, { others }: Level, nodes: SceneNode[]): void {
  const settings = [...others.keys()].filter(isMeshSettings).map(stemOf);
  const taken = new Set([...settings, ...nodes.map(({ name }) => name)].map((name) => name.toLowerCase()));
  for (const node of allNodes(map)) {
    if (node.mesh && taken.has(node.name.toLowerCase()))
      node.extras = { painkiller: { ...(node.extras?.painkiller as Extras), name: node.name } };
  }
}

/** How the level looks, in the scene's units and with the game's defaults filled in. It is not written back. */
function viewExtras({ object, mapScale }: Level, start: SceneNode): Extras {
  return {
    start: { position: start.translation, direction: axesOfQuat(start.rotation)[2] },
    ambient: displayColorAt(object, 'Ambient'),
    farClip: numberAt(object, 'FarClipDist') / mapScale,
    fog: {
      mode: FOG_MODES[numberAt(object, 'Fog.Mode')] ?? 'none',
      color: displayColorAt(object, 'Fog.Color'),
      start: numberAt(object, 'Fog.Start') / mapScale,
      end: numberAt(object, 'Fog.End') / mapScale,
      density: numberAt(object, 'Fog.Density') * mapScale,
    },
    sky: skyExtras(object),
  };
}

export async function levelToScene(document: EntityDocument, job: Job): Promise<Scene> {
  const level = await openLevel(document, job);
  const { name, object, values, mapScale } = level;
  const mapFile = await findMap(level, job);
  const map = mapFile && (await mapToScene(mapFile, level, job));

  const translation = scaled(vectorAt(object, 'Pos'), 1 / mapScale);
  const start = createNode(PART_NAMES.start, {
    translation,
    rotation: startRotationOf(object),
    extras: { painkiller: { part: 'start' } },
  });
  const sun = createNode(PART_NAMES.sun, {
    rotation: shiningRotation(vectorAt(object, 'DirLight.Dir')),
    light: sunOf(object),
    extras: { painkiller: { part: 'sun' } },
  });
  const nodes = [start, sun, ...(await skyNode(level, map, translation, job))];
  const shapes = new Shapes(level, job);
  for (const entity of level.entities) nodes.push(await entityNode(entity, level, shapes));
  if (map) rememberNames(map, level, nodes);
  // In a group, the boxes can be hidden at once.
  const boxes = nodes.filter(({ helper }) => helper);
  const groups = boxes.length > 0 ? [createNode('entity boxes', { children: boxes, helper: true })] : [];

  const levelFile = {
    values,
    source: textOfFile(writeEntity(document, job)),
    hasMap: map !== undefined,
    // A box that an option leaves out must not be taken for a deleted one.
    entities: level.entities.flatMap(({ file, className }) =>
      job.options.helpers === false && isBoxClass(className) ? [] : file,
    ),
    files: Object.fromEntries([...level.others].map(([file, bytes]) => [file, decodeLatin1(bytes)])),
  };
  const settings = { level: name, scale: mapScale, overbright: object.Overbright === true };
  return createScene(name, {
    roots: [...(map?.roots ?? []), ...nodes.filter(({ helper }) => !helper), ...groups],
    extras: {
      painkiller: { ...(map?.extras?.painkiller as Extras), ...settings, ...viewExtras(level, start), levelFile },
    },
  });
}
