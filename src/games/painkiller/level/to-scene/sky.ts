// The sky dome, with a still picture of each layer. The game draws it around the camera; here it stands around the level.
import { maxOf } from '../../../../core/collections.js';
import { lengthOf, lerp, subtract, type Vec3, vec3At } from '../../../../core/math/vector.js';
import type { Job } from '../../../../formats/format.js';
import { valueAt } from '../../../../formats/painkiller/document/entity-values.js';
import { textOf } from '../../../../formats/painkiller/document/fields.js';
import type { EntityTable } from '../../../../formats/painkiller/document/lua-values.js';
import { type MpkMesh, readMpk } from '../../../../formats/painkiller/document/mpk.js';
import { createImage } from '../../../../image/rgba.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createTexture,
  imageFromPixels,
} from '../../../../scene/create.js';
import { boundsOf, reversedWinding } from '../../../../scene/geometry/vertices.js';
import { isMissing } from '../../../../scene/materials/images.js';
import { allPrimitives } from '../../../../scene/traverse.js';
import type { Extras, Material, Primitive, Scene, SceneNode, Texture } from '../../../../scene/types.js';
import { textureStemOf } from '../../folders/layout.js';
import type { TextureSearch } from '../../folders/texture-search.js';
import { SHOWN_MESH } from '../../rules/names.js';
import type { Level } from '../folders/open-level.js';
import { numberAt, textAt } from '../rules/classes.js';
import { PART_NAMES } from '../rules/placement.js';
import { loadPart, searchIn } from './shapes.js';

const LAYERS = [1, 2, 3, 4];
/** The dome's radius, in radii of the map. */
const MARGIN = 1.5;
/** The name of the game's transparent image. */
const CLEAR = '_alpha_zero';

type SkyImage = { name: string; tile: [number, number]; pan: [number, number]; turn: number };
type SkyLayer = { textures: [SkyImage, SkyImage]; mask: string; lightmap: string };

const isClear = ({ name }: SkyImage): boolean => name.toLowerCase() === CLEAR;

function layerOf(level: EntityTable, number: number): SkyLayer {
  const key = (end: string): string => `SkyDome.Layer${number}.${end}`;
  const image = (name: string): SkyImage => ({
    name: textAt(level, key(name), 'clouds'),
    tile: [numberAt(level, key(`${name}TileU`), 1), numberAt(level, key(`${name}TileV`), 1)],
    pan: [numberAt(level, key(`${name}PanUSpeed`)), numberAt(level, key(`${name}PanVSpeed`))],
    turn: numberAt(level, key(`${name}RotSpeed`)),
  });
  const [mask, lightmap] = ['Tex_Mask', 'Tex_LMap'].map((name) => textAt(level, key(name), 'white'));
  return { textures: [image('Tex1'), image('Tex2')], mask, lightmap };
}

/** The sky's settings, with the game's defaults filled in. */
export function skyExtras(level: EntityTable): Extras | undefined {
  const [map, simpleMap] = [textAt(level, 'SkyDome.Map'), textAt(level, 'SkyDome.LowQuality.Map')];
  if (!map && !simpleMap) return undefined;
  return {
    map: map || undefined,
    layers: map ? LAYERS.map((number) => layerOf(level, number)) : undefined,
    lowQuality: simpleMap ? valueAt(level, 'SkyDome.LowQuality') : undefined,
  };
}

/** Undefined for a layer that shows nothing, and for one whose image is missing and would hide the others. */
async function layerMaterial(
  name: string,
  { textures, mask }: SkyLayer,
  search: TextureSearch,
): Promise<Material | undefined> {
  const textureOf = async (image: SkyImage): Promise<Texture> =>
    isClear(image)
      ? createTexture(imageFromPixels(CLEAR, createImage(1, 1)))
      : createTexture(await search.find(image.name), { transform: { offset: [0, 0], rotation: 0, scale: image.tile } });
  // The mask mixes from the first image to the second.
  const plain = ['black', 'white'].indexOf(textureStemOf(mask).toLowerCase().replace(/^_/, ''));
  const shown = plain < 0 ? textures : [textures[plain]];
  if (shown.every(isClear)) return undefined;
  const alphaMode = /trans/i.test(name) ? 'blend' : 'opaque';
  const material = createMaterial(`sky ${name}`, { unlit: true, alphaMode });
  const [first, second] = shown;
  material.textures.baseColor = await textureOf(first);
  if (second) {
    material.layers.push(
      { ...(await textureOf(second)), role: 'blend' },
      { ...createTexture(await search.find(mask), { uvSet: 1 }), role: 'blend-mask' },
    );
  }
  return isMissing(material.textures.baseColor.image) ? undefined : material;
}

function primitiveOf(
  { vertices: { positions, uvs, lightmapUvs = uvs }, indices }: MpkMesh,
  material: Material,
): Primitive {
  return createPrimitive(positions, reversedWinding(indices), { uvs: [uvs, lightmapUvs], material });
}

async function domePrimitives(level: Level, job: Job): Promise<Primitive[]> {
  const { object } = level;
  const meshesOf = async (key: string): Promise<MpkMesh[]> => {
    const name = textAt(object, key);
    return (
      (name && (await loadPart(['Maps', name], level, job, async (bytes, inner) => readMpk(bytes, inner).meshes))) || []
    );
  };
  const meshes = await meshesOf('SkyDome.Map');
  const layers = LAYERS.flatMap((number) =>
    meshes
      .filter(({ name }) => textOf(name).toLowerCase().includes(`layer0${number}`))
      .map((mesh) => ({ mesh, layer: layerOf(object, number) })),
  );
  if (layers.length === 0) {
    const image: SkyImage = {
      name: textAt(object, 'SkyDome.LowQuality.Tex', 'clouds'),
      tile: [1, 1],
      pan: [0, 0],
      turn: 0,
    };
    for (const mesh of await meshesOf('SkyDome.LowQuality.Map'))
      layers.push({ mesh, layer: { textures: [image, image], mask: 'white', lightmap: 'white' } });
  }
  const primitives: Primitive[] = [];
  const search = layers.length > 0 && (await searchIn('Skies', level, job));
  for (const { mesh, layer } of layers) {
    const material = search && (await layerMaterial(textOf(mesh.name), layer, search));
    if (material) primitives.push(primitiveOf(mesh, material));
  }
  return primitives;
}

/** The sphere around the map, or around the start where there is none. */
function sphereOf(map: Scene | undefined, start: Vec3, fallbackRadius: number): { centre: Vec3; radius: number } {
  const corners = (map ? allPrimitives(map) : []).flatMap(({ positions }) =>
    positions.length > 0 ? Object.values(boundsOf(positions)).flat() : [],
  );
  if (corners.length === 0) return { centre: start, radius: fallbackRadius };
  const { min, max } = boundsOf(new Float32Array(corners));
  // A dome's rim is the horizon, so it stands at the foot of the map.
  const [x, , z] = lerp(min, max, 0.5);
  return { centre: [x, min[1], z], radius: MARGIN * lengthOf(subtract(max, [x, min[1], z])) };
}

export async function skyNode(level: Level, map: Scene | undefined, start: Vec3, job: Job): Promise<SceneNode[]> {
  const primitives = await domePrimitives(level, job);
  const reach = maxOf(primitives, ({ positions, indices }) =>
    maxOf(indices, (index) => lengthOf(vec3At(positions, index * 3))),
  );
  if (!(reach > 0)) return [];
  const { centre, radius } = sphereOf(map, start, numberAt(level.object, 'FarClipDist') / level.mapScale);
  const mesh = { name: `${SHOWN_MESH}sky`, primitives };
  const scale: Vec3 = [radius / reach, radius / reach, radius / reach];
  return [createNode(PART_NAMES.sky, { mesh, translation: centre, scale, extras: { painkiller: { part: 'sky' } } })];
}
