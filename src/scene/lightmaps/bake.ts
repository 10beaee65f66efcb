// The option `lightmaps: 'bake'`: lightmapped materials become unlit ones, with their light in vertex colours.
import { getOrCreate, groupBy, maxOf, sumOf } from '../../core/collections.js';
import { quote } from '../../core/diagnostics.js';
import type { Mat4 } from '../../core/math/matrix.js';
import { clamp } from '../../core/math/vector.js';
import type { RgbaImage } from '../../image/rgba.js';
import { createMaterial } from '../create.js';
import { type DividedPart, divideFaces } from '../geometry/divide.js';
import { helperNodes } from '../geometry/helper-geometry.js';
import { triangleCount, withTriangles } from '../geometry/vertices.js';
import { brightenedImage, type DerivingContext } from '../materials/derived-images.js';
import { isMissing } from '../materials/images.js';
import { readablePixelsOf } from '../materials/unreadable-images.js';
import { allNodes, texturesOf, worldMatrices } from '../traverse.js';
import type { Material, Mesh, Primitive, Scene, SceneImage, Texture, TextureLayer } from '../types.js';
import { alphaIn, type MeanAlphas, meanAlphaOf, PASSES, type Pass, splitIntoPasses } from './blend.js';
import { fitLight } from './fit.js';
import { AS_IT_IS, type Exposure, LightHistogram } from './gain.js';
import { CHANNELS, type DecodedTexture, LightField } from './light-field.js';

/** How many times as many triangles the lightmapped surfaces may have afterwards. */
const MOST_GROWTH = 8;
const BRIGHTEST_SCALE = 16;

/** How a lightmapped material is baked. */
interface Plan {
  material: Material;
  uvSet: number;
  field: LightField;
  blend?: TextureLayer;
  alphas?: MeanAlphas;
  /** How often one triangle may have to be drawn. */
  mostPasses: number;
  /** Those that the field does not hold. */
  layers: TextureLayer[];
}

interface Surface extends DividedPart {
  mesh: Mesh;
  original: Primitive;
  plan?: Plan;
}

/** Triangles of a baked surface with one texture. Their colours may still pass 1. */
interface BakedPart {
  surface: Surface;
  plan: Plan;
  pass: Pass;
  primitive: Primitive;
}

const textureOf = ({ pass, plan }: Pick<BakedPart, 'pass' | 'plan'>): Texture | undefined =>
  pass === 'base' ? plan.material.textures.baseColor : plan.blend;

class Baker {
  readonly #pixels = new Map<SceneImage, Promise<RgbaImage | undefined>>();
  readonly #plans = new Map<Material, Promise<Plan>>();
  readonly #light = new Map<SceneImage | undefined, LightHistogram>();
  readonly #exposures = new Map<SceneImage | undefined, Promise<Exposure>>();
  readonly #images = new Map<SceneImage, Map<boolean, Promise<SceneImage>>>();
  readonly #materials = new Map<Plan, Map<Pass, Promise<Material>>>();

  constructor(private readonly context: DerivingContext) {}

  async planOf(material: Material | undefined): Promise<Plan | undefined> {
    const lightmap = material?.lightmapScale !== undefined && material.textures.occlusion;
    return lightmap ? getOrCreate(this.#plans, material, () => this.#plan(material, lightmap)) : undefined;
  }

  async #decode(texture: Texture | undefined): Promise<DecodedTexture | undefined> {
    if (!texture) return undefined;
    const pixels = await getOrCreate(this.#pixels, texture.image, async () => {
      const decoded = await readablePixelsOf(texture.image, this.context);
      this.context.budget.spend(decoded?.data.length ?? 0, `The image ${quote(texture.image.name)}`);
      return decoded;
    });
    return pixels && { ...texture, pixels };
  }

  /** A lightmap that is missing leaves its surface at full brightness. */
  async #plan(material: Material, lightmap: Texture): Promise<Plan> {
    const { uvSet } = lightmap;
    const alongside = material.layers.filter((layer) => layer.uvSet === uvSet);
    const shades = alongside.filter(({ role }) => role === 'multiply' && uvSet !== material.textures.baseColor?.uvSet);
    const maskLayer = alongside.find(({ role }) => role === 'blend-mask');
    const blend = maskLayer && material.layers.find(({ role }) => role === 'blend');
    const mask = blend && !isMissing(blend.image) ? await this.#decode(maskLayer) : undefined;
    const lights: (DecodedTexture | undefined)[] = [];
    for (const texture of [lightmap, ...shades]) lights.push(await this.#decode(texture));
    const scale = lights[0] ? clamp(material.lightmapScale ?? 1, 0, BRIGHTEST_SCALE) : 1;
    const found = lights.filter((light) => light !== undefined);
    const layers = material.layers.filter((layer) => ![...shades, maskLayer, blend].includes(layer));
    const alphaOf = async (texture?: Texture): Promise<number> => meanAlphaOf((await this.#decode(texture))?.pixels);
    const alphas: MeanAlphas | undefined =
      mask && material.alphaMode !== 'opaque'
        ? [await alphaOf(material.textures.baseColor), await alphaOf(blend)]
        : undefined;
    const mostPasses = mask?.pixels.data.some((level, at) => at % 4 < 3 && level > 0) ? 2 : 1;
    const field = new LightField(found, scale, mask, alphas !== undefined);
    return { material, uvSet, field, blend: mask && blend, alphas, mostPasses, layers };
  }

  partsOf(surface: Surface, plan: Plan): BakedPart[] {
    const { primitive } = surface;
    const { values, areas } = fitLight(primitive, plan.uvSet, plan.field);
    const passes: Partial<Record<Pass, number[] | Uint32Array>> = plan.blend
      ? splitIntoPasses(primitive.indices, values, plan.alphas)
      : { base: primitive.indices };
    return PASSES.flatMap((pass) => {
      const indices = passes[pass];
      if (!indices?.length) return [];
      const [own, ...further] = primitive.colors;
      const tint = pass === 'base' ? plan.material.baseColor : [1, 1, 1];
      const colors = own?.slice() ?? new Float32Array(areas.length * 4).fill(1);
      const light = getOrCreate(this.#light, textureOf({ plan, pass })?.image, () => new LightHistogram());
      for (const vertex of new Set(indices)) {
        for (let k = 0; k < 3; k++) {
          colors[vertex * 4 + k] *= values[vertex * CHANNELS + k] * tint[k];
          light.add(colors[vertex * 4 + k], k, areas[vertex]);
        }
        colors[vertex * 4 + 3] *= alphaIn(pass, values, vertex, plan.alphas);
      }
      const whole = { ...primitive, colors: [colors, ...further] };
      const isWhole = indices.length === primitive.indices.length;
      return { surface, plan, pass, primitive: isWhole ? whole : withTriangles(whole, indices) };
    });
  }

  /** Call it once all parts are made, since those that share an image share its gain. */
  async finish(part: BakedPart): Promise<Primitive> {
    const { plan, pass, primitive } = part;
    const image = textureOf(part)?.image;
    const { gain, colorOf } = await getOrCreate(this.#exposures, image, async () => {
      const light = this.#light.get(image);
      const pixels = image && light?.passesWhite && (await readablePixelsOf(image, this.context));
      return pixels ? light.exposureFor(pixels) : AS_IT_IS;
    });
    const made = getOrCreate(this.#materials, plan, () => new Map());
    const material: Material = await getOrCreate(made, pass, () => this.#materialOf(part, gain));
    const [light, ...further] = primitive.colors;
    const colors = [light.map((value, at) => (at % 4 < 3 ? colorOf(value, at % 4) : Math.min(1, value))), ...further];
    const isUnread = plan.uvSet >= maxOf(texturesOf(material), ({ uvSet }) => uvSet + 1) && plan.uvSet > 0;
    const uvs = isUnread && plan.uvSet === primitive.uvs.length - 1 ? primitive.uvs.slice(0, -1) : primitive.uvs;
    return { ...primitive, uvs, colors, tangents: undefined, targets: withoutTangents(primitive), material };
  }

  async #materialOf(part: BakedPart, gain: number): Promise<Material> {
    const { pass, plan } = part;
    const { name, baseColor, alphaMode, alphaCutoff, doubleSided, additive, extras } = plan.material;
    const material = createMaterial(pass === 'base' ? name : `${name}_${pass}`, {
      baseColor: [1, 1, 1, pass === 'overlay' && alphaMode === 'opaque' ? 1 : baseColor[3]],
      alphaMode: pass === 'overlay' ? 'blend' : alphaMode,
      alphaCutoff,
      doubleSided,
      additive,
      unlit: true,
      layers: plan.layers,
      extras: pass === 'base' ? extras : undefined,
    });
    const texture = textureOf(part);
    if (!texture) return material;
    const { role: _role, storedAs, ...sampling } = texture as TextureLayer;
    const losesAlpha = pass === 'overlay' && texture.image.alpha !== 'opaque';
    const copies = getOrCreate(this.#images, texture.image, () => new Map());
    const image: SceneImage = await getOrCreate(copies, losesAlpha, () =>
      brightenedImage(texture.image, gain, losesAlpha, this.context),
    );
    material.textures.baseColor = image === texture.image ? { ...sampling, storedAs } : { ...sampling, image };
    return material;
  }
}

function withoutTangents({ targets }: Primitive): Primitive['targets'] {
  return targets?.map(({ positions, normals }) => ({ positions, normals }));
}

/** All that is drawn, since a surface with no lightmap is divided along the edges that it shares. */
async function surfacesOf(scene: Scene, baker: Baker): Promise<Surface[]> {
  const [helpers, worlds] = [helperNodes(scene), worldMatrices(scene)];
  const surfaces: Surface[] = [];
  for (const [mesh, nodes] of groupBy(allNodes(scene), (node) => node.mesh)) {
    const isDrawn = nodes.some((node) => !helpers.has(node));
    for (const primitive of mesh?.primitives ?? []) {
      const plan = await baker.planOf(primitive.material);
      if (!mesh || !(plan || isDrawn)) continue;
      const measure = plan && isDrawn && !plan.field.isEven ? plan : undefined;
      surfaces.push({
        mesh,
        plan,
        primitive,
        original: primitive,
        world: worlds.get(nodes[0]) as Mat4,
        cost: nodes.length * (plan?.mostPasses ?? 1),
        measure: measure && { uvSet: measure.uvSet, errorOf: measure.field.errorOf.bind(measure.field) },
      });
    }
  }
  return surfaces;
}

/** The scene must be repaired. A skinned mesh is not divided. */
export async function bakeLightmaps(scene: Scene, context: DerivingContext): Promise<void> {
  const baker = new Baker(context);
  const surfaces = await surfacesOf(scene, baker);
  const rigid = surfaces.filter(({ primitive }) => !primitive.influences);
  // Counted once however often its mesh is used, while each new triangle is counted at every use.
  const allowance = sumOf(rigid, ({ primitive, measure, plan }) =>
    measure ? triangleCount(primitive) * (MOST_GROWTH - (plan?.mostPasses ?? 1)) : 0,
  );
  if (allowance > 0) {
    for (const [i, primitive] of divideFaces(rigid, allowance, context.budget).entries())
      rigid[i].primitive = primitive;
  }
  const parts = groupBy(
    surfaces.flatMap((surface) => (surface.plan ? baker.partsOf(surface, surface.plan) : [])),
    ({ surface }) => surface,
  );
  for (const [mesh, own] of groupBy(surfaces, (surface) => surface.mesh)) {
    const replacements = new Map<Primitive, Primitive[]>();
    for (const surface of own) {
      const made = surface.plan ? [] : [surface.primitive];
      for (const part of parts.get(surface) ?? []) made.push(await baker.finish(part));
      replacements.set(surface.original, made);
    }
    mesh.primitives = mesh.primitives.flatMap((primitive) => replacements.get(primitive) ?? primitive);
  }
}
