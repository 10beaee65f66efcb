// How the game shows a whole level: from the player's start, with its fog, light and sky.
import { linearColor } from '../../../core/math/color.js';
import { type Mat4, transformPoint, transformVector } from '../../../core/math/matrix.js';
import { add, normalized, scaled, type Vec2 } from '../../../core/math/vector.js';
import type { Entity, Fog, Presentation, TextureSpeeds } from '../../../scene/presentation.js';
import { allPrimitives, worldMatrices } from '../../../scene/traverse.js';
import type { Scene, SceneNode, Texture } from '../../../scene/types.js';
import { textureStemOf } from '../folders/layout.js';
import { entityExtras, levelExtras, type ShownExtras, shownExtras } from './extras.js';
import { isSpawn } from './rules/classes.js';

/** In the game's units. A spawn point is at about the height of a player's eyes, but may also lie on the floor. */
const EYES_ABOVE_SPAWN = 0.3;
const LOOKS_AHEAD = 4;
/** Where Direct3D's e^(-x) has fallen to 2^(-8), at which a `Fog` ends. */
const FULL_FOG = 8 * Math.LN2;

function fogOf({ fog }: ShownExtras): Fog | undefined {
  if (!fog || fog.mode === 'none') return undefined;
  const { mode, start, end, density } = fog;
  const color = linearColor(fog.color);
  if (mode === 'linear') return { curve: 'linear', start, end, color };
  if (density <= 0) return undefined;
  return mode === 'exp'
    ? { curve: 'exponential', start: 0, end: FULL_FOG / density, color }
    : { curve: 'squared', start: 0, end: Math.sqrt(FULL_FOG) / density, color };
}

/** `place` faces its +Z. */
function viewFrom(place: Mat4, lift: number, mapScale: number): Presentation['start'] {
  const eye = add(transformPoint(place, [0, 0, 0]), [0, lift / mapScale, 0]);
  const ahead = normalized(transformVector(place, [0, 0, 1]), [0, 0, 1]);
  return { eye, target: add(eye, scaled(ahead, LOOKS_AHEAD / mapScale)) };
}

/** A material of the sky is named after its layer, and shows both of that layer's images or only one. */
function skySpeeds(sky: SceneNode, settings: ShownExtras['sky']): TextureSpeeds {
  const speeds = new Map<Texture, Vec2>();
  const stemOf = (name: string): string => textureStemOf(name).toLowerCase();
  for (const { material } of sky.mesh?.primitives ?? []) {
    const images = settings?.layers?.[Number(/layer0(\d)/i.exec(material?.name ?? '')?.[1]) - 1]?.textures ?? [];
    const shown = [material?.textures.baseColor, material?.layers.find(({ role }) => role === 'blend')];
    for (const [place, texture] of shown.entries()) {
      const image = texture && images.slice(place).find(({ name }) => stemOf(name) === stemOf(texture.image.name));
      if (image?.pan.some(Boolean)) speeds.set(texture as Texture, image.pan);
    }
  }
  return speeds;
}

/** Undefined for a map or a model alone. */
export function presentLevel(scene: Scene): Presentation | undefined {
  const { levelFile, scale = 1 } = levelExtras(scene);
  if (!levelFile) return undefined;
  const shown = shownExtras(scene);
  const worlds = worldMatrices(scene);
  const entities = new Map<SceneNode, Entity>();
  const parts: { start?: SceneNode; sun?: SceneNode; sky?: SceneNode } = {};
  for (const node of worlds.keys()) {
    const { entity, part } = entityExtras(node);
    if (part) parts[part] = node;
    if (part) entities.set(node, { kind: 'CLevel', values: levelFile.values ?? {} });
    if (entity) entities.set(node, { kind: entity.class ?? '', values: { ...entity.inherited, ...entity.values } });
  }
  // In a multiplayer level, the level file's own start is only where the editor's camera last was.
  const spawn = [...entities].find(([{ name }, { kind }]) => isSpawn({ name, className: kind }))?.[0];
  const { sky, start } = parts;
  const place = spawn ?? start;
  return {
    start: place && viewFrom(worlds.get(place) as Mat4, spawn ? EYES_ABOVE_SPAWN : 0, scale),
    fog: fogOf(shown),
    ambient: shown.ambient && linearColor(shown.ambient),
    unlit: new Set(allPrimitives(scene).filter(({ uvs }) => uvs.length > 1)),
    sky,
    scrolling: sky && new Map([[sky, skySpeeds(sky, shown.sky)]]),
    entities,
  };
}
