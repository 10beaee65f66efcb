import {
  AdditiveBlending,
  Color,
  type ColorSpace,
  type DataTexture,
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
import type { Presentation } from '../scene/presentation.js';
import { texturesOf } from '../scene/traverse.js';
import type { Material, Primitive, SceneNode, Texture } from '../scene/types.js';
import { addLayers, type DrawnLayer } from './layers.js';
import { drawAsSky, setFogCurve } from './shaders.js';
import type { TextureSet } from './textures.js';

type Sampler = (texture: Texture | undefined, colorSpace: ColorSpace) => DataTexture | null;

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

function createLit(material: Material, primitive: Primitive, sample: Sampler): MeshStandardMaterial {
  const { textures, specular } = material;
  const metallicRoughness = sample(textures.metallicRoughness, NoColorSpace);
  const parameters: MeshStandardMaterialParameters = {
    emissive: new Color(...material.emissive),
    emissiveIntensity: material.emissiveStrength ?? 1,
    aoMapIntensity: material.occlusionStrength ?? 1,
    emissiveMap: sample(textures.emissive, SRGBColorSpace),
    metalness: material.metallic,
    roughness: material.roughness,
    metalnessMap: metallicRoughness,
    roughnessMap: metallicRoughness,
    aoMap: sample(textures.occlusion, NoColorSpace),
    normalMap: sample(textures.normal, NoColorSpace),
    // The tangents that three.js derives assume that V runs upwards.
    normalScale: new Vector2(1, primitive.tangents ? 1 : -1).multiplyScalar(material.normalScale ?? 1),
    flatShading: !primitive.normals,
  };
  const specularColorMap = sample(textures.specular, SRGBColorSpace);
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
  sample: Sampler,
): MeshBasicMaterial | MeshStandardMaterial {
  const { lightmapScale, textures, unlit } = material;
  const lightMap = lightmapScale === undefined ? null : sample(textures.occlusion, SRGBColorSpace);
  // three.js divides a lightmap by π.
  if (lightMap)
    return new MeshBasicMaterial({ lightMap, lightMapIntensity: Math.PI * (lightmapScale ?? 1) ** DISPLAY_GAMMA });
  return unlit ? new MeshBasicMaterial() : createLit(material, primitive, sample);
}

function drawnLayers({ layers }: Material, sample: Sampler): DrawnLayer[] {
  return layers.flatMap((layer) => {
    const texture = layer.role === 'other' ? null : sample(layer, NoColorSpace);
    return texture ? [{ role: layer.role, texture }] : [];
  });
}

function convertMaterial(
  material: Material,
  primitive: Primitive,
  sample: Sampler,
): MeshBasicMaterial | MeshStandardMaterial {
  const [red, green, blue, alpha] = material.baseColor;
  const made = createShaded(material, primitive, sample);
  made.name = material.name;
  made.color.setRGB(red, green, blue);
  made.opacity = material.alphaMode === 'opaque' ? 1 : alpha;
  made.map = sample(material.textures.baseColor, SRGBColorSpace);
  made.vertexColors = primitive.colors.length > 0;
  made.side = material.doubleSided ? DoubleSide : FrontSide;
  if (material.extras) made.userData.relicmesh = material.extras;
  setTransparency(made, material);
  const layers = drawnLayers(material, sample);
  if (layers.length > 0) addLayers(made, layers);
  return made;
}

/** A model's materials. In three.js they depend on a primitive's attributes and on its node, so one may have several variants. */
export class MaterialSet {
  readonly #variants = new Map<Material, Map<string, ThreeMaterial>>();
  readonly #fallback = createMaterial('');

  constructor(
    private readonly textures: TextureSet,
    private readonly presentation: Presentation,
  ) {}

  get(primitive: Primitive, node: SceneNode): ThreeMaterial {
    const { material = this.#fallback, normals, tangents, colors } = primitive;
    const { fog, unfogged, unlit, sky, scrolling } = this.presentation;
    const isUnlit = material.unlit || unlit?.has(primitive) === true;
    const speeds = scrolling?.get(node);
    const ownSpeeds = texturesOf(material).map((texture) => speeds?.get(texture));
    const key = JSON.stringify([[normals, tangents, colors[0], isUnlit, node === sky].map(Boolean), ownSpeeds]);
    const variants = getOrCreate(this.#variants, material, () => new Map());
    return getOrCreate(variants, key, () => {
      const made = convertMaterial({ ...material, unlit: isUnlit }, primitive, (texture, colorSpace) =>
        this.textures.get(texture, colorSpace, texture && speeds?.get(texture)),
      );
      made.fog = node !== sky && !unfogged?.has(material);
      if (fog && made.fog) setFogCurve(made, fog.curve);
      if (node === sky) drawAsSky(made);
      return made;
    });
  }

  dispose(): void {
    for (const variants of this.#variants.values()) for (const material of variants.values()) material.dispose();
  }
}
