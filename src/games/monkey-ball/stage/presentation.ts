// How the game shows a stage: from behind the ball, with its fog and its scrolling textures.
import { nodesUnder } from '../../../core/collections.js';
import { Reporter } from '../../../core/diagnostics.js';
import { linearColor } from '../../../core/math/color.js';
import { type Mat4, transformPoint, transformVector } from '../../../core/math/matrix.js';
import { add, cross, lengthOf, normalized, scaled, type Vec2, type Vec3 } from '../../../core/math/vector.js';
import { LAYER_FLAG, SHAPE_FLAG } from '../../../formats/gma/document/layout.js';
import { type MaterialExtras, materialExtrasOf } from '../../../formats/gma/extras.js';
import { readsUvs } from '../../../formats/gma/rules/material-rules.js';
import type { Entity, Fog, Presentation, TextureSpeeds } from '../../../scene/presentation.js';
import { allMaterials, texturesOf, worldMatrices } from '../../../scene/traverse.js';
import type { Material, Scene, SceneNode, Texture } from '../../../scene/types.js';
import { type NodeExtras, nodeExtrasOf, sceneExtrasOf } from './extras.js';
import { NODE_NAMES, OBJECTS } from './rules/objects.js';

/** How far above the ball's start and behind it the camera is, and what it looks at. */
const EYE: Vec2 = [2.5, 6];
const TARGET: Vec2 = [0.5, 0];
const UP: Vec3 = [0, 1, 0];

/** The keys of the extras that say how a thing behaves in play. */
const SETTINGS = 'sort shadow id playback state loop seesaw conveyor scroll tilts targets to'.split(' ');

const KINDS: Record<string, string | undefined> = {
  ...Object.fromEntries(Object.entries(OBJECTS).map(([role, { name }]) => [role, name])),
  group: NODE_NAMES.group,
  scenery: NODE_NAMES.background,
};

function entityOf(extras: NodeExtras): Entity | undefined {
  const kind = KINDS[extras.role ?? ''];
  const values = Object.fromEntries(Object.entries(extras).filter(([key]) => SETTINGS.includes(key)));
  return kind === undefined ? undefined : { kind, values };
}

/** The ball rolls along the start's -Z. Only its heading counts: some stages also tip their start over. */
function viewFrom(place: Mat4): Presentation['start'] {
  const right = transformVector(place, [1, 0, 0]);
  const back = normalized(cross(right, UP), [0, 0, 1]);
  const pointAt = ([above, behind]: Vec2): Vec3 =>
    add(transformPoint(place, [0, 0, 0]), scaled(add(scaled(UP, above), scaled(back, behind)), lengthOf(right)));
  return { eye: pointAt(EYE), target: pointAt(TARGET) };
}

function fogOf(scene: Scene): Fog | undefined {
  const { fog } = sceneExtrasOf(scene);
  if (!fog || fog.type === 'none') return undefined;
  return { curve: fog.type, start: fog.start, end: fog.end, color: linearColor(fog.color) };
}

/** The layer in place i reads UV set i. */
function scrollingTextures(material: Material, kept: MaterialExtras | undefined): Texture[] {
  return texturesOf(material).filter(({ uvSet }) => {
    const layer = kept?.layers[uvSet]?.layer;
    return layer && layer.flags & LAYER_FLAG.SCROLLS && readsUvs(layer);
  });
}

export function presentStage(scene: Scene): Presentation {
  const worlds = worldMatrices(scene);
  const nodes = new Map([...worlds.keys()].map((node) => [node, nodeExtrasOf(node)]));
  const materials = new Map(allMaterials(scene).map((each) => [each, materialExtrasOf(each, new Reporter())]));
  const speedsOf = ({ mesh }: SceneNode, speed: Vec2): TextureSpeeds => {
    const textures = (mesh?.primitives ?? []).flatMap(({ material }) =>
      material ? scrollingTextures(material, materials.get(material)) : [],
    );
    return new Map(textures.map((texture) => [texture, speed]));
  };
  const scrolling = new Map<SceneNode, TextureSpeeds>();
  const entities = new Map<SceneNode, Entity>();
  for (const [node, extras] of nodes) {
    const entity = entityOf(extras);
    if (entity) entities.set(node, entity);
    if (!extras.scroll?.some(Boolean)) continue;
    for (const below of nodesUnder([node])) scrolling.set(below, speedsOf(below, extras.scroll));
  }
  const firstOf = (role: NodeExtras['role']): SceneNode | undefined =>
    [...nodes].find(([, extras]) => extras.role === role)?.[0];
  const start = firstOf('starts');
  const place = start && worlds.get(start);
  const isClear = (material: Material): boolean =>
    ((materials.get(material)?.style.flags ?? 0) & SHAPE_FLAG.NO_FOG) !== 0;
  return {
    start: place && viewFrom(place),
    fog: fogOf(scene),
    unfogged: new Set([...materials.keys()].filter(isClear)),
    scenery: firstOf('background'),
    scrolling,
    entities,
  };
}
