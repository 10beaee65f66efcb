import {
  AdditiveBlending,
  Color,
  DoubleSide,
  FrontSide,
  MeshBasicMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  type MeshStandardMaterialParameters,
  NoColorSpace,
  NormalBlending,
  SRGBColorSpace,
  type Material as ThreeMaterial,
  Vector2,
} from 'three';
import { getOrCreate } from '../core/collections.js';
import { createMaterial } from '../scene/create.js';
import type { Material, Primitive } from '../scene/types.js';
import { addLayers, type DrawnLayer } from './layers.js';
import type { TextureSet } from './textures.js';

// A lightmap's scale applies to display values, and three.js multiplies linear ones.
const DISPLAY_GAMMA = 2.2;
// Clear pixels of a blended surface must not hide what lies behind them.
const LEAST_ALPHA = 2 / 255;

function setTransparency(made: ThreeMaterial, { alphaMode, alphaCutoff, baseColor, additive }: Material): void {
  if (alphaMode === 'mask') made.alphaTest = alphaCutoff;
  if (alphaMode !== 'blend' && !additive) return;
  made.transparent = true;
  made.blending = additive ? AdditiveBlending : NormalBlending;
  made.alphaTest ||= LEAST_ALPHA;
  // Where only its texture makes it see-through, a mesh is mostly solid, and its own far side must stay hidden.
  made.depthWrite = !additive && baseColor[3] === 1;
  // Decals lie in the very plane of the surface below them.
  made.polygonOffset = true;
  made.polygonOffsetFactor = -1;
  made.polygonOffsetUnits = -1;
}

function createLit(material: Material, primitive: Primitive, set: TextureSet): MeshStandardMaterial {
  const { textures, specular } = material;
  const metallicRoughness = set.get(textures.metallicRoughness, NoColorSpace);
  const parameters: MeshStandardMaterialParameters = {
    emissive: new Color(...material.emissive),
    emissiveIntensity: material.emissiveStrength ?? 1,
    aoMapIntensity: material.occlusionStrength ?? 1,
    emissiveMap: set.get(textures.emissive, SRGBColorSpace),
    metalness: material.metallic,
    roughness: material.roughness,
    metalnessMap: metallicRoughness,
    roughnessMap: metallicRoughness,
    aoMap: set.get(textures.occlusion, NoColorSpace),
    normalMap: set.get(textures.normal, NoColorSpace),
    // The tangents that three.js derives assume that V runs upwards.
    normalScale: new Vector2(1, primitive.tangents ? 1 : -1).multiplyScalar(material.normalScale ?? 1),
    flatShading: !primitive.normals,
  };
  const specularColorMap = set.get(textures.specular, SRGBColorSpace);
  if (!specular && !specularColorMap) return new MeshStandardMaterial(parameters);
  return new MeshPhysicalMaterial({
    ...parameters,
    specularColor: new Color(...(specular ?? [1, 1, 1])),
    specularColorMap,
  });
}

/** A lightmap holds all of a surface's light, so the lamps of the scene add none. */
function createShaded(
  material: Material,
  primitive: Primitive,
  set: TextureSet,
): MeshBasicMaterial | MeshStandardMaterial {
  const { lightmapScale, textures, unlit } = material;
  const lightMap = lightmapScale === undefined ? null : set.get(textures.occlusion, SRGBColorSpace);
  // three.js divides a lightmap by π.
  if (lightMap)
    return new MeshBasicMaterial({ lightMap, lightMapIntensity: Math.PI * (lightmapScale ?? 1) ** DISPLAY_GAMMA });
  return unlit ? new MeshBasicMaterial() : createLit(material, primitive, set);
}

function drawnLayers({ layers }: Material, set: TextureSet): DrawnLayer[] {
  return layers.flatMap((layer) => {
    const texture = layer.role === 'other' ? null : set.get(layer, NoColorSpace);
    return texture ? [{ role: layer.role, texture }] : [];
  });
}

function convertMaterial(material: Material, primitive: Primitive, set: TextureSet): ThreeMaterial {
  const [red, green, blue, alpha] = material.baseColor;
  const made = createShaded(material, primitive, set);
  made.name = material.name;
  made.color.setRGB(red, green, blue);
  made.opacity = material.alphaMode === 'opaque' ? 1 : alpha;
  made.map = set.get(material.textures.baseColor, SRGBColorSpace);
  made.vertexColors = primitive.colors.length > 0;
  made.side = material.doubleSided ? DoubleSide : FrontSide;
  if (material.extras) made.userData.relicmesh = material.extras;
  setTransparency(made, material);
  const layers = drawnLayers(material, set);
  if (layers.length > 0) addLayers(made, layers);
  return made;
}

/** A model's materials. In three.js they depend on a primitive's attributes, so one may have several variants. */
export class MaterialSet {
  readonly #variants = new Map<Material, Map<string, ThreeMaterial>>();
  readonly #fallback = createMaterial('');

  constructor(private readonly textures: TextureSet) {}

  get(primitive: Primitive): ThreeMaterial {
    const { material = this.#fallback, normals, tangents, colors } = primitive;
    const variants = getOrCreate(this.#variants, material, () => new Map());
    const key = [normals, tangents, colors[0]].map(Boolean).join();
    return getOrCreate(variants, key, () => convertMaterial(material, primitive, this.textures));
  }

  dispose(): void {
    for (const variants of this.#variants.values()) for (const material of variants.values()) material.dispose();
  }
}
